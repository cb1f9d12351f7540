# %% [markdown]
# # Good and bad controls
#
# **Question.** To estimate the effect of X on Y, should one adjust for everything that was
# measured?
#
# C is a confounder, I an instrument, P another cause of Y, M a mediator, and K a common effect of X
# and Y.

# %%
from fractions import Fraction

import matplotlib.pyplot as plt
import networkx as nx

import exact_scmi as xs

coin = xs.Distribution.bernoulli

graph = nx.DiGraph(["CX", "CY", "IX", "PY", "XM", "MY", "XK", "YK"])
network = xs.Network(
    graph,
    {
        "C": coin("1/2"),
        "I": coin("1/2"),
        "P": coin("1/2"),
        "X": lambda C, I: coin(Fraction(1 + 3 * C + 5 * I, 10)),
        "M": lambda X: coin("4/5" if X else "1/5"),
        "Y": lambda M, C, P: coin(Fraction(1 + 3 * M + 2 * C + 3 * P, 10)),
        "K": lambda X, Y: coin(Fraction(1 + 4 * X + 4 * Y, 10)),
    },
)
effect = xs.Effect(network, "X", "Y", value=1, baseline=0)
print("the true effect is", effect.truth)

# %% [markdown]
# The graph says which sets are valid, and why. The tables say by how much the others miss, and what
# each costs in variance.

# %%
sets = [set(names) for names in ["", "C", "CI", "CP", "CM", "CK", "CIPMK"]]
for nodes in sets:
    print(effect.question.why(nodes))
table = effect.table(sets)
print(table)

# %%
xs.figures.dag(effect, adjusted={"P"})
xs.figures.variances(table)
plt.show()

# %% [markdown]
# ## Conclusion
#
# No. The confounder is needed. Adding the mediator hides the whole effect. Adding the common effect
# reverses its sign, and so does adjusting for everything. Among the valid sets, the instrument
# raises the variance and P lowers it; the graph alone finds the best one.

# %%
none, c, ci, cp, cm, ck, everything = map(effect.adjust, sets)
assert c.bias == ci.bias == cp.bias == 0
assert none.bias != 0
assert max(ck.value, everything.value) < cm.value == 0 < effect.truth
assert cp.variance < c.variance < ci.variance
assert effect.question.optimal() == table.best.set == {"C", "P"}
