# %% [markdown]
# # Why the VC dimension is not enough online
#
# **Question.** Thresholds have VC dimension 1 on any number of points. Does that keep a learner's
# information small when the data may depend on its past?

# %%
import matplotlib.pyplot as plt

import exact_scmi as xs

classes = {depth: xs.FunctionClass.thresholds(2**depth - 1) for depth in range(1, 7)}
for thresholds in classes.values():
    print(f"{thresholds}: VC {thresholds.vc()}, Littlestone {thresholds.littlestone()}")

# %% [markdown]
# The Littlestone dimension is the depth of a binary search in which either answer is always
# possible.

# %%
xs.figures.shattered_tree(classes[3])
plt.show()

# %% [markdown]
# Let the data walk down that tree. The memory is the range of thresholds that still fit. A row
# holds the middle point twice, once with each label, so the selector alone decides what the
# learner sees. The examples that it sees always fit some threshold.


# %%
def row(fitting):
    x = sum(fitting) // 2
    return {((x, 0), (x, 1)): "1/2", ((x, 1), (x, 0)): "1/2"}


def narrow(fitting, z):
    (low, high), (x, y) = fitting, z
    return (low, min(high, x)) if y else (max(low, x + 1), high)


def learner(depth, **data):
    return xs.Process(
        rounds=depth,
        start=(0, 2**depth - 1),
        learn=lambda fitting, z: narrow(fitting, z)[0],
        remember=lambda fitting, z, w: narrow(fitting, z),
        loss=lambda w, z: int((z[0] >= w) != z[1]),
        **data,
    )


# %% [markdown]
# For comparison, the same learner gets independent uniform points, labelled by the middle
# threshold.

# %%
adaptive, independent = {}, {}
for depth, thresholds in classes.items():
    examples = xs.Distribution.uniform((x, int(x >= 2 ** (depth - 1))) for x in thresholds.points)
    adaptive[depth] = xs.analyse(learner(depth, row=row))
    independent[depth] = xs.analyse(learner(depth, data=examples))
    for name, result in ("adaptive", adaptive[depth]), ("independent", independent[depth]):
        print(f"n = {depth}, {name:11}: gap {result.gap:.3f}, {result.scmi().bits:.3f} bits")

# %% [markdown]
# ## Conclusion
#
# No. With adaptive rows the learner gives away one bit in every round, as many as the Littlestone
# dimension, and its gap is 1, the largest possible. With independent rows, six rounds give away
# under a bit and a half, and the gap is below 1/4. The VC dimension is 1 in both.

# %%
for depth, thresholds in classes.items():
    assert thresholds.vc() == 1
    assert adaptive[depth].scmi().bits == thresholds.littlestone() == depth
    assert adaptive[depth].gap == 1
assert independent[6].scmi().bits < "3/2"
assert independent[6].gap < "1/4"
