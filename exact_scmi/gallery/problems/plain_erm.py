"""ERM over two constants: it misses Theorem 6's hypothesis, and breaks its conclusion.

The data are fair bits, and a tie goes to the newest one. Each state is in the class, yet no one
function gives the losses of a whole trajectory. The SCMI is (5/4) log 2, above log Π = log 2.
"""

import exact_scmi as xs


def loss(w: int, z: int) -> int:
    return int(w != z)


def learn(lead: int, z: int) -> int:
    lead += 2 * z - 1
    return int(lead > 0) if lead else z


plain_erm = xs.Process(
    rounds=3,
    data={0: "1/2", 1: "1/2"},
    start=0,
    learn=learn,
    remember=lambda lead, z, w: lead + 2 * z - 1,
    loss=loss,
)

options = {"loss_class": xs.FunctionClass.from_loss(loss, states=[0, 1], points=[0, 1])}
