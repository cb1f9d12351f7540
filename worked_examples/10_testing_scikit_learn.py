# %% [markdown]
# # Testing scikit-learn's `mutual_info_score`
#
# **Question.** Is `mutual_info_score` right? That is two questions: whether it computes its formula
# correctly, and whether the formula is close to the truth.

# %%
import matplotlib.pyplot as plt
from sklearn.metrics import mutual_info_score

import exact_scmi as xs


def estimator(columns):
    return mutual_info_score(columns["x"], columns["y"])


# %% [markdown]
# Its formula is the information of the sample's own table, which `columns.joint()` gives exactly.
# It takes no condition, so we keep the cases that have none.

# %%
cases = {case.name: case for case in xs.testing.cases() if not case.given}
for name, case in cases.items():
    columns = xs.sample(case.joint, 20_000, seed=0)
    estimate = estimator(columns)
    print(f"{name:21} estimate {estimate:.6f}, truth {case.truth:.6f}")
    xs.testing.assert_close(estimate, columns.joint().information("x", "y"), within=1e-12)
    xs.testing.assert_close(estimate, case.truth, within=0.01, name=name)

# %% [markdown]
# On small samples, simulation would blur the bias. `moments` calls the estimator on every possible
# sample instead, here of two independent variables, for which the truth is 0.

# %%
independent = cases["independent"]
sizes = range(2, 11)
bias = {
    n: xs.testing.moments(estimator, independent.joint, n, symmetric=True).bias(independent.truth)
    for n in sizes
}
print({n: f"{value:.4f}" for n, value in bias.items()})

# %%
_, ax = plt.subplots(layout="constrained")
ax.plot(sizes, [float(bias[n]) for n in sizes], "o-", label="exact bias")
ax.plot(sizes, [1 / (2 * n) for n in sizes], "--", label="first-order bias, 1/(2n)")
ax.set(xlabel="sample size n", ylabel="nats", ylim=0, title="Information found where there is none")
ax.legend()
plt.show()

# %% [markdown]
# ## Conclusion
#
# The arithmetic is right to 12 places, and on 20,000 draws every case is within 0.01 of the truth.
# On small samples it finds information where there is none, and the usual correction of 1/(2n) does
# not mend that: it takes off too much at n = 2, and too little at n = 10.

# %%
assert all(value > "0.03" for value in bias.values())
assert bias[2] < "1/4"
assert bias[10] > "1/20"
