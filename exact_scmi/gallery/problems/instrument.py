"""An instrument that hurts: adjusting for a cause of the treatment alone adds variance.

{C} and {C, Z} both give the effect. Z makes the treatment nearly certain in some strata, and says
nothing more about the outcome.
"""

from fractions import Fraction

import networkx as nx

import exact_scmi as xs

coin = xs.Distribution.bernoulli

graph = nx.DiGraph([("C", "X"), ("Z", "X"), ("C", "Y"), ("X", "Y")])
network = xs.Network(
    graph,
    {
        "C": coin("1/2"),
        "Z": coin("1/2"),
        "X": lambda C, Z: coin(Fraction(1 + C + 7 * Z, 10)),
        "Y": lambda X, C: coin(Fraction(1 + X + 2 * C, 5)),
    },
)
effect = xs.Effect(network, "X", "Y", value=1, baseline=0)
