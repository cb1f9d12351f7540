"""Instances whose names would be markup somewhere."""

from fractions import Fraction

import networkx as nx

import exact_scmi as xs

SCRIPT, TEX, MATH = "<script>", "a_b$%", r"_$\frac$"

table = xs.Joint([SCRIPT, TEX], {(TEX, SCRIPT): "1/3", ("[1]", "\x1b[2J"): "2/3"})

process = xs.Process(
    rounds=2,
    data={SCRIPT: "1/3", MATH: "2/3"},
    learn=lambda memory, z: z,
    loss=lambda w, z: int(w != z),
)

coin = xs.Distribution.bernoulli
graph = nx.DiGraph([(MATH, SCRIPT), (MATH, TEX), (SCRIPT, TEX)])
network = xs.Network(
    graph,
    {
        MATH: coin("1/2"),
        SCRIPT: ([MATH], lambda z: coin(Fraction(1 + 2 * z, 4))),
        TEX: ([SCRIPT, MATH], lambda x, z: coin(Fraction(1 + x + 2 * z, 5))),
    },
)
effect = xs.Effect(network, SCRIPT, TEX)

functions = xs.FunctionClass.thresholds([SCRIPT, TEX, MATH])
