# %% [markdown]
# # What a label is worth
#
# **Question.** An active learner pays for each label that it asks for. How much risk does a label
# remove, and does it help to choose which ones to ask for?
#
# Threshold w predicts [x ≥ w]. The learner minimises the importance-weighted loss on the labels
# that it has bought, and on a tie stays where it is.

# %%
from fractions import Fraction
from itertools import pairwise

import matplotlib.pyplot as plt

import exact_scmi as xs

ROUNDS = 4


def loss(w, z):
    x, y = z
    return int((x >= w) != y)


def fit(sample, w):
    return min((w, 0, 1, 2), key=lambda k: sum(weight * loss(k, z) for *z, weight in sample))


def analysed(query):
    data = {(0, 0): "1/2", (0, 1): "1/6", (1, 1): "1/3"}
    return xs.analyse(xs.ActiveLearning(ROUNDS, data, query, fit, loss, initial=0))


# %% [markdown]
# A blind learner asks with one probability p for every point.

# %%
blind = [analysed(lambda w, x, p=Fraction(k, 8): p) for k in range(1, 9)]
worth = [(a.population - b.population) / (b.queries - a.queries) for a, b in pairwise(blind)]
for result, each in zip(blind[1:], worth, strict=True):
    print(f"{result.queries:.1f} labels: risk {result.population:.4f}, {each:.4f} less per label")

# %% [markdown]
# The learner starts at w = 0 and the best threshold is 1. They differ only at x = 0, so a choosy
# learner always asks there, and seldom at x = 1. It is compared with a blind one on the same
# budget.

# %%
choosy = analysed(lambda w, x: 1 if x == 0 else "1/8")
same_budget = analysed(lambda w, x: choosy.queries / ROUNDS)
print(f"on {choosy.queries} labels: {choosy.population:.4f} against {same_budget.population:.4f}")

# %%
_, ax = plt.subplots(layout="constrained")
ax.plot(
    [float(r.queries) for r in blind], [float(r.population) for r in blind], "o-", label="blind"
)
ax.plot(float(choosy.queries), float(choosy.population), "*", markersize=14, label="choosy")
ax.axhline(1 / 6, color="grey", linestyle=":", label="best threshold")
ax.set(xlabel="expected labels in four rounds", ylabel="population risk", title="What labels buy")
ax.legend()
plt.show()

# %% [markdown]
# Theorem 4 of Futami and Fujisawa bounds the gap with a factor of 1/p for the least p, so it sees
# the choosy learner's thrift only as a danger.

# %%
bounds = [xs.check(r, statements="scmi.thm4")["scmi.thm4"] for r in (choosy, same_budget)]
for name, verdict in zip(["choosy", "blind"], bounds, strict=True):
    print(f"{name}: gap {verdict.left:.3f} ≤ {verdict.right:.3f}")

# %% [markdown]
# ## Conclusion
#
# Each further label is worth less than the one before. Choosing helps: the choosy learner has
# exactly the risk of one that buys every label. A blind one on its budget has a higher risk and a
# larger gap, and yet the smaller bound.

# %%
assert all(first > second > 0 for first, second in pairwise(worth))
assert choosy.queries == same_budget.queries
assert blind[-1].population == choosy.population < same_budget.population
assert all(bounds)
assert bounds[0].left < bounds[1].left
assert bounds[0].right > bounds[1].right
