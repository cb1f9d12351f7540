"""Conditional mutual information and independence, on rows of weights.

Every other measure is a sum of these. A group is a tuple of column numbers, and groups may overlap.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpq

from exact_scmi.arithmetic import Number, log, log_linear, pairwise_sum, total
from exact_scmi.probability.weights import Weight, merged, ratio

Rows: TypeAlias = Mapping[tuple[Any, ...], Weight]
Columns: TypeAlias = tuple[int, ...]


def project(rows: Iterable[tuple[Any, ...]], columns: Columns) -> Iterator[tuple[Any, ...]]:
    """Each row's values in the columns, as a tuple."""
    if len(columns) > 1:
        return map(itemgetter(*columns), rows)
    return zip(map(itemgetter(*columns), rows)) if columns else (() for _ in rows)


def margin(rows: Rows, columns: Columns) -> Rows:
    if columns == tuple(range(len(next(iter(rows))))):
        return rows
    return merged(project(rows, columns), rows.values())


def _narrowed(rows: Rows, x: Columns, y: Columns, z: Columns) -> tuple[Rows, list[Columns]]:
    """The margin on all three groups, and the columns there of x with z, y with z, and z."""
    used = sorted({*x, *y, *z})
    place = {column: i for i, column in enumerate(used)}
    groups = [tuple(sorted({place[c] for c in group + z})) for group in (x, y, ())]
    return margin(rows, tuple(used)), groups


def _cells(rows: Rows, groups: list[Columns]) -> Iterator[tuple[Weight, ...]]:
    """For each row (x, y, z), the weights of (x, y, z), (x, z), (y, z) and z."""
    margins = (map(margin(rows, group).__getitem__, project(rows, group)) for group in groups)
    return zip(rows.values(), *margins, strict=True)


class _Counts(NamedTuple):
    """Positive counts beside their outcomes. Apart, they let a margin hash each row only once."""

    columns: Columns
    outcomes: Collection[tuple[Any, ...]]
    counts: Collection[int]

    def margin(self, columns: Columns) -> "_Counts":
        kept = tuple(sorted(set(columns)))
        if kept == self.columns:
            return self
        keys = project(self.outcomes, tuple(map(self.columns.index, kept)))
        first: dict[tuple[Any, ...], int] = {}
        sums = [0] * len(self.counts)
        firsts = map(first.setdefault, keys, range(len(sums)))
        for row, count in zip(firsts, self.counts, strict=True):
            sums[row] += count
        return _Counts(kept, first.keys(), list(filter(None, sums)))


def information(rows: Rows, whole: Weight, x: Columns, y: Columns, z: Columns) -> Number:
    """I(X; Y | Z) = Σ p(x,y,z) · log(p(x,y,z) p(z) / (p(x,z) p(y,z)))."""
    if isinstance(whole, int) and whole < 2**64:
        columns = tuple(range(len(next(iter(rows)))))
        xyz = _Counts(columns, rows.keys(), rows.values()).margin(x + y + z)
        xz, yz = xyz.margin(x + z), xyz.margin(y + z)
        tables = xyz, xz, yz, min(xz, yz, key=lambda table: len(table.counts)).margin(z)
        return information_from_tallies([Counter(table.counts) for table in tables], whole)
    rows, groups = _narrowed(rows, x, y, z)
    if isinstance(whole, Number):
        terms = (w * log(w * c / (a * b)) for w, a, b, c in _cells(rows, groups))
        return ratio(total(terms), whole)
    # Long weights mostly cancel in each ratio, which keeps the logarithms' arguments short.
    return mean_log(((w, mpq(w * c, a * b)) for w, a, b, c in _cells(rows, groups)), whole)


def information_from_tallies(tallies: Iterable[Mapping[int, int]], whole: int) -> Number:
    """I(X; Y | Z) from how many cells of (x,y,z), (x,z), (y,z) and z have each count."""
    coefficients: defaultdict[int, int] = defaultdict(int)
    for sign, tally in zip((1, -1, -1, 1), tallies, strict=True):
        for count, cells in tally.items():
            coefficients[count] += sign * count * cells
    return log_linear(coefficients, whole)


def mean_log(terms: Iterable[tuple[Weight, mpq]], whole: Weight) -> Number:
    """Σ weight · log(argument) / whole, all rational. Logarithms are touched last."""
    parts = defaultdict(list)
    for weight, argument in terms:
        parts[argument.numerator].append(weight)
        parts[argument.denominator].append(-weight)
    return log_linear({n: pairwise_sum(part) for n, part in parts.items() if n > 1}, whole)


def independent(rows: Rows, x: Columns, y: Columns, z: Columns) -> bool:
    """Whether p(x,y,z) p(z) = p(x,z) p(y,z) everywhere.

    The rows that are present suffice: where they all agree, their right sides already add up to
    the whole, which leaves nothing for a missing row.
    """
    return all(w * c == a * b for w, a, b, c in _cells(*_narrowed(rows, x, y, z)))
