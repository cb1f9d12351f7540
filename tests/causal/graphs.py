"""Families of graphs for the tests."""

import random
from itertools import combinations, pairwise, product

import networkx as nx


def graph_of(chains, latent=""):
    """`graph_of("zxy zy")` has the edges z → x → y and z → y."""
    graph = nx.DiGraph()
    for chain in chains.split():
        graph.add_nodes_from(chain)
        graph.add_edges_from(pairwise(chain))
    nx.set_node_attributes(graph, dict.fromkeys(latent, True), "latent")
    return graph


def sets_of(words):
    """`sets_of("ab -")` is {{a, b}, {}}."""
    return {frozenset(word.strip("-")) for word in words.split()}


def subsets(nodes):
    nodes = list(nodes)
    return [frozenset(c) for size in range(len(nodes) + 1) for c in combinations(nodes, size)]


def every_dag(size):
    """Every DAG on `size` nodes, up to a renaming of the nodes."""
    pairs = list(combinations(range(size), 2))
    for chosen in product([False, True], repeat=len(pairs)):
        graph = nx.empty_graph(size, nx.DiGraph)
        graph.add_edges_from(pair for pair, kept in zip(pairs, chosen, strict=True) if kept)
        yield graph


def every_question(size):
    """Every DAG with every choice of treatments and outcomes."""
    for graph in every_dag(size):
        for xs in subsets(graph)[1:]:
            for ys in subsets(set(graph) - xs)[1:]:
                yield graph, xs, ys


def random_question(seed, least=5, most=8):
    """A graph with latent nodes, one or two treatments, and one or two outcomes."""
    rng = random.Random(seed)
    nodes = list(range(rng.randint(least, most)))
    density = rng.choice([0.25, 0.35, 0.5])
    graph = nx.DiGraph()
    graph.add_nodes_from(rng.sample(nodes, len(nodes)))
    graph.add_edges_from(pair for pair in combinations(nodes, 2) if rng.random() < density)
    x_count, y_count = rng.choice([1, 1, 2]), rng.choice([1, 1, 1, 2])
    ends = rng.sample(nodes[1:], x_count + y_count)
    if rng.random() < 0.8:
        ends.sort()
    for node in nodes:
        if node not in ends and rng.random() < 0.25:
            graph.nodes[node]["latent"] = True
    return graph, frozenset(ends[:x_count]), frozenset(ends[x_count:])
