"""Batch ERM over four thresholds, with ties going to the smallest.

Threshold w predicts [x ≥ w]. The order of the sample does not matter, so multisets are enumerated.
"""

import exact_scmi as xs

Example = tuple[int, int]


def predict(w: int, z: Example) -> int:
    return int(z[0] >= w)


def loss(w: int, z: Example) -> int:
    return int(predict(w, z) != z[1])


erm = xs.Batch(
    samples=3,
    data={(0, 0): "1/3", (1, 0): "1/6", (1, 1): "1/4", (2, 1): "1/4"},
    learn=lambda sample: min(range(4), key=lambda w: sum(loss(w, z) for z in sample)),
    loss=loss,
    predict=predict,
    symmetric=True,
)
