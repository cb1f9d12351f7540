"""The fast graph algorithms against the enumeration of paths and subsets."""

import random
from collections import Counter
from itertools import combinations

import networkx as nx
import pytest

from exact_scmi.causal import (
    Effect,
    adjustment,
    d_separated,
    enumeration,
    minimal_separators,
    open_path,
)
from exact_scmi.errors import NoSuchSet, TooLarge
from tests.causal.graphs import every_question, graph_of, random_question, subsets
from tests.causal.networks import binary, random_network


def same(found, expected):
    return Counter(found) == Counter(expected)


def check_witness(graph, xs, ys, zs, reason, forbidden):
    if reason.path is None:
        assert reason.node in zs
        assert reason.node in forbidden or graph.nodes[reason.node].get("latent")
    else:
        assert reason.path in enumeration.paths(graph, xs, ys)
        assert not enumeration.is_causal(graph, reason.path)
        assert not enumeration.is_blocked(graph, reason.path, zs)


def check_question(graph, xs, ys):
    question = adjustment(graph, xs, ys)
    valid = enumeration.valid_sets(graph, xs, ys)
    forbidden = enumeration.forbidden(graph, xs, ys)
    assert question.forbidden() == forbidden
    for zs in subsets(set(graph) - xs - ys):
        reason = question.why(zs)
        assert question.is_valid(zs) == bool(reason) == (zs in valid)
        if not reason:
            check_witness(graph, xs, ys, zs, reason, forbidden)
    assert same(question.sets(), valid)
    assert same(question.minimal_sets(), enumeration.minimal(valid))
    assert question.count() == len(valid)
    assert question.exists() == bool(valid)
    if valid:
        assert question.canonical() in valid
    else:
        with pytest.raises(NoSuchSet, match="no set is valid"):
            question.canonical()


@pytest.mark.parametrize("size", [2, 3, 4])
def test_criterion_on_every_small_dag(size):
    for graph, xs, ys in every_question(size):
        check_question(graph, xs, ys)


def test_criterion_with_latent_nodes_and_joint_treatments():
    for seed in range(150):
        check_question(*random_question(seed))


def test_constraints_and_costs():
    answered = 0
    for seed in range(400):
        graph, xs, ys = random_question(seed, most=9)
        rng = random.Random(seed)
        include, exclude = rng.choices(subsets(set(graph) - xs - ys)[:9], k=2)
        exclude -= include
        question = adjustment(graph, xs, ys, include=include, exclude=exclude)
        valid = [
            zs for zs in enumeration.valid_sets(graph, xs, ys) if include <= zs and not exclude & zs
        ]
        assert same(question.sets(), valid)
        assert same(question.minimal_sets(), enumeration.minimal(valid))
        assert question.count() == len(valid)
        if valid:
            answered += 1
            costs = {node: rng.randrange(5) for node in graph}
            prices = {zs: (sum(costs[node] for node in zs), len(zs)) for zs in valid}
            assert prices[question.cheapest(costs)] == min(prices.values())
    assert answered > 100


def test_counts_and_minimal_sets_where_there_are_many():
    most = 0
    for seed in range(40):
        rng = random.Random(seed)
        graph = nx.DiGraph([(9, 10)])
        graph.add_edges_from((a, b) for b in range(9) for a in range(b) if rng.random() < 0.22)
        graph.add_edges_from((a, rng.choice([9, 10])) for a in range(9) if rng.random() < 0.6)
        question = adjustment(graph, 9, 10)
        valid = [zs for zs in subsets(set(graph) - {9, 10}) if question.is_valid(zs)]
        minimal = enumeration.minimal(valid)
        most = max(most, len(minimal))
        assert question.count() == len(valid)
        assert same(question.minimal_sets(), minimal)
    assert most >= 6


def confounded_question(seed):
    """Many latent parents of pairs, which is where optimal sets are hard to find."""
    rng = random.Random(seed)
    graph, xs, ys = random_question(seed, most=6)
    for pair in combinations(list(graph), 2):
        if rng.random() < 0.25:
            graph.add_node(pair, latent=True)
            graph.add_edges_from((pair, node) for node in pair)
    return graph, xs, ys


def entangled_question(seed):
    """x → y after a few covariates, with latent parents for any pair but that one."""
    rng = random.Random(seed)
    graph = nx.DiGraph([("x", "y")])
    nodes = [*range(rng.randint(2, 4)), "x", "y"]
    graph.add_nodes_from(nodes)
    for pair in combinations(nodes, 2):
        if rng.random() < 0.25:
            graph.add_edge(*pair)
        if pair != ("x", "y") and rng.random() < 0.35:
            graph.add_node(pair, latent=True)
            graph.add_edges_from((pair, node) for node in pair)
    return graph, frozenset("x"), frozenset("y")


