"""Forward sampling from a network, beside pgmpy."""

import math
import warnings
from functools import partial

from benchmarks.harness import Job, outside

ALARM = "alarm.bif"
ROWS = 1_000_000
# Deep in the network, so that their shares depend on most of its tables.
WATCHED = {"BP": "LOW", "EXPCO2": "LOW", "HRBP": "HIGH", "PRESS": "HIGH"}


def ours(rows):
    import exact_scmi as xs

    network, sample = xs.read_network(outside(ALARM)), xs.sample

    def work():
        columns = sample(network, rows, seed=0)
        codes = {node: {v: c for c, v in columns.labels[node].items()} for node in WATCHED}
        return [float((columns[n] == codes[n][state]).mean()) for n, state in WATCHED.items()]

    return work


def pgmpy(rows):
    from pgmpy.readwrite import BIFReader
    from pgmpy.sampling import BayesianModelSampling

    sampler = BayesianModelSampling(BIFReader(str(outside(ALARM))).get_model())

    def work():
        frame = sampler.forward_sample(rows, seed=0, show_progress=False, n_jobs=1)
        return [float((frame[node] == state).mean()) for node, state in WATCHED.items()]

    return work


def quietly(side, rows):
    warnings.simplefilter("ignore")  # The file's rows miss 1 by rounding, and both sides say so.
    return side(rows)


def close(rows, our_shares, their_shares):
    """Within five standard deviations of the difference of two independent shares."""
    pairs = zip(our_shares, their_shares, strict=True)
    return all(abs(a - b) <= 5 * math.sqrt(2 * a * (1 - a) / rows) for a, b in pairs)


JOBS = [
    Job(
        name,
        f"{rows:,} rows from alarm.bif",
        "pgmpy's forward sampling",
        partial(quietly, ours, rows),
        partial(quietly, pgmpy, rows),
        goal,
        agree=partial(close, rows),
        files=(ALARM,),
    )
    for name, rows, goal in [("sample-small", ROWS // 10, None), ("sample", ROWS, 1)]
]
