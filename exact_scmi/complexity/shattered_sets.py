"""The VC dimension and the growth function: what a class does on a fixed set of points.

A set of points cuts the class into *cells*, one for each pattern of values on the set. The set is
shattered when it has 2ᵈ cells, so a cell that must survive k more cuts needs 2ᵏ functions.
"""

from exact_scmi.complexity.budget import Budget
from exact_scmi.complexity.matrix import Matrix


def largest_shattered_set(matrix: Matrix, budget: Budget) -> tuple[int, ...]:
    """A largest set of points on which a class with two values takes every pattern."""
    # Of a point and its complement, a shattered set holds at most one.
    cuts: dict[int, int] = {}
    for x, column in enumerate(matrix.columns):
        if len(column) == 2:
            cuts.setdefault(min(column.values()), x)
    balanced = sorted(cuts, key=lambda cut: abs(2 * cut.bit_count() - matrix.size))

    def extend(cells: list[int], more: int, candidates: list[int]) -> tuple[int, ...] | None:
        if more == 0:
            return ()
        needed = 1 << (more - 1)
        for cell in sorted(cells, key=int.bit_count):
            budget.spend(len(candidates) + 5)
            most = cell.bit_count() - needed
            candidates = [cut for cut in candidates if needed <= (cell & cut).bit_count() <= most]
            if len(candidates) < more:
                return None
        for i, cut in enumerate(candidates[: len(candidates) - more + 1]):
            budget.spend(2 * len(cells))
            halves = [cell & cut for cell in cells] + [cell & ~cut for cell in cells]
            rest = extend(halves, more - 1, candidates[i + 1 :])
            if rest is not None:
                return (cuts[cut], *rest)
        return None

    best: tuple[int, ...] = ()
    while True:
        budget.lower, budget.upper = len(best), min(matrix.size.bit_length() - 1, len(cuts))
        larger = extend([matrix.everything], len(best) + 1, balanced)
        if larger is None:
            return tuple(sorted(best))
        best = larger


def richest_set(matrix: Matrix, n: int, budget: Budget) -> tuple[int, tuple[int, ...]]:
    """The greatest number of patterns on at most n points, and points that have that many."""
    points = [x for x in matrix.distinct_points() if len(matrix.columns[x]) > 1]
    if n >= len(points):
        return matrix.size, tuple(points)
    points.sort(key=lambda x: max(part.bit_count() for part in matrix.columns[x].values()))
    ways = max(len(column) for column in matrix.columns)
    best: tuple[int, tuple[int, ...]] = 1, ()
    budget.lower, budget.upper = 1, min(matrix.size, ways**n)
    budget.descend(n)

    def extend(cells: list[int], chosen: tuple[int, ...], start: int) -> None:
        nonlocal best
        if len(cells) > best[0]:
            best = len(cells), tuple(sorted(chosen))
            budget.lower = len(cells)
        # Sauer's lemma would prune more, but then it could not be tested against this search.
        most = ways ** (n - len(chosen))
        reachable = sum(min(cell.bit_count(), most) for cell in cells)
        for i in range(start, len(points)):
            if reachable <= best[0]:
                return
            parts = matrix.columns[points[i]].values()
            budget.spend(len(cells) * (len(parts) + 1) + 5)
            finer = [piece for cell in cells for part in parts if (piece := cell & part)]
            if len(finer) > len(cells):
                extend(finer, (*chosen, points[i]), i + 1)

    extend([matrix.everything], (), 0)
    return best
