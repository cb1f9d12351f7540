"""Batch problems: reference values, the tree as twin, and bad input."""

import itertools
import random
from dataclasses import replace
from fractions import Fraction

import pytest

import exact_scmi as xs

ERM = xs.load("batch_erm")
L = xs.log


def close(value, decimal):
    return abs(value - xs.number(decimal)) <= xs.number("1e-25")


def random_batch(seed):
    rng = random.Random(seed)
    k, n = rng.choice([(2, 1), (2, 3), (3, 2), (2, 4)])
    laws = {
        sample: xs.Distribution.from_weights(
            {w: rng.randint(1, 3) for w in rng.sample(range(4), rng.randint(1, 2))}
        )
        for sample in itertools.product(range(k), repeat=n)
    }
    predictions = [[rng.randrange(3) for z in range(k)] for w in range(4)]
    losses = [[Fraction(rng.randrange(3), 2) for z in range(k)] for prediction in range(3)]
    return xs.Batch(
        n,
        xs.Distribution.from_weights({z: rng.randint(1, 3) for z in range(k)}),
        lambda sample: laws[sample],
        lambda w, z: losses[predictions[w][z]][z],
        lambda w, z: predictions[w][z],
        symmetric=seed % 2 == 0,
    )


def assert_equals_tree(batch):
    result, tree = xs.analyse(batch), xs.selector_tree(batch)
    rows = range(1, batch.samples + 1)
    z, losses, f = ([f"{name}{u}_{i}" for i in rows for u in (0, 1)] for name in "zlf")
    for level, x in ("loss", losses), ("function", f), ("output", ["w"]):
        assert result.cmi(level) == tree.information(x, [f"u_{i}" for i in rows], z)
        for sample in result.samples:
            own = f"l0_{sample.i}" if level == "loss" else x
            assert sample.cmi(level) == tree.information(own, f"u_{sample.i}", z)
    for sample in result.samples:
        columns = [f"{name}_{sample.i}" for name in ("u", "l0", "l1")]
        assert sample.train == tree.expect(lambda u, *l: l[u], of=columns)
        assert sample.holdout == tree.expect(lambda u, *l: l[1 - u], of=columns)
    assert result.state == tree.law("w")


@pytest.mark.parametrize("seed", range(16))
def test_analysis_equals_the_tree(seed):
    assert_equals_tree(random_batch(seed))


@pytest.mark.parametrize("symmetric", [True, False])
def test_threshold_erm(symmetric):
    result = xs.analyse(replace(ERM, symmetric=symmetric))
    assert (result.train, result.gap) == (Fraction(19, 288), Fraction(2011, 10368))
    assert result.holdout == result.population == Fraction(2695, 10368)
    each = 266317 * L(2) / 497664 - 23335 * L(3) / 331776 - 5045 * L(5) / 248832
    assert [sample.cmi() for sample in result.samples] == [each - 252091 * L(7) / 2985984] * 3
    assert result.cmi("function") == result.cmi("output")
    assert close(result.cmi("output"), "0.5902185130415276005230793")


def test_a_gibbs_learner_whose_output_stores_a_label():
    def learn(sample):
        errors = {w: sum(ERM.loss(w, z) for z in sample) for w in range(4)}
        return xs.Distribution.from_weights({(w, sample[0][1]): 4 >> e for w, e in errors.items()})

    batch = xs.Batch(2, ERM.data, learn, lambda w, z: ERM.loss(w[0], z), lambda w, z: z[0] >= w[0])
    result = xs.analyse(batch)
    assert (result.train, result.gap) == (Fraction(11263, 51480), Fraction(271277, 2471040))
    assert close(result.samples[1].cmi(), "0.0129613414544716216363916")
    assert close(result.cmi("function"), "0.0368916463792143498553381")
    assert close(result.cmi("output"), "0.3677107922907905789104307")


def test_a_sample_conditions_on_the_whole_supersample_and_no_other_selector():
    batch = xs.Batch(3, {0: "2/3", 1: "1/3"}, lambda s: int(sum(s) > 1), lambda w, z: int(w != z))
    assert [s.cmi().decimal(3) for s in xs.analyse(batch).samples] == ["0.0893"] * 3


def test_weights_that_are_not_rational():
    def learn(sample):
        return xs.Distribution.from_weights({w: xs.exp(sample.count(w)) for w in (0, 1)})

    result = xs.analyse(xs.Batch(1, {0: "1/2", 1: "1/2"}, learn, lambda w, z: int(w != z)))
    p = 1 / (1 + xs.exp(1))
    assert result.gap == Fraction(1, 2) - p
    assert result.cmi("output") == (L(2) + p * L(p) + (1 - p) * L(1 - p)) / 2


def test_a_symmetric_learner_gets_its_sample_sorted_and_reaches_far():
    def median(sample):
        assert list(sample) == sorted(sample)
        return sample[len(sample) // 2]

    batch = xs.Batch(25, {1: "1/2", 0: "1/2"}, median, lambda w, z: int(w != z), symmetric=True)
    result = xs.analyse(batch)
    assert result.gap == Fraction(2704156, 2**25)  # Half the chance that the other 24 tie.
    assert 0 < result.samples[24].cmi() < result.cmi("output") / 25


def test_values_that_cannot_be_sorted():
    batch = xs.Batch(2, {"a": "1/3", 1: "2/3"}, tuple, lambda w, z: int(z in w), lambda w, z: w)
    assert_equals_tree(replace(batch, symmetric=True))


def test_information_explains_itself():
    result = xs.analyse(random_batch(3))
    for level in "loss", "function", "output":
        for value in result.cmi(level), result.samples[-1].cmi(level):
            assert value.explain().total == value


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"samples": 0}, "samples must be a whole number"),
        ({"data": {0: "1/2"}}, "data: the probabilities sum to 1/2"),
        ({"learn": lambda memory, z: z}, r"learn\(sample\)"),
        ({"learn": lambda sample: list(sample)}, "write a tuple"),
        ({"learn": lambda sample: random.random() < 0.5}, "instead of calling random"),
        ({"loss": lambda w, z: 1 / 3}, r"loss\(.*looks rounded"),
        ({"symmetric": "yes"}, "True or False"),
        ({"predict": None}, "give Batch a predict"),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises(xs.InvalidInput, match=message):
        xs.analyse(replace(ERM, **changes)).cmi("function")


def test_budgets():
    with pytest.raises(xs.TooLarge, match=r"max_states.*symmetric=True"):
        xs.analyse(replace(ERM, samples=10**9, symmetric=False))
    with pytest.raises(xs.TooLarge, match="max_paths"):
        xs.selector_tree(ERM.with_rounds(10**9))
    result = xs.analyse(ERM, max_cells=500)
    assert result.gap == Fraction(2011, 10368)
    with pytest.raises(xs.TooLarge, match="max_cells=500"):
        result.cmi()
    with pytest.raises(xs.InvalidInput, match="did you mean 'output'"):
        result.cmi("outputs")
