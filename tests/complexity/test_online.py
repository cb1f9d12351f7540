"""The Standard Optimal Algorithm and its adversary."""

import random
from itertools import product

import pytest

from exact_scmi.complexity import FunctionClass, definitions
from exact_scmi.errors import InvalidInput

CLASSES = [
    FunctionClass.thresholds(["a", "b", "c", "d"]),
    FunctionClass.singletons(4),
    FunctionClass.intervals(4),
    FunctionClass([[0, 1]]),
    FunctionClass([[-1, -1], [1, -1], [1, 1]]),
    *(FunctionClass([random.Random(s + i).choices((0, 1), k=4) for i in range(7)]) for s in (0, 9)),
]


@pytest.mark.parametrize("cls", CLASSES)
def test_the_worst_sequence_costs_exactly_the_dimension(cls):
    learner = cls.standard_optimal_algorithm()
    worst = max(
        sum(learner([(a, f[a]) for a in order[:t]], x) != f[x] for t, x in enumerate(order))
        for f in cls
        for order in product(cls.points, repeat=3)
    )
    assert worst == definitions.littlestone(cls)


@pytest.mark.parametrize("cls", [*CLASSES, FunctionClass.intervals(32)])
def test_the_adversary_forces_mistakes_on_examples_that_fit_the_class(cls):
    for learner in (cls.standard_optimal_algorithm(), lambda examples, x: 1):
        rounds = cls.adversary(learner)
        assert sum(r.prediction != r.label for r in rounds) == len(rounds) == cls.littlestone()
        assert any(all(f[r.point] == r.label for r in rounds) for f in cls)


def test_it_follows_the_dimension_and_not_the_majority():
    singletons = [[0, *(int(x == k) for x in range(5))] for k in range(5)]
    cube = [[1, a, b, 0, 0, 0] for a in (0, 1) for b in (0, 1)]
    assert FunctionClass(singletons + cube).standard_optimal_algorithm()([], 0) == 1


def test_as_the_parts_of_a_process():
    learner = FunctionClass.thresholds(3).standard_optimal_algorithm()
    w = learner.learn(learner.start, (1, 1))
    version = learner.remember(learner.start, (1, 1), w)
    assert (w, version, learner.loss(w, (0, 1))) == ((0, 1, 1), {0, 1}, 1)
    assert learner.remember(version, (2, 0), w) == version


def test_bad_examples_and_learners():
    cls = FunctionClass.thresholds(3)
    learner = cls.standard_optimal_algorithm()
    with pytest.raises(InvalidInput, match="unknown point 7"):
        learner([], 7)
    for example in (1, (1, 2), (1, 1, 1)):
        with pytest.raises(InvalidInput, match="a pair of a point and a label"):
            learner([example], 0)
    with pytest.raises(InvalidInput, match="predicted None"):
        cls.adversary(lambda examples, x: None)
