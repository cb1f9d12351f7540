"""Flag the first day with an event: a learner that meets Theorem 6's realizability hypothesis.

An observation is (day, event), and an event has probability 1/4. The state is the day flagged, or
None. No day comes twice, so the day that is flagged in the end gives the losses of every round. The
loss class has Littlestone dimension 1, and the SCMI rises to (3/2) log 2, below the sharp 2 log 2.
"""

import exact_scmi as xs

DAYS = 100

Observation = tuple[int, int]


def row(flagged: int | None, t: int) -> xs.Distribution:
    today = xs.Distribution({(t, 1): "1/4", (t, 0): "3/4"})
    return today.product(today)


def learn(flagged: int | None, z: Observation) -> int | None:
    day, event = z
    return day if flagged is None and event else flagged


first_alarm = xs.Process(
    rounds=4,
    row=row,
    start=None,
    learn=learn,
    remember=lambda flagged, z, w: w,
    loss=lambda w, z: int((w == z[0]) != z[1]),
)

options = {"loss_class": xs.FunctionClass.singletons(range(1, DAYS + 1)).loss_class()}
