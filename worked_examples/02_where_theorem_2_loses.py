# %% [markdown]
# # Where Theorem 2 loses its slack
#
# **Question.** Theorem 2 of Futami and Fujisawa, *Information-Theoretic Generalization Bounds for
# Sequential Decision Making*, bounds the gap between holdout and training loss by 2√(2·SCMI/n).
# Which step of its proof costs most?
#
# The learner is the gallery's Gibbs learner over four thresholds, for four rounds.

# %%
import matplotlib.pyplot as plt

import exact_scmi as xs

result = xs.analyse(xs.load("gibbs", rounds=4))
verdict = xs.check(result, statements="scmi.thm2")["scmi.thm2"]

# %% [markdown]
# Each step of the proof is an inequality of its own, so each has a ratio of right to left.

# %%
factors = [step.right / step.left for step in verdict.steps]
for factor, step in zip(factors, verdict.steps, strict=True):
    print(f"× {factor:5.2f}  {step.text}")

# %%
xs.figures.ladder(verdict)
plt.show()

# %% [markdown]
# The decoupling step treats a loss in [0, 1] as if it ranged over [−1, 1]. Centring the loss first
# halves the bound, and that version is checked too.

# %%
report = xs.check(result, statements=["scmi.thm2", "scmi.thm2.sharp"])
printed, sharp = report["scmi.thm2.loss"], report["scmi.thm2.sharp.loss"]
print(f"gap {result.gap:.4f}, sharpened bound {sharp.right:.4f}, printed {printed.right:.4f}")

# %% [markdown]
# ## Conclusion
#
# The row swap loses nothing, and Jensen's step less than 1%. Decoupling loses more than all other
# steps together. A factor of exactly 2 in it can be had for free.

# %%
swap, decoupling, processing, jensen = factors
assert swap == 1
assert jensen < "1.01"
assert decoupling > swap * processing * jensen
assert report.ok
assert printed.right == 2 * sharp.right
