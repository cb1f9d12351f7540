"""Simpson's paradox: a drug that helps in every group, and seems to harm overall.

The severely ill both take the drug more often and recover less. The plain contrast is -1/8;
adjusted for severity it is the effect, 3/20.
"""

import networkx as nx

import exact_scmi as xs

patients = xs.Joint.from_counts(
    ["severity", "drug", "health"],
    {
        ("mild", "no", "recovered"): 210,
        ("mild", "no", "ill"): 90,
        ("mild", "yes", "recovered"): 80,
        ("mild", "yes", "ill"): 20,
        ("severe", "no", "recovered"): 10,
        ("severe", "no", "ill"): 90,
        ("severe", "yes", "recovered"): 90,
        ("severe", "yes", "ill"): 210,
    },
)
graph = nx.DiGraph([("severity", "drug"), ("severity", "health"), ("drug", "health")])
network = xs.Network.from_joint(graph, patients)
effect = xs.Effect(network, "drug", "health", value="yes", baseline="no", score="recovered")
