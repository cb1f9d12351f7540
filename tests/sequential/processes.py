"""Processes for tests: some with known values, and random tabular ones."""

import random
from fractions import Fraction as F

import exact_scmi as xs
from exact_scmi import Distribution, Process

FAIR, THIRD = {0: "1/2", 1: "1/2"}, {0: "2/3", 1: "1/3"}
LEVELS = ("loss", "difference", "pair", "state")


def zero_one(w, z):
    return int(w != z)


def lead(past, z):
    return sum(2 * seen - 1 for seen, _ in past) + 2 * z - 1


def majority(past, z):
    return int(lead(past, z) > 0)


def tabled(rows):
    return lambda w, z: F(rows[w][z])


GRADED = tabled([(0, "1/2", 1), ("1/2", 0, "1/2"), (1, "1/2", 0), ("1/2", 1, "1/2")])


def gibbs(past, z):
    seen = [z, *(y for y, _ in past)]
    return Distribution.from_weights(
        {w: F(1, 2) ** int(2 * sum(GRADED(w, y) for y in seen)) for w in range(4)}
    )


def urn(past):
    ones = 1 + sum(z for z, _ in past)
    balls = {0: 3 + len(past) - ones, 1: ones}
    return Distribution.from_weights(
        {(a, b): balls[a] * (balls[b] - (a == b)) for a in balls for b in balls}
    )


KNOWN = {
    "majority3": Process(rounds=3, data=THIRD, learn=majority, loss=zero_one),
    "majority4": xs.load("majority", rounds=4),
    "erm_not_realizable": Process(
        rounds=3, data=FAIR, learn=lambda p, z: majority(p, z) if lead(p, z) else z, loss=zero_one
    ),
    "gibbs": Process(rounds=2, data={0: "1/2", 1: "1/3", 2: "1/6"}, learn=gibbs, loss=GRADED),
    "parity": Process(
        rounds=1,
        data=FAIR,
        learn=lambda past, z: Distribution.uniform([(0, z), (1, 1 - z)]),
        loss=lambda w, z: w[z],
    ),
    "four_levels": Process(
        rounds=1,
        data=FAIR,
        learn=lambda past, z: Distribution.from_weights(
            dict(enumerate([(2, 1, 4, 1, 0), (1, 2, 0, 1, 4)][z]))
        ),
        loss=tabled([(0, 0), (1, 1), (0, 1), (0, 1), (1, 0)]),
    ),
    "weighted_sticky": Process(
        rounds=3,
        data=THIRD,
        learn=lambda past, z: Distribution.uniform([z, z, past[-1][1] if past else 0]),
        weight=lambda past: F(1, 1 + sum(w for _, w in past)),
        loss=zero_one,
    ),
    "urn": Process(rounds=3, row=urn, learn=majority, loss=zero_one),
    "stopping": xs.load("stopped"),
    "not_exchangeable": Process(
        rounds=1,
        row=lambda past: {(0, 1): 1},
        learn=lambda past, z: z,
        loss=tabled([(0, 1), (0, 0)]),
    ),
}


def random_process(seed, exchangeable=False):
    """Randomised learners, weights, stopping, rows that adapt, rational losses, use of t."""
    rng = random.Random(seed)
    values, states, memories = (range(rng.randint(2, 3)) for _ in range(3))

    def law(outcomes):
        weights = {outcome: rng.choice([0, 0, 1, 2, 5]) for outcome in outcomes}
        return Distribution.from_weights(weights | {rng.choice(list(outcomes)): 1})

    def pairs():
        drawn = law([(a, b) for a in values for b in values])
        both = Distribution.from_weights(
            {(a, b): drawn[a, b] + drawn[b, a] for a in values for b in values}
        )
        return both if exchangeable or rng.random() < 0.5 else drawn

    rows = [pairs() for _ in memories]
    kernel = {(m, z): law(states) for m in memories for z in values}
    loss = {(w, z): F(rng.randint(0, 3), 3) for w in states for z in values}
    after = {(m, z, w): rng.choice(memories) for m, z in kernel for w in states}
    weights = rng.choice([[1, 1, 1], [1, 0, 1], ["1/2", 1, "1/3"]])
    if weights[1] == 0 and rng.random() < 0.7:
        after = {key: 1 if key[0] == 1 else m for key, m in after.items()}
    timed = rng.random() < 0.3
    return Process(
        rounds=rng.randint(1, 3 if len(values) == 2 else 2),
        **({"data": law(values)} if rng.random() < 0.4 else {"row": rows.__getitem__}),
        learn=(lambda m, z, t: kernel[(m + t) % len(memories), z])
        if timed
        else lambda m, z: kernel[m, z],
        loss=(lambda w, z, t: loss[w, z] / t) if timed else lambda w, z: loss[w, z],
        weight=lambda m: weights[m],
        start=0,
        remember=lambda m, z, w: after[m, z, w],
    )
