"""The forward pass over memories.

Given the past, the law of a round depends on it only through the memory. So paths with equal
memory merge, and all that a round needs is the chance of each memory. A setting describes one round
from one memory, as a `Step`; the pass asks for each distinct step once, and carries the masses as
integer numerators over one denominator per round wherever the weights are rational.
"""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from exact_scmi.claims import Progress
from exact_scmi.errors import TooLarge, whole_number
from exact_scmi.probability.weights import Weight, are_integers, over_common_total

Local = TypeVar("Local")

_BYTES_PER_MASS = 64
_BYTES_PER_ROUND = 1000


@dataclass(frozen=True)
class Budget:
    """How far an analysis may grow."""

    max_states: int = 100_000  # Distinct memories; counted anew each round if a function takes t.
    max_cells: int = 5_000_000  # Combinations of a row and a state, in distinct rounds' laws.
    max_megabytes: int = 1000  # For the chance of every memory in every round.

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            whole_number(name, value)


@dataclass(frozen=True, slots=True)
class Step(Generic[Local]):
    """One round from one memory: what happens in it, and the weights of the next memories."""

    local: Local
    successors: Mapping[Hashable, Weight]
    total: Weight


@dataclass(frozen=True, slots=True, eq=False)
class Node(Generic[Local]):
    """A step in the graph, with each next memory replaced by its number."""

    number: int
    memory: Any
    local: Local
    edges: tuple[tuple[int, Weight], ...]
    total: Weight


@dataclass(frozen=True, slots=True, eq=False)
class Layer(Generic[Local]):
    """The memories that round t can start from; the chance of each is its mass over `total`."""

    t: int
    nodes: list[Node[Local]]
    masses: list[Weight]
    total: Weight


def unfold(
    start: Hashable,
    rounds: int,
    step: Callable[[int, Any], Step[Local]],
    timed: bool,
    budget: Budget,
    progress: Progress | None = None,
) -> list[Layer[Local]]:
    """The layers of rounds 1 to n. `timed` says whether `step(t, memory)` depends on t."""
    graph = _Graph(start, rounds, step, budget)
    layers: list[Layer[Local]] = []
    masses: dict[int, Weight] = {0: 1}
    total: Weight = 1
    for t in range(1, rounds + 1):
        if progress:
            progress("rounds", t - 1, rounds)
        if timed:
            graph.nodes.clear()
        known = graph.nodes.get
        nodes = [known(number) or graph.expand(t, number) for number in masses]
        layers.append(Layer(t, nodes, list(masses.values()), total))
        if t < rounds:
            masses, total = _advance(layers[-1])
            bits = total.bit_length() if isinstance(total, int) else 0
            graph.store(t, _BYTES_PER_ROUND + len(masses) * (_BYTES_PER_MASS + bits // 8))
    return layers


def _advance(layer: Layer[Any]) -> tuple[dict[int, Weight], Weight]:
    multipliers, scale = over_common_total([node.total for node in layer.nodes])
    masses: dict[int, Weight] = {}
    for node, mass, multiplier in zip(layer.nodes, layer.masses, multipliers, strict=True):
        if type(multiplier) is not int or multiplier > 1:
            mass = mass * multiplier
        for number, weight in node.edges:
            if number in masses:
                masses[number] += mass * weight
            else:
                masses[number] = mass * weight
    return masses, layer.total * scale


class _Graph(Generic[Local]):
    """Numbers the memories, keeps their steps, and holds the pass to its budget."""

    def __init__(
        self, start: Hashable, rounds: int, step: Callable[[int, Any], Step[Local]], budget: Budget
    ) -> None:
        self.rounds, self.step, self.budget = rounds, step, budget
        self.memories, self.numbers = [start], {start: 0}
        self.nodes: dict[int, Node[Local]] = {}
        self.expanded = self.bytes = 0

    def expand(self, t: int, number: int) -> Node[Local]:
        step = self.step(t, self.memories[number])
        edges, total = [], step.total
        for memory, weight in step.successors.items():
            successor = self.numbers.setdefault(memory, len(self.memories))
            if successor == len(self.memories):
                self.memories.append(memory)
                self.store(t, memory.__sizeof__() if type(memory) is tuple else 0)
            edges.append((successor, weight))
        if edges and are_integers([total, *step.successors.values()]):
            unit = math.gcd(*step.successors.values())
            edges, total = [(successor, w // unit) for successor, w in edges], total // unit
        self.expanded += 1
        if max(self.expanded, len(self.memories)) > self.budget.max_states:
            raise too_large("the distinct memories", "max_states", self.budget, t, self.rounds)
        node = Node(number, self.memories[number], step.local, tuple(edges), total)
        self.nodes[number] = node
        return node

    def store(self, t: int, size: int) -> None:
        self.bytes += size
        if self.bytes > self.budget.max_megabytes * 2**20:
            what = "the memories and their chances"
            raise too_large(what, "max_megabytes", self.budget, t, self.rounds)


def too_large(what: str, limit: str, budget: Budget, t: int, rounds: int) -> TooLarge:
    return TooLarge(
        f"{what} passed {limit}={getattr(budget, limit):,} in round {t} of {rounds}; "
        "write a smaller `remember`, with only what the learner needs (a count, a multiset), "
        f"take fewer rounds or values, or raise {limit}"
    )
