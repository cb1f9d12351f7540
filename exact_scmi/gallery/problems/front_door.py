"""The front door: a mediator identifies an effect for which no adjustment set exists.

The confounder U is latent, but X acts on Y only through M, and U does not act on M.
"""

from fractions import Fraction

import networkx as nx

import exact_scmi as xs

coin = xs.Distribution.bernoulli

graph = nx.DiGraph([("U", "X"), ("U", "Y"), ("X", "M"), ("M", "Y")])
graph.nodes["U"]["latent"] = True
network = xs.Network(
    graph,
    {
        "U": coin("1/3"),
        "X": lambda U: coin(Fraction(1 + 2 * U, 4)),
        "M": lambda X: coin("2/3" if X else "1/5"),
        "Y": (
            ["M", "U"],
            {(0, 0): coin("1/10"), (0, 1): coin("1/4"), (1, 0): coin("1/2"), (1, 1): coin("9/10")},
        ),
    },
)
effect = xs.Effect(network, "X", "Y", value=1, baseline=0)
