"""Selection and boundary crossing. Run as a module, it prints the costs and errors of 200 seeds."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import partial
from statistics import mean

from benchmarks.harness import Job

HORIZON = 2_000
SEEDS = 200
DELTA = "1/20"


def tied_run(samples):
    """Costs in inverse ratio to the variances tie two sets, so the run uses its whole budget."""
    import exact_scmi as xs

    effect, select = xs.load("four_estimators"), xs.select
    sets = [{"C"}, {"C", "P"}]
    costs = [1 / effect.adjust(nodes).variance for nodes in sets]

    def work():
        found = select(effect, sets, costs, max_samples=2 ** math.ceil(math.log2(samples)))
        return found.status, found.total_samples >= samples

    return work


def walk_ours(two_sided):
    from exact_scmi import crossing_probability

    step = {-1: "1/2", 1: "1/2"}
    return lambda: crossing_probability(step, boundary, HORIZON, two_sided=two_sided).to_fraction()


def boundary(n):
    return 2 * math.isqrt(n) + 2


def walk_by_fractions(two_sided):
    def work():
        half, alive, crossed = Fraction(1, 2), {0: Fraction(1)}, Fraction(0)
        for n in range(1, HORIZON + 1):
            moved, limit = defaultdict(Fraction), boundary(n)
            for position, mass in alive.items():
                share = mass * half
                moved[position - 1] += share
                moved[position + 1] += share
            for position in [s for s in moved if (abs(s) if two_sided else s) >= limit]:
                crossed += moved.pop(position)
            alive = moved
        return crossed

    return work


JOBS = [
    Job(
        "selection-scaling",
        "CS-LUCB on two tied estimators, to 10⁸ rows",
        "the same to 10⁶ rows",
        partial(tied_run, 10**8),
        partial(tied_run, 10**6),
        goal=1 / 3,
    ),
    *(
        Job(
            f"selection-crossing-{sides}",
            f"A ±1 walk crosses a {sides}-sided boundary by step {HORIZON:,}",
            "a dict of Fractions",
            partial(walk_ours, sides == "two"),
            partial(walk_by_fractions, sides == "two"),
            goal=5,
        )
        for sides in ("one", "two")
    ),
]


def main():
    import exact_scmi as xs
    from exact_scmi.selection import estimator_arms

    sets = [{"C"}, {"C", "Z"}, {"C", "P"}, {"C", "Z", "P"}]
    problems = {
        "`four_estimators`": estimator_arms(xs.load("four_estimators"), sets, {"P": 3}),
        "`paper_figure`": estimator_arms(xs.load("paper_figure")),
        "coins of means 4/10 to 8/10": [
            xs.Distribution.bernoulli(Fraction(k, 10)) for k in range(4, 9)
        ],
    }
    print("| Problem | Method | Mean cost | Saved | Wrong | Not separated | An interval missed |")
    print("|---" * 7 + "|")
    for title, arms in problems.items():
        for method in ("uniform", "lucb", "se"):
            runs = [xs.select(arms, delta=DELTA, method=method, seed=s) for s in range(SEEDS)]
            cost = mean(float(run.total_cost) for run in runs)
            if method == "uniform":
                baseline = cost
            counts = (
                sum(run.correct is False for run in runs),
                sum(not run.separated for run in runs),
                sum(not run.covered for run in runs),
            )
            cells = title, method, f"{cost:.3g}", f"{1 - cost / baseline:.0%}", *map(str, counts)
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
