"""The facts of an adjustment question, and a ranking of estimators, as blocks."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from exact_scmi.causal import Effect
from exact_scmi.causal.counting import show_count
from exact_scmi.causal.ranking import Ranking
from exact_scmi.views.adjustment_facts import Facts
from exact_scmi.views.blocks import Block, Heading, Mark, Paragraph, Table, both, first_rows

_MOST_DOORS = 4
_ONE_SET = {
    "o_set": "O-set",
    "optimal": "optimal set",
    "canonical": "canonical set",
    "cheapest": "cheapest set",
}


def adjustment_blocks(
    facts: Facts, advice: str = "; see --max-sets, --max-steps"
) -> Iterator[Block]:
    """`advice` follows a list that is cut short."""
    treatment, outcome = (", ".join(facts[role]) for role in ("treatment", "outcome"))
    yield Heading(f"The effect of {treatment} on {outcome}")
    if not facts["has_causal_path"]:
        yield Paragraph(
            "No causal path leads from the treatment to the outcome, so the effect is 0."
        )
    if tested := facts["tested"]:
        source = "The set marked as adjusted: " * tested["marked"]
        yield Paragraph(Mark(f"{source}{tested['reason']}", "good" if tested["valid"] else "bad"))
    yield Table(("", ""), list(_overview(facts, advice)))
    if facts["effect"]:
        yield from _effect(facts["effect"])


def usual_ranking(effect: Effect) -> Ranking:
    """Every valid set, and a few minimal front doors."""
    question = effect.question
    doors = question.frontdoor_sets(minimal=True) if question.causal_nodes() else ()
    return effect.table(frontdoor=list(islice(doors, _MOST_DOORS)))


def ranked_rows(ranking: Ranking) -> list[Mapping[str, Any]]:
    """The rows as the facts have them."""
    return [{**vars(row), "status": row.status} for row in ranking]


def ranking_blocks(
    rows: Sequence[Mapping[str, Any]], undefined: Mapping[str, str], most: int
) -> Iterator[Block]:
    """Costs have columns only where there are any."""
    columns = {"value": "value", "bias": "bias", "variance": "variance"}
    if any(row["cost"] != 1 for row in rows):
        columns |= {"cost": "cost", "weighted": "variance × cost"}
    if rows:
        cells = ((r["label"], r["status"], *(both(r[key]) for key in columns)) for r in rows)
        yield first_rows(("set", "", *columns.values()), cells, len(rows), most)
    for label, cause in undefined.items():
        yield Paragraph(f"{label} is not ranked: {cause}")


def _braced(names: list[str]) -> str:
    return "{" + ", ".join(names) + "}" if names else "{} (the empty set: adjust for nothing)"


def _listing(sets: list[list[str]], complete: bool, advice: str) -> str:
    more = [] if complete else [f"… these are the first {len(sets)}{advice}"]
    return "\n".join([*map(_braced, sets), *more])


def _overview(facts: Facts, advice: str) -> Iterator[tuple[str, str]]:
    if facts["latent"]:
        yield "latent", _braced(facts["latent"])
    yield "forbidden", _braced(facts["forbidden"])
    if facts["count"]:
        count = show_count(facts["count"])
        yield "valid sets", count if facts["count_complete"] else f"at least {count}"
        yield (
            "minimal sets",
            _listing(facts["minimal_sets"], facts["minimal_sets_complete"], advice),
        )
        for key, title in _ONE_SET.items():
            names = facts[key]["set"]
            yield title, facts[key]["reason"] if names is None else _braced(names)
    else:
        yield "valid sets", facts["canonical"]["reason"]
    doors, complete = facts["frontdoor_sets"], facts["frontdoor_sets_complete"]
    if doors or not complete:
        yield "front-door sets", _listing(doors, complete, advice)
    elif not facts["count"] and facts["has_causal_path"]:
        yield "front-door sets", "none"


def _effect(effect: Facts) -> Iterator[Block]:
    yield Heading(f"On {effect['quantity']}")
    for arm, mean in zip(effect["arms"], effect["means"], strict=True):
        yield Paragraph(f"under do({arm}): {both(mean)}")
    yield Paragraph(f"true effect: {both(effect['truth'])}")
    yield from ranking_blocks(effect["table"], effect["undefined"], len(effect["table"]))
    if not effect["table_complete"]:
        yield Paragraph("Of the valid sets, only those named above are ranked; see --max-sets.")
