# %% [markdown]
# # Slow against fast rates
#
# **Question.** The slow rate falls like √(SCMI/n). With no training loss, the fast rate falls like
# SCMI/n. When does the difference start to matter?
#
# x is uniform on four points, and only the last has the label 1. The learner keeps the least
# threshold that fits all that it has seen, so its training loss is 0.

# %%
import matplotlib.pyplot as plt

import exact_scmi as xs

consistent = xs.Process(
    rounds=1,
    data={(x, int(x == 3)): "1/4" for x in range(4)},
    start=0,
    learn=lambda threshold, z: threshold if z[1] else max(threshold, z[0] + 1),
    remember=lambda threshold, z, w: w,
    loss=lambda w, z: int((z[0] >= w) != z[1]),
)

# %% [markdown]
# Theorem 2 of Futami and Fujisawa has two slow bounds: a sum of roots, one for each round, and the
# root of the sum. The fast bound is their (40), a part of Corollary 2.

# %%
BOUNDS = {
    "root of the sum": "scmi.thm2.state",
    "sum of roots": "scmi.thm2.loss",
    "fast": "scmi.eq40",
}
horizons = [1, 2, 4, 8, 16, 32, 64, 128]
curves = {name: {} for name in [*BOUNDS, "true gap"]}
for n in horizons:
    result = xs.analyse(consistent.with_rounds(n))
    report = xs.check(result, statements=["scmi.thm2", "scmi.cor2"])
    assert report.ok
    assert result.train == 0
    curves["true gap"][n] = result.gap
    for name, id in BOUNDS.items():
        curves[name][n] = report[id].right
    print(f"n = {n:3}:", ", ".join(f"{name} {curve[n]:.4f}" for name, curve in curves.items()))

# %%
_, ax = plt.subplots(layout="constrained")
for (name, curve), style in zip(curves.items(), ["s:", "^-.", "d--", "o-"], strict=True):
    ax.loglog(horizons, [float(curve[n]) for n in horizons], style, label=name)
ax.set(xlabel="rounds n", ylabel="holdout − training loss", title="Three bounds on one gap")
ax.legend()
plt.show()

# %% [markdown]
# ## Conclusion
#
# It matters from the first round: the fast bound is exactly twice the gap at every horizon. Going
# from 32 to 128 rounds divides it by 4, and the root of the sum only by 2. The sum of roots also
# falls like 1/n here, since late rounds give away almost nothing, but it stays above the fast
# bound.

# %%
root, roots, fast, gap = curves.values()
assert all(2 * gap[n] == fast[n] < roots[n] < root[n] for n in horizons)
assert abs(fast[32] / fast[128] - 4) < "0.01"
assert abs(root[32] / root[128] - 2) < "0.01"
assert abs(roots[32] / roots[128] - 4) < "0.05"
