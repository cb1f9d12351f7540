"""An active threshold learner that always asks at its threshold, and elsewhere one time in three.

Threshold w predicts [x ≥ w]. It minimises the importance-weighted loss, and on a tie stays put.
"""

from fractions import Fraction

import exact_scmi as xs


def loss(w: int, z: tuple[int, int]) -> int:
    x, y = z
    return int((x >= w) != y)


def fit(sample: tuple[tuple[int, int, Fraction], ...], w: int) -> int:
    return min(
        (w, 0, 1, 2), key=lambda k: sum(weight for x, y, weight in sample if loss(k, (x, y)))
    )


margin = xs.ActiveLearning(
    rounds=2,
    data={(0, 0): "1/2", (0, 1): "1/6", (1, 1): "1/3"},
    query=lambda w, x: 1 if x == w else "1/3",
    fit=fit,
    loss=loss,
    initial=0,
)
