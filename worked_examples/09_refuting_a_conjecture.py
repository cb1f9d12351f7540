# %% [markdown]
# # Refuting a conjecture
#
# **Question.** Conditioning never raises entropy. Does it never raise mutual information?

# %%
import matplotlib.pyplot as plt

import exact_scmi as xs


@xs.claim
def conditioning_reduces_information(joint):
    return xs.at_most(joint.information("x", "y", given="z"), joint.information("x", "y"))


# %% [markdown]
# Search every table of three bits whose probabilities are sixths. The simplest tables come first.

# %%
tables = xs.spaces.joints({"x": 2, "y": 2, "z": 2}, denominator=6)
found = xs.search(conditioning_reduces_information, tables)
print(found)

# %% [markdown]
# Counterexamples suggest a repair. Conditioning cannot add more than z knows, so allow H(z) on the
# right. `sharpest` checks the whole space, and keeps the table that comes closest to failing.


# %%
def gain(joint):
    return joint.information("x", "y", given="z") - joint.information("x", "y")


@xs.claim
def gain_is_at_most_the_entropy(joint):
    return xs.at_most(gain(joint), joint.entropy("z"))


quarters = xs.spaces.joints({"x": 2, "y": 2, "z": 2}, denominator=4)
repaired = xs.search(gain_is_at_most_the_entropy, tables)
tightest = xs.sharpest(gain_is_at_most_the_entropy, quarters)
print(repaired)
print(tightest)

# %%
points = {(float(t.entropy("z")), float(gain(t))) for space in (quarters, tables) for t in space}
_, ax = plt.subplots(layout="constrained")
ax.plot(*zip(*sorted(points), strict=True), "o", markersize=4, label="a table")
ax.axhline(0, color="tab:red", linestyle="--", label="conjectured ceiling")
ax.axline((0, 0), slope=1, color="black", label="repaired ceiling")
ax.set(xlabel="H(z)", ylabel="I(x; y | z) − I(x; y)", title="Tables in quarters and in sixths")
ax.legend()
plt.show()

# %% [markdown]
# ## Conclusion
#
# The conjecture is false, and one exact table settles that. The repair holds on all 1,716 tables
# in sixths, and its constant cannot be lowered, since XOR attains it. A search is only evidence
# for the repair; the proof is I(x; y | z) ≤ I(x; y, z) = I(x; y) + I(x; z | y) ≤ I(x; y) + H(z).

# %%
assert found.status == "fails"
assert gain(found.counterexample) > 0
assert (repaired.status, repaired.checked, repaired.exhaustive) == ("holds", 1716, True)
assert tightest.ratio == 1
assert gain(tightest.instance) == tightest.instance.information("x", "y", given="z") == xs.log(2)
