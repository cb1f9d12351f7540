"""A bandit by the paper's definitions, in mpmath at 60 digits, with none of the engine's code."""

import itertools
from collections import defaultdict
from fractions import Fraction
from types import SimpleNamespace

import mpmath

mp = mpmath.mp.clone()
mp.dps = 60


def real(value):
    fraction = Fraction(value)
    return mp.mpf(fraction.numerator) / fraction.denominator


def contains(value, reference, digits=40):
    low, high = value.enclosure(digits)
    slack = mp.mpf(10) ** -55
    return real(low) - slack <= reference <= real(high) + slack


def information(cells):
    """I(X; U | G) from a list of (g, u, x, chance)."""
    sums = [defaultdict(mp.mpf) for _ in range(4)]
    for g, u, x, p in cells:
        for table, key in zip(sums, [(g, u, x), (g, u), (g, x), g], strict=True):
            table[key] += p
    gux, gu, gx, g_ = sums
    return sum(p * mp.log(p * g_[g] / (gu[g, u] * gx[g, x])) for (g, u, x), p in gux.items())


def reference(t, arms, eps, gamma, behaviour=None):
    """`eps(s)` and `gamma(s)` are rational; `behaviour(history)` gives a list of rationals."""
    k = len(arms)
    means = [sum(Fraction(r) * Fraction(p) for r, p in arm.items()) for arm in arms]
    best, gaps = means.index(max(means)), [real(max(means) - mean) for mean in means]
    draws = [(a, Fraction(r), real(p)) for a in range(k) for r, p in arms[a].items()]

    def posterior(sums, s):
        weights = [mp.exp(real(gamma(s)) * each / s) for each in sums]
        return [weight / sum(weights) for weight in weights]

    def smoothed(sums, s):
        return [(1 - k * real(eps(s + 1))) * p + real(eps(s + 1)) for p in posterior(sums, s)]

    def gap_of(policy):
        return sum(p * gap for p, gap in zip(policy, gaps, strict=True))

    paths, policies = [((), (), [mp.mpf(0)] * k, mp.mpf(1))], []
    for s in range(1, t + 1):
        grown = []
        for rows, history, sums, chance in paths:
            if behaviour:
                pi = [real(p) for p in behaviour(history)]
            else:
                pi = smoothed(sums, s - 1) if s > 1 else [mp.mpf(1) / k] * k
            policies.append(pi)
            for first, second, u in itertools.product(draws, draws, (0, 1)):
                a, r, _ = (first, second)[u]
                after = [each + (b == a) * real(r) / pi[a] for b, each in enumerate(sums)]
                p = chance * pi[first[0]] * first[2] * pi[second[0]] * second[2] / 2
                row = (first[:2], second[:2], u, pi[first[0]])
                grown.append(((*rows, row), (*history, (a, r)), after, p))
        paths = grown
    ends = [(rows, sums, posterior(sums, t), p) for rows, _, sums, p in paths]

    def estimated(sums, rho):
        return sum(rho[a] * (sums[best] - sums[a]) / t for a in range(k))

    mean = [sum(p * rho[a] for _, _, rho, p in ends) for a in range(k)]
    arm_and_rows = [(0, w, rows, p * rho[w]) for rows, _, rho, p in ends for w in range(k)]
    found = SimpleNamespace(
        gaps=gaps, best=best, draws=draws, policies=policies,
        regret=sum(p * gap_of(smoothed(sums, t)) for _, sums, _, p in ends),
        unsmoothed=gap_of(mean),
        empirical=sum(p * estimated(sums, rho) for _, sums, rho, p in ends),
        largest=max(estimated(sums, rho) for _, sums, rho, _ in ends),
        information=information(arm_and_rows),
        kl=sum(p * each * mp.log(k * each) for _, _, rho, p in ends for each in rho),
        scmi=[], state=[], square=[], ghost_square=[], correlation=[],
    )  # fmt: skip
    for s in range(t):
        cells = []
        for rows, _, rho, p in ends:
            (a, r), second, u, chance = rows[s]
            for w in range(k):
                x = real(r) * ((a == best) - (a == w)) / chance
                cells.append(((rows[:s], (a, r), second), u, x, w, p * rho[w]))
        found.scmi.append(information([(g, u, x, p) for g, u, x, _, p in cells]))
        found.state.append(information([(g, u, w, p) for g, u, _, w, p in cells]))
        found.square.append(sum(p * x * x for _, _, x, _, p in cells))
        found.ghost_square.append(sum(2 * p * x * x for _, u, x, _, p in cells if u))
        found.correlation.append(sum(p * (2 * u - 1) * x for _, u, x, _, p in cells))
    return found
