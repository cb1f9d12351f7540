"""A causal graph, with each node's role written on it and the path that a set leaves open."""

import cmath
from itertools import pairwise
from typing import Any

import networkx as nx

from exact_scmi.causal import Adjustment
from exact_scmi.causal.dag import NOTHING, Dag, Graph, Node, Nodes, Path
from exact_scmi.errors import InvalidInput, TooLarge, brief, whole_number
from exact_scmi.views.blocks import name
from exact_scmi.views.drawing import placement
from exact_scmi.views.drawing.canvas import Box, Canvas, Point, Stroke
from exact_scmi.views.drawing.drawing import (
    GREY,
    INK,
    PALE_BLUE,
    PALE_GREEN,
    PALE_GREY,
    PALE_ORANGE,
    VERMILION,
    Drawing,
    wrapped,
)

MAX_NODES = 80
EDGES_PER_NODE = 5

_FILLS = {
    "treatment": PALE_BLUE,
    "outcome": PALE_GREEN,
    "adjusted": PALE_GREY,
    "forbidden": PALE_ORANGE,
}


def graph_drawing(
    graph: Graph, question: Adjustment | None, adjusted: Nodes | None, max_nodes: int = MAX_NODES
) -> Drawing:
    """Without a question only latent and adjusted nodes are marked, and no set is judged."""
    dag = Dag.of(graph)
    _afford(graph, whole_number("max_nodes", max_nodes))
    roles = {"adjusted": adjusted or NOTHING, "latent": dag.latent}
    notes: list[str] = []
    path: Path = ()
    if question:
        ends = {"treatment": question.treatment, "outcome": question.outcome}
        roles = ends | roles | {"forbidden": question.forbidden().difference(*ends.values())}
        reason = question.why(adjusted or NOTHING)
        path = reason.path or ()
        notes = [str(reason), "Thick arrows: the open path." * bool(path)]
    boxes = {node: _box(node, [r for r, nodes in roles.items() if node in nodes]) for node in graph}
    controls = _place(graph, boxes)
    opened = {frozenset(edge) for edge in pairwise(path)}
    canvas = Canvas(list(boxes.values()))
    for tail, head in sorted(graph.edges, key=lambda edge: frozenset(edge) in opened):
        points = placement.route(boxes[tail], boxes[head], canvas.boxes, controls.get((tail, head)))
        colour, width = (VERMILION, 2.6) if {tail, head} in opened else (GREY, 0.9)
        canvas.arrow(points, Stroke(colour, width, dashed=tail in dag.latent))
    return canvas.drawing("The causal graph.", *notes)


def _afford(graph: Graph, max_nodes: int) -> None:
    if not graph:
        raise InvalidInput("the graph has no node to draw")
    if len(graph) > max_nodes or len(graph.edges) > EDGES_PER_NODE * max_nodes:
        raise TooLarge(
            f"a graph of {len(graph):,} nodes and {len(graph.edges):,} edges is too large to read "
            f"(max_nodes={max_nodes}, and {EDGES_PER_NODE} times as many edges); draw a subgraph "
            "with xs.figures.dag, or raise its max_nodes"
        )


def _box(node: Node, roles: list[str]) -> Box:
    end = "treatment" in roles or "outcome" in roles
    stroke = Stroke(INK, 1.8 if end else 0.8, dashed="latent" in roles)
    fill = next((_FILLS[role] for role in roles if role in _FILLS), "white")
    return Box(wrapped(name(node), 26), ", ".join(roles), stroke, fill, "adjusted" in roles)


def _place(graph: Graph, boxes: dict[Node, Box]) -> dict[tuple[Node, Node], Point]:
    """Puts the boxes where the graph says, if it does, and gives the points that bend its edges."""

    def point(owner: object, pos: Any) -> Point:
        try:
            x, y = map(float, pos.strip('"!').split(",") if isinstance(pos, str) else pos)
        except (TypeError, ValueError):
            x = y = cmath.nan
        if not cmath.isfinite(complex(x, y)):
            raise InvalidInput(f"the pos of {brief(owner)} is not a point (x, y): {brief(pos)}")
        return complex(x, y if graph.graph.get("y_down") else -y)

    given = {node: point(node, pos) for node, pos in nx.get_node_attributes(graph, "pos").items()}
    if len(set(given.values())) < 2:
        placement.in_layers(graph, boxes)
        return {}
    stretch = placement.at_positions(graph, boxes, given)
    return {
        edge: placement.stretched(point(edge, pos), stretch)
        for edge, pos in nx.get_edge_attributes(graph, "pos").items()
        if isinstance(pos, tuple | list)  # Graphviz's text for an edge is a whole curve.
    }
