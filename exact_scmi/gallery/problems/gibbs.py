"""A Gibbs learner over four thresholds: each is drawn with weight 2^-(its loss so far).

x is uniform on {0, 1, 2}, and its label [x ≥ 1] is flipped with probability 1/4. Threshold k
predicts [x ≥ k]. The memory is each threshold's loss so far, less the least of them.
"""

from functools import cache

import exact_scmi as xs

Example = tuple[int, int]
Losses = tuple[int, ...]


def loss(k: int, z: Example) -> int:
    x, y = z
    return int((x >= k) != y)


@cache  # `learn` needs it, and so does `remember` for each state.
def add(losses: Losses, z: Example) -> Losses:
    totals = [so_far + loss(k, z) for k, so_far in enumerate(losses)]
    least = min(totals)
    return tuple(total - least for total in totals)


def learn(losses: Losses, z: Example) -> xs.Distribution:
    totals = add(losses, z)
    most = max(totals)
    return xs.Distribution.from_weights({k: 2 ** (most - total) for k, total in enumerate(totals)})


gibbs = xs.Process(
    rounds=3,
    data={(x, y): "1/4" if y == (x >= 1) else "1/12" for x in range(3) for y in range(2)},
    start=(0, 0, 0, 0),
    learn=learn,
    remember=lambda losses, z, w: add(losses, z),
    loss=loss,
)

options = {"comparator": 1}
