"""M-bias: adjusting for a variable that precedes the treatment creates bias.

M is a collider on X <- A -> M <- B -> Y. The empty set is valid; {M} opens that path, and misses
the effect by -8/225.
"""

from fractions import Fraction

import networkx as nx

import exact_scmi as xs

coin = xs.Distribution.bernoulli

graph = nx.DiGraph([("A", "M"), ("B", "M"), ("A", "X"), ("B", "Y"), ("X", "Y")])
network = xs.Network(
    graph,
    {
        "A": coin("1/2"),
        "B": coin("1/2"),
        "M": lambda A, B: coin(["1/10", "4/5", "9/10"][A + B]),
        "X": lambda A: coin(Fraction(1 + 2 * A, 4)),
        "Y": lambda X, B: coin(Fraction(1 + X + 2 * B, 5)),
    },
)
effect = xs.Effect(network, "X", "Y", value=1, baseline=0)
