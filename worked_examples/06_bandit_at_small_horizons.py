# %% [markdown]
# # The bandit bound at small horizons
#
# **Question.** Theorem 5 of Futami and Fujisawa bounds the regret of smoothed exponential weights
# by three terms. Does it say anything after a few rounds?
#
# Two arms pay 1 with probabilities 3/4 and 1/4. No policy can lose more than their gap, 1/2, in a
# round, so a useful bound must be below that.

# %%
from itertools import count, pairwise

import matplotlib.pyplot as plt

import exact_scmi as xs

coin = xs.Distribution.bernoulli
bandit = xs.Bandit(rounds=1, arms=[coin("3/4"), coin("1/4")], smoothing="1/8", rate=4)
WORST = xs.number("1/2")

# %% [markdown]
# Exponential weights are irrational, so the values are certified enclosures. Every comparison below
# is still proved.

# %%
horizons = range(1, 7)
regret, printed, sharp = [], [], []
for n in horizons:
    result = xs.analyse(bandit.with_rounds(n))
    report = xs.check(result, statements=["scmi.thm5", "scmi.thm5.sharp"])
    assert report.ok
    regret.append(result.regret)
    printed.append(report["scmi.eq14"].right)
    sharp.append(report["scmi.thm5.sharp.scmi"].right)
    print(f"n = {n}: regret {regret[-1]:.4f}, bound {printed[-1]:.2f}, sharpened {sharp[-1]:.2f}")

# %%
_, ax = plt.subplots(layout="constrained")
ax.semilogy(horizons, list(map(float, printed)), "s:", label="Theorem 5")
ax.semilogy(horizons, list(map(float, sharp)), "^--", label="with 92/3 for 52")
ax.semilogy(horizons, list(map(float, regret)), "o-", label="true regret")
ax.axhline(float(WORST), color="grey", linestyle="-.", label="always the worse arm")
ax.set(xlabel="rounds n", ylabel="regret of one play", title="The bound against the truth")
ax.legend(loc="center left")
plt.show()

# %% [markdown]
# The theorem is about long runs. Its tuned schedule shows how long: until the smoothing falls below
# 1/2, both arms are played equally often whatever has been seen.

# %%
tuned = bandit.tuned()
first_choice = next(t for t in count(1) if tuned.smoothing_at(t) < "1/2")
print("the tuned learner first prefers an arm in round", first_choice)

# %% [markdown]
# ## Conclusion
#
# No. The learner beats uniform play, whose regret is 1/4, from the first round, and improves in
# each one. The bound falls too, but after six rounds even its sharpened form is above the worst
# possible regret. The tuned schedule plays uniformly for 144 rounds.

# %%
assert regret[0] < "1/4"
assert all(a > b for curve in (regret, printed) for a, b in pairwise(curve))
assert all(WORST < low < high for low, high in zip(sharp, printed, strict=True))
assert first_choice == 145
