"""The states that each arm can reach, with their intervals, worked out once for all runs."""

from typing import Any

from gmpy2 import mpq

from exact_scmi.errors import InvalidInput, TooLarge, call, whole_number
from exact_scmi.probability import as_law
from exact_scmi.selection.arguments import fraction
from exact_scmi.selection.arms import label
from exact_scmi.selection.race import Race
from exact_scmi.selection.rules import Interval, Point

_INTERVAL_STATES = 10  # Working out an interval costs about as much as visiting this many states.


class Node:
    """One arm at one state after some pulls. Nodes are shared, so identity is equality."""

    __slots__ = ("children", "covers", "interval", "pulls", "state")
    interval: Interval
    covers: bool

    def __init__(self, state: Any, pulls: int) -> None:
        self.state, self.pulls = state, pulls
        self.children: list[tuple[Node, mpq]] = []


class Allowance:
    """The states that one law may still visit. It pays for a node even if another law made it."""

    def __init__(self, max_states: int) -> None:
        self.left = self.limit = whole_number("max_states", max_states)
        self.paid: set[Node] = set()

    def spend(self, node: Node, outcomes: int, mass: mpq) -> None:
        self.left -= outcomes * (1 + mass.denominator.bit_length() // 4096)
        if node not in self.paid:
            self.paid.add(node)
            self.left -= outcomes * _INTERVAL_STATES
        if self.left < 0:
            raise TooLarge(
                f"more than {self.limit:,} states are needed once an arm has {node.pulls + 1:,} "
                "pulls; shorten the horizon, or raise max_states"
            )


class Tree:
    """The nodes of each arm, made as they are reached, and shared by all rules."""

    def __init__(self, race: Race) -> None:
        for name, value in zip(race.names, race.values, strict=True):
            if value is None:
                raise InvalidInput(f"an exact law needs the true value of the arm {label(name)}")
        self.race, self.batch = race, whole_number("batch", race.batch)
        self.roots = tuple(Node(arm.start, 0) for arm in race.arms)
        self._truths = [Point(value) for value in race.known]
        self._nodes: dict[tuple[int, int, Any], Node] = {}

    def pull(self, k: int, node: Node, mass: mpq, allowance: Allowance) -> list[tuple[Node, mpq]]:
        """Where a pull of arm k leads from the node, and with what chances."""
        if node.children:
            allowance.spend(node, len(node.children), mass)
        else:
            outcomes = self.race.arms[k].outcomes
            law = as_law(call("outcomes", outcomes, node.state, self.batch), "outcomes")
            allowance.spend(node, len(law), mass)
            node.children = [
                (self._node(k, state, node.pulls + 1), fraction("the chance of an outcome", chance))
                for state, chance in law.items()
            ]
        return node.children

    def _node(self, k: int, state: Any, pulls: int) -> Node:
        if (k, pulls, state) not in self._nodes:
            node = Node(state, pulls)
            node.interval = self.race.interval(k, state, pulls * self.batch)
            node.covers = node.interval.holds(self._truths[k])
            self._nodes[k, pulls, state] = node
        return self._nodes[k, pulls, state]
