"""The sets Z that d-separate two groups of nodes, with required ⊆ Z ⊆ allowed.

One fact carries everything: if any such Z separates xs from ys, then so does the set of all allowed
ancestors of xs, ys and the required nodes. One pass therefore tells whether a partial choice can be
completed, and a search that asks this at each step never enters a dead end (van der Zander,
Liśkiewicz and Textor, "Separators and Adjustment Sets in Causal Graphs").
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from exact_scmi.causal.dag import Dag, Nodes, Path
from exact_scmi.causal.walks import separated

# Given the required and the allowed nodes, a set of some family that lies between them, or None.
Finder = Callable[[Nodes, Nodes], Nodes | None]


@dataclass(frozen=True)
class Separators:
    dag: Dag
    xs: Nodes
    ys: Nodes
    required: Nodes
    allowed: Nodes

    def between(self, required: Nodes, allowed: Nodes) -> "Separators":
        return replace(self, required=required, allowed=allowed)

    def relevant(self) -> Nodes:
        """The nodes among which every minimal separator lies."""
        return self.dag.ancestors(self.xs | self.ys | self.required)

    def canonical(self) -> Nodes:
        """The set that separates if any does."""
        return self.relevant() & self.allowed

    def find(self) -> Nodes | None:
        if not self.required <= self.allowed:
            return None
        candidate = self.canonical()
        return candidate if separated(self.dag, self.xs, self.ys, candidate) else None

    def __iter__(self) -> Iterator[Nodes]:
        return every_set(
            lambda required, allowed: self.between(required, allowed & self.allowed).find(),
            self.required,
            self.dag.ordered(self.allowed - self.required),
        )


def every_set(find: Finder, required: Nodes, optional: Path) -> Iterator[Nodes]:
    """Each set of a family once, with at most len(optional) calls of `find` between two."""
    first = find(required, required.union(optional))
    if first is None:
        return
    yield first
    # (Z, i) stands for the sets that agree with Z before optional[i], and differ from it there.
    # The i on the stack increase, which bounds the number of failures in a row.
    stack = [(first, place) for place in range(len(optional))]
    while stack:
        known, place = stack.pop()
        chosen = required | (known.intersection(optional[: place + 1]) ^ {optional[place]})
        found = find(chosen, chosen.union(optional[place + 1 :]))
        if found is not None:
            yield found
            stack += [(found, later) for later in range(place + 1, len(optional))]
