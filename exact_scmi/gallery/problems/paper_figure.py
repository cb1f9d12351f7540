"""The figure of Malek and Chiappa: two valid sets that the graph cannot put in order.

With these tables {O1, W2} has a smaller variance than {O2, W1}; exchange the coefficients of W1 and
W2, and of O1 and O2, and it has the larger. The O-set {O1, O2} beats both either way.
"""

from fractions import Fraction

import networkx as nx

import exact_scmi as xs

coin = xs.Distribution.bernoulli

graph = nx.DiGraph(
    [("W1", "O1"), ("W2", "O2"), ("W1", "X"), ("W2", "X"), ("O1", "Y"), ("O2", "Y"), ("X", "Y")]
)
network = xs.Network(
    graph,
    {
        "W1": coin("1/2"),
        "W2": coin("1/2"),
        "O1": lambda W1: coin(Fraction(1 + 2 * W1, 4)),
        "O2": lambda W2: coin(Fraction(1 + 2 * W2, 4)),
        "X": lambda W1, W2: coin(Fraction(2 + 5 * W1 + W2, 10)),
        "Y": lambda X, O1, O2: coin(Fraction(1 + 2 * X + 5 * O1 + O2, 10)),
    },
)
effect = xs.Effect(network, "X", "Y", value=1, baseline=0)
