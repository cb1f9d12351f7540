"""All that is reported of an adjustment question, as plain data: text, lists and `Number`s.

A set is the list of its nodes' names, in the order of the graph. Where one set is asked for, the
entry is `{"set": [...], "reason": None}` or, if there is none, `{"set": None, "reason": "..."}`.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

from exact_scmi.causal import Adjustment, Effect
from exact_scmi.causal.counting import MAX_STEPS, Uncounted
from exact_scmi.causal.dag import NOTHING, Dag, Node, Nodes, marked
from exact_scmi.causal.estimate import label
from exact_scmi.causal.ranking import Ranking, Row
from exact_scmi.causal.tables import show_event
from exact_scmi.errors import NoSuchSet, TooLarge

MAX_SETS = 20

Facts = dict[str, Any]


def gather(
    question: Adjustment,
    effect: Effect | None = None,
    *,
    tested: Nodes | None = None,
    costs: Mapping[Any, Any] | None = None,
    max_sets: int = MAX_SETS,
    max_steps: int = MAX_STEPS,
) -> Facts:
    """The facts. `tested` is a set to explain: by default, the one that the graph marks, if any."""
    graph = question.graph
    dag = Dag.of(graph)

    def names(nodes: Iterable[Node]) -> list[str]:
        return [str(node) for node in dag.ordered(nodes)]

    marks = frozenset(marked(graph, "adjusted"))
    explained = tested if tested is not None else marks or None
    asked: dict[str, Callable[[], Nodes]] = {
        "o_set": question.o_set,
        "optimal": lambda: question.optimal(max_steps=max_steps),
        "canonical": question.canonical,
        "cheapest": lambda: question.cheapest(costs),
    }
    answers = {key: _one_set(ask) for key, ask in asked.items()}
    minimal, all_minimal = _some(question.minimal_sets(), max_sets)
    # Without a causal path the empty set is a front door, which tells nobody anything.
    doors = question.frontdoor_sets(minimal=True, max_steps=max_steps)
    frontdoor, all_frontdoor = _some(doors if question.causal_nodes() else [], max_sets)
    facts: Facts = {
        "treatment": names(question.treatment),
        "outcome": names(question.outcome),
        "latent": names(dag.latent),
        "has_causal_path": bool(question.causal_nodes()),
        "forbidden": names(question.forbidden()),
        **_count(question, max_steps),
        "minimal_sets": list(map(names, minimal)),
        "minimal_sets_complete": all_minimal,
        "frontdoor_sets": list(map(names, frontdoor)),
        "frontdoor_sets_complete": all_frontdoor,
        "tested": None,
        "effect": None,
    }
    for key, (nodes, why_none) in answers.items():
        facts[key] = {"set": None if nodes is None else names(nodes), "reason": why_none}
    if explained is not None:
        reason = question.why(explained)
        facts["tested"] = {
            "set": names(explained),
            "marked": tested is None,
            "valid": reason.valid,
            "reason": str(reason),
            "node": None if reason.node is None else str(reason.node),
            "path": reason.path and list(map(str, reason.path)),
        }
    if effect is not None:
        valid, all_valid = _some(question.sets(), max_sets)
        singled_out = [nodes for nodes, _ in answers.values() if nodes is not None]
        sets = [*(valid if all_valid else singled_out + minimal), NOTHING]
        if explained and explained.isdisjoint(question.treatment | question.outcome):
            sets.append(explained)
        ranking = _rank(effect, dag, list(dict.fromkeys(sets)), frontdoor, costs)
        facts["effect"] = _effect(effect, ranking) | {"table_complete": all_valid}
    return facts


def _one_set(ask: Callable[[], Nodes]) -> tuple[Nodes | None, str | None]:
    try:
        return ask(), None
    except (NoSuchSet, TooLarge) as error:
        return None, str(error)


def _some(sets: Iterable[Nodes], most: int) -> tuple[list[Nodes], bool]:
    """The first few sets, smallest first, and whether they are all that there are."""
    found: list[Nodes] = []
    try:
        for nodes in islice(sets, most + 1):
            found.append(nodes)
        complete = len(found) <= most
    except TooLarge:
        complete = False
    return sorted(found[:most], key=len), complete


def _count(question: Adjustment, max_steps: int) -> Facts:
    try:
        return {"count": question.count(max_steps=max_steps), "count_complete": True}
    except Uncounted as error:
        return {"count": error.at_least, "count_complete": False}


def _rank(
    effect: Effect, dag: Dag, sets: list[Nodes], doors: list[Nodes], costs: Mapping[Any, Any] | None
) -> Ranking:
    """As `effect.table`, but a set that is too large costs only its own row."""
    rows: list[Row] = []
    undefined: dict[str, str] = {}
    for adjusted, mediators in [*(([zs], []) for zs in sets), *(([], [ms]) for ms in doors)]:
        try:
            one = effect.table(adjusted, costs, frontdoor=mediators)
        except TooLarge as error:
            method = "adjustment" if adjusted else "frontdoor"
            undefined[label(method, dag.ordered(*adjusted, *mediators))] = str(error)
        else:
            rows += one
            undefined |= one.undefined
    return Ranking.of(rows, undefined)


def _effect(effect: Effect, ranking: Ranking) -> Facts:
    columns = "method", "label", "status", "value", "bias", "variance", "cost", "weighted"
    return {
        "quantity": _quantity(effect),
        "arms": [show_event(effect.treatments, arm) for arm in effect.arms],
        "means": list(effect.means.values()),
        "truth": effect.truth,
        "table": [
            {"set": list(map(str, row.estimate.nodes))} | {c: getattr(row, c) for c in columns}
            for row in ranking
        ],
        "undefined": dict(ranking.undefined),
    }


def _quantity(effect: Effect) -> str:
    """What is averaged, in words."""
    scores, outcomes = effect.scores, ", ".join(map(str, effect.outcomes))
    counted = [cell for cell, score in scores.items() if score != 0]
    if len(counted) == 1 and scores[counted[0]] == 1:
        return f"the probability of {show_event(effect.outcomes, counted[0])}"
    if all(cell == (score,) for cell, score in scores.items()):
        return f"the mean of {outcomes}"
    listed = (f"{'/'.join(map(str, cell))} = {score}" for cell, score in scores.items())
    return f"the mean score of {outcomes} ({', '.join(listed)})"
