"""The TOML forms of batch, active and bandit problems."""

from fractions import Fraction

import pytest

import exact_scmi as xs

BATCH = """version = 1
kind = "batch"
samples = 2
learn = "erm"
data = { 0 = "2/3", 1 = "1/3" }
loss = { 0 = { 0 = 0, 1 = 1 }, 1 = { 0 = 1, 1 = 0 } }
predict = { 0 = 0, 1 = 1 }
"""
ACTIVE = """version = 1
kind = "active"
rounds = 2
fit = "erm"
initial = 0
data = { 0 = { 0 = "1/2", 1 = "1/6" }, 1 = { 1 = "1/3" } }
query = { 0 = { 0 = 1, 1 = "1/3" }, 1 = { 0 = "1/3", 1 = 1 }, 2 = "1/3" }
[loss]
0."*" = { 0 = 1, 1 = 0 }
1 = { 0 = { 0 = 0, 1 = 1 }, 1 = { 1 = 0 } }
2."*" = { 0 = 0, 1 = 1 }
"""
BANDIT = """version = 1
kind = "Bandit"
rounds = 2
smoothing = 0.25
rate = ["log(2)", "2 * log(2)"]
behaviour = ["1/2", 0.5]
arms = [{ 1 = "3/4", 0 = "1/4" }, { "0.5" = 1 }]
"""
BY_TABLE = BATCH.replace('"erm"', '{ 0 = 0, 1 = { 0 = { 0 = "1/2", 1 = "1/2" }, 1 = 1 } }')


@pytest.fixture
def load(tmp_path):
    def load(text, **keywords):
        (path := tmp_path / "problem.toml").write_text(text)
        return xs.load(path, **keywords)

    return load


@pytest.mark.parametrize(
    ("text", "ones", "symmetric"),
    [
        (BATCH, "1/9", True),
        (BATCH.replace("erm", "Random ERM"), "1/3", True),
        (BY_TABLE, "2/9", False),
    ],
)
def test_batch(load, text, ones, symmetric):
    result = xs.analyse(load(text))
    assert (result.state[1], result.instance.symmetric) == (Fraction(ones), symmetric)
    assert result.population == (1 + Fraction(ones)) / 3
    assert result.cmi("function") == result.cmi("output")


def test_active_equals_its_python_form(load):
    assert xs.analyse(load(ACTIVE)).headline() == xs.analyse(xs.load("active_margin")).headline()


def test_bandit_equals_its_python_form(load):
    arms = [{1: "3/4", 0: "1/4"}, {"1/2": 1}]
    same = xs.Bandit(2, arms, "1/4", lambda t: t * xs.log(2), "uniform")
    assert xs.analyse(load(BANDIT)).headline() == xs.analyse(same).headline()


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (BATCH, "erm", "erms", "learn: unknown rule 'erms'; did you mean 'erm'"),
        (BATCH, "loss = { 0", 'loss = { "*"', "list every state"),
        (BATCH, "{ 0 = 1, 1 = 0 }", "{ 0 = 1, 2 = 0 }", "loss.1: unknown observation 2"),
        (BATCH, "samples = 2", 'samples = "two"', "samples must be a whole number"),
        (BY_TABLE, "samples = 2", "samples = 2\nsymmetric = 1", "True or False"),
        (ACTIVE, "initial = 0", "initial = 7", "initial: unknown state 7"),
        (ACTIVE, '2 = "1/3" }', '3 = "1/3" }', "query: unknown state 3"),
        (BANDIT, '"0.5" = 1', "0.5 = 1", r'arms\[1\]: .* quotes, as in "0.5"'),
        (BANDIT, '"log(2)"', '"log(0)"', r"rate\[1\]: the logarithm"),
        (BANDIT, '["1/2", 0.5]', "3", "behaviour: expected a list"),
        (BANDIT, "0.25", "0.75", "at most 1/K"),
    ],
)
def test_bad_files(load, text, old, new, message):
    with pytest.raises(xs.InvalidInput, match=message):
        load(text.replace(old, new))


def test_a_table_learner_has_one_sample_size(load):
    with pytest.raises(xs.InvalidInput, match="written for 2 samples"):
        xs.analyse(load(BY_TABLE, rounds=3))
