"""An active learner that asks for every label, and takes the majority, with ties going to 0."""

import exact_scmi as xs

always = xs.ActiveLearning(
    rounds=3,
    data={("x", 0): "2/3", ("x", 1): "1/3"},
    query=lambda w, x: 1,
    fit=lambda sample, w: int(2 * sum(y for x, y, weight in sample) > len(sample)),
    loss=lambda w, z: int(w != z[1]),
    initial=0,
)
