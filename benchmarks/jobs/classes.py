"""The Littlestone dimension against the textbook recursion, and reading a long table."""

import atexit
import csv
import math
import os
import random
import tempfile
from collections import Counter
from functools import cache, partial

from benchmarks.harness import Job

RECURSION = "the memoised recursion on frozensets"


def random_rows(functions, points):
    rng = random.Random(1)
    return [[rng.randrange(2) for _ in range(points)] for _ in range(functions)]


def threshold_rows(functions):
    return [[int(x >= k) for x in range(functions - 1)] for k in range(functions)]


def search(build, *size):
    """Our search, with building the class from lists included."""
    from exact_scmi import FunctionClass

    rows = build(*size)
    return lambda: FunctionClass(rows).littlestone()


def recursion():
    rows = frozenset(map(tuple, random_rows(64, 16)))

    @cache
    def dimension(functions):
        best = 0
        for x in range(16):
            ones = frozenset(f for f in functions if f[x])
            if ones and ones != functions:
                best = max(best, 1 + min(dimension(ones), dimension(functions - ones)))
        return best

    return lambda: dimension(rows)


@cache
def observations(rows):
    rng = random.Random(1)
    with tempfile.NamedTemporaryFile("w", suffix=".csv", delete=False) as file:
        file.write("x,y,z\n")
        file.writelines("{},{},{}\n".format(*rng.choices(range(10), k=3)) for _ in range(rows))
    atexit.register(os.remove, file.name)
    return file.name


def read_table(rows):
    from exact_scmi import read_table

    path = observations(rows)
    return lambda: float(read_table(path).entropy())


def count_rows(rows):
    path = observations(rows)

    def work():
        with open(path, newline="") as file:
            reader = csv.reader(file)
            next(reader)
            counts = Counter(map(tuple, reader))
        return -sum(n / rows * math.log(n / rows) for n in counts.values())

    return work


def is_dimension(expected, ours, theirs):
    return ours == expected


JOBS = [
    Job(
        "littlestone-small",
        "Littlestone dimension of 64 random functions on 16 points",
        RECURSION,
        partial(search, random_rows, 64, 16),
        recursion,
        goal=200,
    ),
    Job(
        "littlestone-thresholds",
        "Littlestone dimension of 1,024 thresholds",
        f"{RECURSION}, on 64 functions",
        partial(search, threshold_rows, 1024),
        recursion,
        goal=1,
        agree=partial(is_dimension, 10),
        megabytes=500,
    ),
    Job(
        "littlestone-random",
        "Littlestone dimension of 1,000 random functions on 40 points",
        f"{RECURSION}, on 64 functions",
        partial(search, random_rows, 1000, 40),
        recursion,
        goal=1,
        agree=partial(is_dimension, 9),
        megabytes=500,
    ),
    Job(
        "littlestone-random-large",
        "The same for 10,000 functions",
        f"{RECURSION}, on 64 functions",
        partial(search, random_rows, 10_000, 40),
        recursion,
        goal=None,
        agree=partial(is_dimension, 13),
    ),
    *(
        Job(
            f"read-table-{rows}",
            f"Entropy of a CSV file of {rows:,} observations",
            "csv, Counter and floats, with no checks",
            partial(read_table, rows),
            partial(count_rows, rows),
            goal=None,
            agree=math.isclose,
        )
        for rows in (100_000, 1_000_000)
    ),
]
