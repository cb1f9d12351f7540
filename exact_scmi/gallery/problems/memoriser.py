"""A memoriser: its state is the set of values seen, and it errs on any other.

Its training loss is 0, so the whole holdout loss is gap.
"""

import exact_scmi as xs

memoriser = xs.Process(
    rounds=3,
    data=xs.Distribution.uniform(range(4)),
    start=frozenset(),
    learn=lambda seen, z: seen | {z},
    remember=lambda seen, z, w: w,
    loss=lambda w, z: int(z not in w),
)

options = {"comparator": frozenset(range(4))}
