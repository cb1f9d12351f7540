"""Minimal and cheapest separators, as cuts of the moral graph.

Among the ancestors of xs, ys and the required nodes, join every two members of a family (a node and
its parents) and drop the directions. There d-separation is ordinary separation (Lauritzen, Dawid,
Larsen and Leimer, "Independence Properties of Directed Markov Fields").
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm

import networkx as nx

from exact_scmi.causal.dag import Graph, Node, Nodes, Path
from exact_scmi.causal.separators import Separators


def _families(problem: Separators) -> list[Path]:
    """The cliques of the moral graph. A required node is already cut out of them."""
    dag = problem.dag
    return [
        tuple(member for member in (node, *dag.parents[node]) if member not in problem.required)
        for node in dag.ordered(problem.relevant())
    ]


def _members(bits: int) -> Iterator[int]:
    while bits:
        place = bits.bit_length() - 1
        yield place
        bits ^= 1 << place


def minimal_separators(problem: Separators) -> Iterator[Nodes]:
    """Each separator from which only required nodes could be dropped, with polynomial delay.

    A minimal separator is known by the side of xs that it cuts off. Starting from the one nearest
    to xs, each of its nodes either moves to that side or stays in the cut for good (Takata,
    "Space-Optimal, Backtracking Algorithms to List the Minimal Vertex Separators of a Graph").
    """
    if not problem.required <= problem.allowed:
        return
    nodes = problem.dag.ordered(problem.relevant() - problem.required)
    places = {node: place for place, node in enumerate(nodes)}

    def bits_of(group: Nodes | Path) -> int:
        return sum(1 << places[node] for node in group if node in places)

    adjacent = [0] * len(nodes)
    for family in _families(problem):
        clique = bits_of(family)
        for member in family:
            adjacent[places[member]] |= clique

    def spread(inside: int, walls: int) -> tuple[int, int]:
        """All that `inside` reaches without entering a wall, and the walls that it touches."""
        frontier, touched = inside, 0
        while frontier:
            for place in _members(frontier):
                touched |= adjacent[place]
            frontier = touched & ~(inside | walls)
            inside |= frontier
        return inside, touched & ~inside

    cuttable, ys = bits_of(problem.allowed), bits_of(problem.ys)
    stack = [(bits_of(problem.xs), 0)]
    while stack:
        side, kept = stack.pop()
        side, border = spread(side, cuttable)
        if side & ys:
            continue
        _, cut = spread(ys, border)
        if kept & ~cut:
            continue
        yield problem.required.union([nodes[place] for place in _members(cut)])
        side, _ = spread(side, cut)
        for place in _members(cut & ~kept):
            stack.append((side | 1 << place, kept))
            kept |= 1 << place


def cheapest_separator(problem: Separators, costs: Mapping[Node, Fraction]) -> Nodes:
    """A separator of least cost; of those one of fewest nodes; of those the nearest to ys.

    There must be a separator. A node that `costs` leaves out costs 1.
    """
    optional = problem.canonical() - problem.required
    # Whole capacities keep the flow exact. The 1 added to each prefers fewer nodes, and all those
    # together are worth less than the smallest difference in cost.
    scale = lcm(*(cost.denominator for cost in costs.values())) * (len(optional) + 1)
    flow: Graph = nx.DiGraph()
    for node in problem.dag.ordered(problem.relevant() - problem.required):
        limit = {"capacity": int(costs.get(node, 1) * scale) + 1} if node in optional else {}
        flow.add_edge(("in", node), ("out", node), **limit)
    for number, family in enumerate(_families(problem)):
        flow.add_edges_from((("out", member), number) for member in family)
        flow.add_edges_from((number, ("in", member)) for member in family)
    flow.add_edges_from(("source", ("in", x)) for x in problem.xs)
    flow.add_edges_from((("out", y), "sink") for y in problem.ys)
    # networkx puts on the far side only what can still reach the sink: the cut nearest to ys.
    _, (near, far) = nx.minimum_cut(flow, "source", "sink", flow_func=nx.flow.edmonds_karp)
    return problem.required.union(
        node for node in optional if ("in", node) in near and ("out", node) in far
    )
