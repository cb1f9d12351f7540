"""A batch learner that stores its sample, and errs on every point that it has not seen."""

import exact_scmi as xs

memoriser = xs.Batch(
    samples=3,
    data=xs.Distribution.uniform(range(4)),
    learn=frozenset,
    loss=lambda seen, z: int(z not in seen),
    predict=lambda seen, z: int(z in seen),
    symmetric=True,
)
