"""Which variables to adjust for: one question about a graph, and all its answers.

>>> import networkx as nx
>>> question = adjustment(nx.DiGraph([("z", "x"), ("z", "y"), ("x", "y")]), "x", "y")
>>> print(question.why(set()))
{} is not valid: it leaves the non-causal path x ← z → y open.
>>> list(question.minimal_sets())
[frozenset({'z'})]
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import networkx as nx

from exact_scmi.causal.costs import node_costs
from exact_scmi.causal.counting import MAX_STEPS, Budget, count_separators
from exact_scmi.causal.criterion import Criterion, Reason
from exact_scmi.causal.cuts import cheapest_separator, minimal_separators
from exact_scmi.causal.dag import Dag, Graph, Group, Node, Nodes, marked
from exact_scmi.causal.frontdoor import FrontDoor
from exact_scmi.causal.optimal import optimal_set
from exact_scmi.causal.separation import disjoint_groups
from exact_scmi.causal.separators import Separators
from exact_scmi.display import Displayed
from exact_scmi.errors import InvalidInput, NoSuchSet, brief


class Adjustment(Displayed):
    """The sets by which the effect of a treatment on an outcome can be adjusted.

    A set is valid if it meets the adjustment criterion, holds no latent node, holds all of
    `include` and none of `exclude`. The question keeps its own copy of the graph.
    """

    def __init__(
        self,
        graph: Graph,
        treatment: Group | None = None,
        outcome: Group | None = None,
        *,
        include: Group = (),
        exclude: Group = (),
    ) -> None:
        dag = Dag.of(graph)
        xs, ys, required = disjoint_groups(
            dag,
            treatment=_role(graph, dag, "treatment", "exposure", treatment),
            outcome=_role(graph, dag, "outcome", "outcome", outcome),
            include=include,
        )
        _, self._excluded = disjoint_groups(dag, include=required, exclude=exclude)
        self._dag = dag
        self._attributes = dict(graph.graph), {n: dict(d) for n, d in graph.nodes(data=True) if d}
        self._criterion = Criterion(dag, xs, ys)
        self._observed = dag.nodes - (xs | ys | dag.latent | self._excluded)
        allowed = self._observed - self._criterion.forbidden
        self._valid = Separators(self._criterion.backdoor, xs, ys, required, allowed)

    @property
    def graph(self) -> Graph:
        """A copy of the graph as it was when the question was put, less its edges' attributes."""
        of_graph, of_nodes = self._attributes
        graph: Graph = nx.DiGraph()
        graph.graph.update(of_graph)
        graph.add_nodes_from((node, of_nodes.get(node, {})) for node in self._dag.children)
        graph.add_edges_from((a, b) for a, heads in self._dag.children.items() for b in heads)
        return graph

    @property
    def treatment(self) -> Nodes:
        return self._criterion.xs

    @property
    def outcome(self) -> Nodes:
        return self._criterion.ys

    @property
    def include(self) -> Nodes:
        return self._valid.required

    @property
    def exclude(self) -> Nodes:
        return self._excluded

    def __repr__(self) -> str:
        name = self._criterion.name
        return (
            f"<Adjustment for the effect of {name(self.treatment)} on {name(self.outcome)}, "
            f"in a graph of {len(self._dag.nodes):,} nodes>"
        )

    def causal_nodes(self) -> Nodes:
        """The nodes on proper causal paths, less the treatment. Empty if there is no effect."""
        return self._criterion.causal

    def forbidden(self) -> Nodes:
        """The treatment, the causal nodes and their descendants."""
        return self._criterion.forbidden

    def is_valid(self, nodes: Group) -> bool:
        zs = self._dag.group(nodes)
        return self._valid.required <= zs <= self._valid.allowed and self._criterion.holds(zs)

    def is_backdoor(self, nodes: Group) -> bool:
        """Whether the set is valid and, as Pearl asks, holds no descendant of the treatment."""
        zs = self._dag.group(nodes)
        return zs.isdisjoint(self._criterion.affected) and self.is_valid(zs)

    def why(self, nodes: Group) -> Reason:
        """A sentence on why the set is valid or not, with the witness as `.node` or `.path`."""
        zs = self._dag.group(nodes)
        for node in self._dag.ordered(zs - self._valid.allowed):
            return self._criterion.refusal(zs, self._why_unusable(node), node=node)
        for node in self._dag.ordered(self._valid.required - zs):
            return self._criterion.refusal(zs, f"{node} must be included", node=node)
        return self._criterion.why(zs)

    def exists(self) -> bool:
        """Whether any set is valid, be it the empty one."""
        return self._valid.find() is not None

    def sets(self) -> Iterator[Nodes]:
        """Every valid set, lazily and with polynomial delay."""
        return iter(self._valid)

    def minimal_sets(self) -> Iterator[Nodes]:
        """Every valid set with no smaller valid set inside, lazily and with polynomial delay."""
        return minimal_separators(self._valid)

    def count(self, *, max_steps: int = MAX_STEPS) -> int:
        """The number of valid sets. Past the budget, `TooLarge` gives a lower bound."""
        return count_separators(self._valid, max_steps)

    def canonical(self) -> Nodes:
        """All the ancestors of treatment, outcome and `include` that may be adjusted for."""
        self._require_a_set()
        return self._valid.canonical()

    def cheapest(self, costs: Mapping[Any, Any] | None = None) -> Nodes:
        """A valid set of least total cost. A node that `costs` does not name costs 1."""
        prices = node_costs(self._dag, costs)
        self._require_a_set()
        return cheapest_separator(self._valid, prices)

    def o_set(self) -> Nodes:
        """The parents of the causal nodes, less the forbidden ones, if that is a valid set."""
        self._require_a_set()
        criterion = self._criterion
        if unaffected := self.outcome - criterion.affected:
            raise NoSuchSet(
                f"there is no O-set: no causal path leads from {criterion.name(self.treatment)} "
                f"to {criterion.name(unaffected)}, so the effect on it is 0"
            )
        reason = self.why(criterion.o_set())
        if not reason:
            raise NoSuchSet(f"there is no usable O-set, since {reason}".removesuffix("."))
        return criterion.o_set()

    def optimal(self, *, max_steps: int = MAX_STEPS) -> Nodes:
        """The valid set that the graph proves to have the least variance, whatever the tables.

        This is the O-set wherever there is one. Otherwise there may be none: `NoSuchSet`.
        """
        self._require_a_set()
        return optimal_set(self._criterion, self._valid, max_steps)

    def frontdoor_sets(
        self, *, minimal: bool = False, max_steps: int = MAX_STEPS
    ) -> Iterator[Nodes]:
        """Every front-door set of observed nodes outside `exclude`, lazily.

        All of them come with polynomial delay; the search for the minimal ones has a budget.
        """
        if minimal:
            budget = Budget(max_steps, "listing the minimal front-door sets")
            return self._frontdoor.minimal_sets(self._observed, budget)
        return self._frontdoor.sets(self._observed)

    def why_frontdoor(self, nodes: Group) -> Reason:
        """A sentence on why the set is a front-door set or not, with its witness."""
        ms = self._dag.group(nodes)
        for node in self._dag.ordered(ms - self._observed):
            sentence = f"{self._dag.show(ms)} is not a front-door set: {self._why_unusable(node)}."
            return Reason(False, sentence, node=node)
        return self._frontdoor.why(ms)

    @cached_property
    def _frontdoor(self) -> FrontDoor:
        return FrontDoor(self._dag, self.treatment, self.outcome)

    def _why_unusable(self, node: Node) -> str:
        if node in self._dag.latent:
            return f"{node} is latent"
        if node in self._excluded:
            return f"{node} is excluded"
        return self._criterion.why_forbidden(node)

    def _require_a_set(self) -> None:
        dag, valid = self._dag, self._valid
        for node in dag.ordered(valid.required - valid.allowed):
            raise NoSuchSet(
                f"no set is valid: {node} must be included, but {self._why_unusable(node)}"
            )
        best = valid.canonical()
        if path := self._criterion.open_path(best):
            blockers = dag.ordered(set(path[1:-1]).difference(dag.colliders(path)))
            causes = "".join(f"; {self._why_unusable(node)}" for node in blockers[:3])
            raise NoSuchSet(
                f"no set is valid: if any were, {dag.show(best)} would be, but it leaves the "
                f"non-causal path {dag.show_path(path)} open{causes}"
            )


def _role(graph: Graph, dag: Dag, role: str, mark: str, named: Group | None) -> Nodes:
    nodes = frozenset(marked(graph, mark)) if named is None else dag.group(named)
    if not nodes:
        hint = f", and the graph marks no node as {mark}" if named is None else ""
        raise InvalidInput(f"no {role} is named{hint}")
    for node in dag.ordered(nodes & dag.latent):
        raise InvalidInput(f"the {role} {brief(node)} is latent; it must be observed")
    return nodes


def adjustment(
    graph: Graph,
    treatment: Group | None = None,
    outcome: Group | None = None,
    *,
    include: Group = (),
    exclude: Group = (),
) -> Adjustment:
    """The question of what to adjust for, to find the effect of `treatment` on `outcome`.

    Each is a node or several; by default, those that the graph marks as `exposure` and `outcome`.
    Every set must hold the nodes of `include` and none of `exclude`.
    """
    return Adjustment(graph, treatment, outcome, include=include, exclude=exclude)
