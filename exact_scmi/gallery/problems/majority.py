"""Majority vote on Bernoulli(1/3) bits, with ties going to 0.

The memory is the lead of ones over zeros, so a thousand rounds are within reach.
"""

import exact_scmi as xs

majority = xs.Process(
    rounds=3,
    data={0: "2/3", 1: "1/3"},
    start=0,
    learn=lambda lead, z: int(lead + 2 * z - 1 > 0),
    remember=lambda lead, z, w: lead + 2 * z - 1,
    loss=lambda w, z: int(w != z),
)

options = {"comparator": 0}
