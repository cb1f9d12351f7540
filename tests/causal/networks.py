"""Networks for the tests."""

import random
from fractions import Fraction
from itertools import product

import networkx as nx

from exact_scmi.causal import Network
from exact_scmi.probability import Distribution


def binary(latent="", **nodes):
    """`binary(z="1/2", x="z: 1/4 3/4")`: each node's parents, and its chances of being 1."""
    graph, tables = nx.DiGraph(), {}
    graph.add_nodes_from(nodes)
    for node, text in nodes.items():
        parents, _, chances = (part.split() for part in text.rpartition(":"))
        graph.add_edges_from((parent, node) for parent in parents)
        cells = product([0, 1], repeat=len(parents))
        laws = [{0: 1 - Fraction(p), 1: p} for p in chances]
        tables[node] = parents, dict(zip(cells, laws, strict=True))
    nx.set_node_attributes(graph, dict.fromkeys(latent, True), "latent")
    return Network(graph, tables)


def random_network(graph, seed, sizes=(2,), least=1):
    """Random tables on a graph. With `least=0`, some cells have probability 0."""
    rng = random.Random(seed)
    states = {node: range(rng.choice(sizes)) for node in graph}

    def table(node):
        def law(*_):
            weights = {state: rng.randint(least, 9 if least else 2) for state in states[node]}
            weights[rng.choice(states[node])] += 1
            return Distribution.from_weights(weights)

        return list(graph.predecessors(node)), law

    return Network(graph, {node: table(node) for node in graph}, states=states)


SIMPSON = binary(z="1/2", x="z: 1/4 3/4", y="x z: .7 .1 .8 .3")
M_BIAS = binary(a="1/2", b="1/2", m="a b: .1 .8 .8 .9", x="a: 1/4 3/4", y="x b: .2 .6 .4 .8")
INSTRUMENT = binary(
    c="1/2", i="1/2", p="1/2", x="c i: .2 .6 .4 .8", y="x c p: .1 .6 .2 .7 .3 .8 .4 .9"
)
MEDIATOR = binary(x="1/2", m="x: 1/4 3/4", d="x: 1/3 2/3", y="x m: .2 .6 .4 .8")
FRONT_DOOR = binary("u", u="1/3", x="u: 1/4 3/4", m="x: 1/5 2/3", y="m u: .1 1/4 .5 .9")
BOTH_DOORS = binary(c="1/2", x="c: .2 .8", m="x: 1/3 2/3", y="m c: .2 .4 .6 .8")
NO_OVERLAP = binary(c="1/2", i="1/2", x="c i: 0 1/2 0 3/4", y="x c: .2 .4 .5 .9")
NO_EFFECT = binary(c="1/2", x="c: 1/4 3/4", y="c: 1/4 3/4")
JOINT = binary(w="1/2", a="1/2", z="a w: .1 .7 .3 .9", b="z: .2 .8", y="b: 1/4 3/4")
