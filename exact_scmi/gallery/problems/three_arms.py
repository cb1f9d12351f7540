"""Three arms, the best in the middle, with a behaviour policy that favours the arm just played."""

from fractions import Fraction

import exact_scmi as xs


def behaviour(last: int | None) -> list[str]:
    if last is None:
        return ["1/2", "1/4", "1/4"]
    return ["2/3" if arm == last else "1/6" for arm in range(3)]


three_arms = xs.Bandit(
    rounds=2,
    arms=[{"1/2": 1}, {1: "2/3", 0: "1/3"}, {"1/2": "1/2", 0: "1/2"}],
    smoothing=lambda t: Fraction(1, 2 * t + 2),
    rate=lambda t: 2 * t - 1,
    behaviour=behaviour,
    start=None,
    remember=lambda last, arm, reward: arm,
)
