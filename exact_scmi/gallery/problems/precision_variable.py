"""A precision variable that helps: adjusting for a cause of the outcome lowers the variance.

{C} and {C, P} both give the effect. P explains much of the outcome, and nothing of the treatment.
"""

from fractions import Fraction

import networkx as nx

import exact_scmi as xs

coin = xs.Distribution.bernoulli

graph = nx.DiGraph([("C", "X"), ("C", "Y"), ("P", "Y"), ("X", "Y")])
network = xs.Network(
    graph,
    {
        "C": coin("1/2"),
        "P": coin("1/2"),
        "X": lambda C: coin(Fraction(2 + C, 5)),
        "Y": lambda X, C, P: coin(Fraction(1 + 2 * X + C + 5 * P, 10)),
    },
)
effect = xs.Effect(network, "X", "Y", value=1, baseline=0)
