"""The adjustment set of least asymptotic variance, where the graph alone can name one.

A valid set G is at least as good as a valid set Z, whatever the tables, if

    (1) Y ⊥ Z∖G | G, X    and    (2) X ⊥ G∖Z | Z

(Rotnitzky and Smucler, "Efficient Adjustment Sets for Population Average Causal Treatment Effect
Estimation in Graphical Models"). With every node observed, the O-set meets both against every Z.
With latent nodes no set need be best (Smucler, Sapienza and Rotnitzky, "Efficient Adjustment Sets
in Causal Graphical Models with Hidden Variables"), so a set is called optimal here only once (1)
and (2) are proved against every valid Z.

Only one set need be tried. (1) holds for every Z just if G contains the Markov boundary of Y, given
X, among the nodes that occur in some valid set; and (2) only gets harder as G grows.
"""

from exact_scmi.causal.counting import Budget, boxes, independent_parts
from exact_scmi.causal.criterion import Criterion
from exact_scmi.causal.dag import Node, Nodes
from exact_scmi.causal.separators import Separators
from exact_scmi.causal.walks import reached, shortest_open_path
from exact_scmi.errors import NoSuchSet


def optimal_set(criterion: Criterion, valid: Separators, max_steps: int) -> Nodes:
    """The set that is at least as good as each of the `valid` sets, of which there must be one."""
    dag = criterion.dag
    budget = Budget(max_steps, "deciding whether a set is optimal")
    # A node with a directed path to Y that no set can block meets (2) by itself: an open path from
    # X to it would go on to Y, and Z would not be valid.
    unblockable = dag.ancestors(criterion.ys, avoiding=valid.allowed | criterion.xs)
    safe = valid.required.union(*(dag.parents[node] for node in unblockable))
    best = _boundary(criterion, valid, safe, budget)
    if not criterion.holds(best):
        raise _no_optimal_set(
            f"the best predictors of the outcome, {dag.show(best)}, are not valid"
        )
    for node in dag.ordered(best - safe):
        if _may_inform_treatment(node, valid, budget):
            raise _no_optimal_set(
                f"{dag.show(best)} predicts the outcome best, but adding {node} to a valid set can "
                "also help to predict the treatment, which raises the variance"
            )
    return best


def _boundary(criterion: Criterion, valid: Separators, safe: Nodes, budget: Budget) -> Nodes:
    """The required nodes, and the Markov boundary of Y among the nodes of valid sets."""
    usable = valid.allowed
    while True:
        boundary = reached(criterion.dag, criterion.ys, usable | criterion.xs) & usable
        useless = set()
        for node in boundary - safe:  # A safe node is an ancestor of Y, so in the canonical set.
            budget.spend(criterion.dag.size)
            if valid.between(valid.required | {node}, usable).find() is None:
                useless.add(node)
        if not useless:
            return boundary | valid.required
        usable -= useless


def _may_inform_treatment(node: Node, valid: Separators, budget: Budget) -> bool:
    """Whether some valid set without the node leaves it d-connected to X."""
    others = valid.between(valid.required, valid.allowed - {node})
    budget.spend(valid.dag.size)
    part = next(part for part in independent_parts(others) if node in part.dag.nodes)
    return bool(part.xs) and any(
        shortest_open_path(part.dag, part.xs, frozenset([node]), box.required, box.allowed)
        for box in boxes(part, budget)
    )


def _no_optimal_set(cause: str) -> NoSuchSet:
    return NoSuchSet(
        f"the graph does not show any set to be optimal: {cause}. Where some nodes cannot be "
        "adjusted for, an optimal set need not exist; given the tables, Effect.table() ranks them"
    )
