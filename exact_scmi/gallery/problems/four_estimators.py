"""Four valid adjustment sets for one effect, where the one of least variance costs too much.

C is a confounder, Z an instrument, and P explains the outcome. {C, P} has the least variance, but
measuring P doubles the cost of a row, so {C} is the best buy. `xs.select(effect, **options)` finds
that out from data.
"""

from fractions import Fraction

import networkx as nx

import exact_scmi as xs

coin = xs.Distribution.bernoulli

graph = nx.DiGraph([("C", "X"), ("Z", "X"), ("C", "Y"), ("P", "Y"), ("X", "Y")])
network = xs.Network(
    graph,
    {
        "C": coin("1/2"),
        "Z": coin("1/2"),
        "P": coin("1/2"),
        "X": lambda C, Z: coin(Fraction(1 + C + 2 * Z, 5)),
        "Y": lambda X, C, P: coin(Fraction(1 + 2 * X + C + 5 * P, 10)),
    },
)
effect = xs.Effect(network, "X", "Y", value=1, baseline=0)

options = {
    "candidates": [{"C"}, {"C", "Z"}, {"C", "P"}, {"C", "Z", "P"}],
    "costs": {"C": 1, "Z": 1, "P": 3, "X": 1, "Y": 1},
}