def moves(graph, xs, ys, valid):
    """An edge from each valid set to those that adding or dropping one node makes no worse."""
    better = nx.DiGraph()
    better.add_nodes_from(valid)
    for large in valid:
        for node in large:
            if (small := large - {node}) in better:
                if d_separated(graph, xs, [node], small):
                    better.add_edge(small, large)
                if d_separated(graph, ys, [node], small | xs):
                    better.add_edge(large, small)
    return better


def questions_on_optimality():
    """Graphs without an optimal set are rare, and the second family has more of them."""
    for seed in range(1200):
        yield seed, *(confounded_question if seed % 5 else random_question)(seed)
    for seed in range(600):
        yield seed, *entangled_question(seed)


def test_optimal_is_the_set_to_which_the_two_lemmas_lead_from_every_other():
    outcomes = Counter()
    for seed, graph, xs, ys in questions_on_optimality():
        spare = [node for node in graph if node not in xs | ys]
        include, exclude = spare[: seed % 3 == 0], spare[1:][: seed % 4 == 0]
        question = adjustment(graph, xs, ys, include=include, exclude=exclude)
        valid = list(question.sets())
        better = moves(graph, xs, ys, valid)
        best = [gs for gs in valid if len(nx.ancestors(better, gs)) == len(valid) - 1]
        if best:
            assert question.optimal() == min(best, key=len)
        else:
            with pytest.raises(NoSuchSet):
                question.optimal()
        outcomes[bool(valid), bool(best)] += 1
    assert outcomes[True, True] > 100
    assert outcomes[True, False] > 10


def test_no_table_makes_a_valid_set_better_than_the_optimal_one():
    graph = graph_of("xy ux ua va vb wb wy", latent="uvw")
    assert adjustment(graph, "x", "y").optimal() == {"b"}
    for seed in range(5):
        ranking = Effect(random_network(graph, seed), "x", "y").table()
        assert [row.set for row in ranking] == [{"b"}, set(), {"a"}]


def test_optimal_sets_have_the_least_variance_where_the_o_set_is_latent():
    compared = 0
    for seed in range(80):
        graph, xs, ys = entangled_question(seed)
        question = adjustment(graph, xs, ys)
        try:
            optimal = question.optimal()
        except NoSuchSet:
            continue
        if any(graph.nodes[node].get("latent") for node in graph.predecessors("y")):
            effect = Effect(random_network(graph, seed), "x", "y")
            ranking = effect.table()
            assert effect.adjust(optimal).variance == ranking.best.variance
            compared += len(ranking) - 1
    assert compared > 100


def test_where_optimal_is_refused_the_tables_decide():
    """a → x → y and a → b ↔ y: b helps to predict y, but is valid only with the instrument a."""
    strong, weak = "a: .1 .9", "a: .45 .55"
    winners = []
    for x, y in (strong, "x u: .4 .5 .5 .6"), (weak, "x u: .05 .85 .15 .95"):
        network = binary("u", a="1/2", u="1/2", x=x, b="a u: .05 .5 .5 .95", y=y)
        effect = Effect(network, "x", "y")
        with pytest.raises(NoSuchSet):
            effect.question.optimal()
        first, second, *_ = effect.table()
        assert first.variance < second.variance
        winners.append(first.set)
    assert winners == [set(), {"a", "b"}]


def test_front_door_sets():
    found = 0
    for seed in range(250):
        graph, xs, ys = random_question(seed, most=7)
        graph.remove_edges_from((x, y) for x in xs for y in ys)
        question = adjustment(graph, xs, ys)
        expected = enumeration.frontdoor_sets(graph, xs, ys)
        assert same(question.frontdoor_sets(), expected)
        assert same(question.frontdoor_sets(minimal=True), enumeration.minimal(expected))
        for ms in subsets(set(graph) - xs - ys):
            assert bool(question.why_frontdoor(ms)) == (ms in expected)
        found += bool(expected) and frozenset() not in expected
    assert found > 10


def test_d_separation_and_minimal_separators():
    for seed in range(80):
        graph, xs, ys = random_question(seed, most=7)
        separators = []
        for zs in subsets(set(graph) - xs - ys):
            expected = enumeration.d_separated(graph, xs, ys, zs)
            path = open_path(graph, xs, ys, zs)
            assert d_separated(graph, xs, ys, zs) == expected == (path is None)
            assert expected == nx.is_d_separator(graph, set(xs), set(ys), set(zs))
            if path:
                assert path in enumeration.paths(graph, xs, ys)
                assert not enumeration.is_blocked(graph, path, zs)
            elif not any(graph.nodes[node].get("latent") for node in zs):
                separators.append(zs)
        assert same(minimal_separators(graph, xs, ys), enumeration.minimal(separators))


def test_enumeration_has_budgets():
    dense = nx.DiGraph((a, b) for b in range(12) for a in range(b))
    with pytest.raises(TooLarge, match="max_paths"):
        enumeration.paths(dense, 0, 11, max_paths=1000)
    with pytest.raises(TooLarge, match="max_sets"):
        enumeration.valid_sets(graph_of("xy a b c"), "x", "y", max_sets=7)
