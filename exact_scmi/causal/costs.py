"""The cost of measuring each node."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact_scmi.arithmetic import number
from exact_scmi.causal.dag import Dag, Node
from exact_scmi.errors import InvalidInput, brief, unknown


def node_costs(dag: Dag, costs: Mapping[Any, Any] | None) -> dict[Node, Fraction]:
    """The user's costs, as fractions."""
    if costs is None:
        return {}
    if not isinstance(costs, Mapping):
        raise InvalidInput(f"costs must be a dict from nodes to numbers; got {brief(costs)}")
    prices = {}
    for node, cost in costs.items():
        if node not in dag.nodes:
            raise unknown("node", node, dag.parents)
        try:
            prices[node] = number(cost).to_fraction()
        except InvalidInput as error:
            raise InvalidInput(f"the cost of {brief(node)}: {error}") from None
        if prices[node] < 0:
            raise InvalidInput(f"the cost of {brief(node)} is negative: {prices[node]}")
    return prices
