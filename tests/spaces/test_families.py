"""Each family against a plain listing of what it should hold."""

import dataclasses
import itertools
import random
from fractions import Fraction
from math import comb

import networkx as nx
import pytest
from hypothesis import find, settings

import exact_scmi as xs
from exact_scmi.claims.search.rebuild import python

spaces = xs.spaces
CONFOUNDED = nx.DiGraph([("z", "x"), ("z", "y"), ("x", "y")])


def rebuilt(instance):
    return eval(python(instance), {"xs": xs, "nx": nx, "Fraction": Fraction})


def ascending(values):
    listed = list(values)
    return listed == sorted(listed)


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize(("rows", "columns", "whole"), [(1, 1, 3), (2, 2, 5), (2, 3, 7)])
def test_joints_are_every_table_once(rows, columns, whole, positive):
    cells = list(itertools.product(range(rows), "abc"[:columns]))
    grid = itertools.combinations_with_replacement(cells, whole)
    expected = [units for units in grid if not positive or set(units) == set(cells)]
    space = spaces.joints({"x": rows, "y": list("abc"[:columns])}, whole, positive=positive)
    found = [tuple(c for c, p in joint.items() for _ in range(int(p * whole))) for joint in space]
    assert sorted(found) == expected
    assert len(space) == len(expected)
    assert ascending(map(len, space))


def test_dags_are_every_dag_once_by_number_of_edges():
    arrows = list(itertools.permutations(range(4), 2))
    subsets = (s for k in range(7) for s in itertools.combinations(arrows, k))
    expected = {frozenset(s) for s in subsets if nx.is_directed_acyclic_graph(nx.DiGraph(list(s)))}
    found = list(spaces.dags(4))
    assert len(found) == len(expected) == 543
    assert {frozenset(graph.edges) for graph in found} == expected
    assert ascending(graph.number_of_edges() for graph in found)
    assert all(list(graph) == [0, 1, 2, 3] for graph in found)


def test_sizes_follow_robinsons_recurrence():
    counts = [1]
    for n in range(1, 13):
        terms = (
            (-1) ** k * comb(n, k) * 2 ** (k * (n - k)) * counts[n - k] for k in range(1, n + 1)
        )
        counts.append(-sum(terms))
    assert [spaces.dags(n).size for n in range(1, 13)] == counts[1:]
    assert counts[5] == 29_281


def test_a_huge_space_has_random_access():
    space, generator = spaces.dags(12), random.Random(0)
    graphs = [space[p] for p in sorted(generator.randrange(space.size) for _ in range(30))]
    assert all(map(nx.is_directed_acyclic_graph, graphs))
    assert ascending(graph.number_of_edges() for graph in graphs)
    assert space[-1].number_of_edges() == 66
    with pytest.raises(xs.TooLarge, match=r"\.size"):
        len(space)


def test_classes():
    found = list(spaces.classes(3))
    assert len(set(found)) == len(found) == 255
    assert ascending(map(len, found))
    graded = spaces.classes(["a", "b"], [0, "1/2", 1], functions=2)
    assert len(set(graded)) == graded.size == 9 + 36
    assert graded[1].rows == ((0, Fraction(1, 2)),)


def test_questions_keep_latent_nodes_out():
    space = spaces.questions(3, latent=1)
    assert space.size == 25
    # The 8 DAGs with y → x have no set, nor have the two in which u1 confounds x and y.
    assert sum(not question.exists() for question in space) == 8 + 2 + 1


def test_networks_are_every_choice_of_rows():
    space = spaces.networks(nx.DiGraph([("a", "b")]), 2, states={"a": 3})
    assert len(set(map(python, space))) == space.size == 6 * 3**3
    assert all(network.states == {"a": (0, 1, 2), "b": (0, 1)} for network in space)
    assert spaces.effects(CONFOUNDED, "x", "y", 3, positive=True).size == 2**7


@pytest.mark.parametrize(
    ("options", "factor"),
    [
        ({}, 3),
        ({"rows": "exchangeable"}, 6),
        ({"rows": "any"}, 10),
        ({"adaptive": True}, 9),
        ({"weights": [0, 1]}, 3 * 4),
    ],
)
def test_processes_are_distinct(options, factor):
    space = spaces.processes(1, losses=[0], **options)
    assert len(set(map(python, space))) == space.size == 2**4 * factor


def test_exchangeable_rows_are_exchangeable():
    symmetric, general = (
        spaces.processes(1, states=1, losses=[0], rows=r) for r in ("exchangeable", "any")
    )
    assert all(xs.analyse(process).exchangeable for process in symmetric)
    assert sum(xs.analyse(process).exchangeable for process in general) == 4


@pytest.mark.parametrize(
    ("space", "size"),
    [
        (spaces.batches(2, losses=[0]), 3 * 2**4),
        (spaces.batches(2, losses=[0], symmetric=True), 3 * 2**3),
        (spaces.batches(1, values=1, predictions=2), 2 * 2**2 * 2**2),
        (spaces.active_learners(1, inputs=1, states=1), 3 * 2 * 2**2 * 2**2),
        (spaces.bandits([1, 2], rates=[1, 2]), 2 * 3**2 * 2 * 2),
    ],
)
def test_the_other_settings(space, size):
    assert len(list(space)) == space.size == size


