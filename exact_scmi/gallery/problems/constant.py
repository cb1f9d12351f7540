"""A learner that ignores its data: no information, and no gap."""

import exact_scmi as xs

constant = xs.Process(
    rounds=3,
    data={0: "2/3", 1: "1/3"},
    start=None,
    learn=lambda memory, z: 0,
    remember=lambda memory, z, w: None,
    loss=lambda w, z: int(w != z),
)

options = {"comparator": 0}