@pytest.mark.parametrize(
    "space",
    [
        spaces.batches(2, values=["b", "a"], symmetric=True, coin=2, predictions=3, denominator=3),
        spaces.active_learners(2, losses=[0, "1/2", 1], denominator=3),
    ],
)
def test_the_other_settings_print_as_python_that_rebuilds_them(space):
    for instance in space[space.size * 2 // 3], space[-5]:
        assert xs.selector_tree(rebuilt(instance)) == xs.selector_tree(instance)


def test_a_bandit_prints_as_python_that_rebuilds_it():
    """Its tree holds enclosures, which cannot be shown equal, so its arguments are compared."""
    space = spaces.bandits(1, arms=3, behaviours=[None, "uniform"], smoothings=[["1/3", "1/4"]])
    for bandit in space[space.size * 2 // 3], space[-5]:
        copy = rebuilt(bandit)
        for field in dataclasses.fields(bandit):
            assert getattr(copy, field.name) == getattr(bandit, field.name)


def test_horizons_come_in_order():
    assert [p.rounds for p in spaces.processes([3, 1], values=1, states=1, losses=[0])] == [1, 3]


@pytest.mark.parametrize("sizes", [(3,), (1, 4), (5, 2, 3), (2, 0)])
def test_a_product_grows_in_all_parts_at_once(sizes):
    found = list(spaces.product(*map(range, sizes)))
    assert sorted(found) == list(itertools.product(*map(range, sizes)))
    assert ascending(map(max, found))


def test_filters_maps_and_unions():
    even = spaces.of(range(6)).filter(lambda n: n % 2 == 0)
    assert (list(even), even.size) == ([0, 2, 4], None)
    assert list(even.map(str) + iter("ab")) == ["0", "2", "4", "a", "b"]
    assert sorted(spaces.product(even, [7])) == [(0, 7), (2, 7), (4, 7)]
    assert list(spaces.product([1], k=[2])) == [spaces.Case(1, {"k": 2})]
    assert not even.filter(lambda n: n > 9)


def test_the_strategy_is_a_hypothesis_strategy():
    strategy = spaces.dags(3).filter(lambda graph: graph.has_edge(0, 1)).strategy()
    quiet = settings(database=None, derandomize=True)
    assert find(strategy, lambda graph: len(graph.edges) > 1, settings=quiet).has_edge(0, 1)


def test_tables_print_as_python_that_rebuilds_them():
    large = spaces.joints({"x": 5, "y": ["a", "b'", Fraction(1, 2), None, (1,)]}, 40)[-1]
    for instance in large, spaces.laws(3, 7)[20], spaces.classes(["p", "q"], [0, "1/3"])[-1]:
        assert rebuilt(instance) == instance
    assert len(large) == 25


def test_causal_instances_print_as_python_that_rebuilds_them():
    question = spaces.questions(4, latent=1)[400]
    assert nx.utils.graphs_equal(rebuilt(question).graph, question.graph)
    assert list(rebuilt(xs.adjustment(CONFOUNDED, "x", "y", exclude="z")).sets()) == []
    effect = spaces.effects(CONFOUNDED, "x", "y", 3, states={"z": 3})[123_456]
    assert rebuilt(effect).network.tables == effect.network.tables
    scored = xs.Effect(effect.network, "x", "y", 0, None, score={0: "1/3", 1: 5})
    assert rebuilt(scored).truth == scored.truth != 0


def test_a_process_prints_as_python_that_rebuilds_it():
    options = {"losses": [0, "1/3", 1], "coin": 2, "weights": [1, "1/2"], "rows": "any"}
    for adaptive in False, True:
        space = spaces.processes(2, values=["a", "b"], adaptive=adaptive, **options)
        for process in space[space.size // 3], space[-7]:
            assert xs.selector_tree(rebuilt(process)) == xs.selector_tree(process)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: spaces.joints(["x", "y"], 4), "must be a dict"),
        (lambda: spaces.joints({"x": 0}, 4), "values of x must be a whole number"),
        (lambda: spaces.joints({"x": [1, 1]}, 4), "none twice"),
        (lambda: spaces.joints({"x": 2}, 0.5), "denominator must be a whole number"),
        (lambda: spaces.joints({"x": 3}, 2, positive=True), "at least 3"),
        (lambda: spaces.joints(dict.fromkeys(range(40), 2), 2), "max_entries"),
        (lambda: spaces.classes(20), "max_entries"),
        (lambda: spaces.dags(1000), "max_entries"),
        (lambda: spaces.dags("abc"), "a count, or a list"),
        (lambda: spaces.questions(3, latent=2), "at most 1 can be latent"),
        (lambda: spaces.networks(nx.DiGraph([(0, 1), (1, 0)]), 2), "cycle"),
        (lambda: spaces.effects(CONFOUNDED, "x", "w", 2), "unknown"),
        (lambda: spaces.processes(2, rows="exchangable"), "did you mean 'exchangeable'"),
        (lambda: spaces.processes(2, losses=[1 / 3]), "looks rounded"),
        (lambda: spaces.of(itertools.count(), max_listed=10), "max_listed"),
        (lambda: spaces.product(3), "expected a space"),
        (lambda: list(spaces.of([0]).filter(lambda n: 1 / n)), r"filter\(0\) raised ZeroDivision"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(xs.Error, match=message):
        make()


def test_a_position_outside_a_space_is_named():
    graphs = xs.spaces.dags(4)
    assert graphs[-543].edges == graphs[0].edges
    with pytest.raises(IndexError, match=r"dags\(4\) has 543 instances, and none at 543"):
        graphs[543]
    with pytest.raises(xs.InvalidInput, match="islice"):
        graphs[1:3]
