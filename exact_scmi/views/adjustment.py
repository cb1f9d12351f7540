"""The facts of an adjustment question, for a terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from exact_scmi.arithmetic import Number
from exact_scmi.causal.counting import show_count
from exact_scmi.claims import shown
from exact_scmi.views.adjustment_facts import Facts
from exact_scmi.views.terminal import table

_ONE_SET = {
    "o_set": "O-set",
    "optimal": "optimal set",
    "canonical": "canonical set",
    "cheapest": "cheapest set",
}


def adjustment_view(facts: Facts) -> Iterator[RenderableType]:
    treatment, outcome = (", ".join(facts[role]) for role in ("treatment", "outcome"))
    yield Text(f"The effect of {treatment} on {outcome}", style="bold")
    if not facts["has_causal_path"]:
        yield Text("No causal path leads from the treatment to the outcome, so the effect is 0.")
    if tested := facts["tested"]:
        source = "The set marked as adjusted: " * tested["marked"]
        yield Text(f"\n{source}{tested['reason']}", style="green" if tested["valid"] else "red")
    overview = table(("", ""), _overview(facts))
    overview.show_header = False
    yield from ("", overview)
    if facts["effect"]:
        yield from _effect(facts["effect"])


def _braced(names: list[str]) -> str:
    return "{" + ", ".join(names) + "}" if names else "{} (the empty set: adjust for nothing)"


def _listing(sets: list[list[str]], complete: bool) -> str:
    more = [] if complete else [f"… these are the first {len(sets)}; see --max-sets, --max-steps"]
    return "\n".join([*map(_braced, sets), *more])


def _overview(facts: Facts) -> Iterator[tuple[str, str]]:
    if facts["latent"]:
        yield "latent", _braced(facts["latent"])
    yield "forbidden", _braced(facts["forbidden"])
    if facts["count"]:
        count = show_count(facts["count"])
        yield "valid sets", count if facts["count_complete"] else f"at least {count}"
        yield "minimal sets", _listing(facts["minimal_sets"], facts["minimal_sets_complete"])
        for key, title in _ONE_SET.items():
            names = facts[key]["set"]
            yield title, facts[key]["reason"] if names is None else _braced(names)
    else:
        yield "valid sets", facts["canonical"]["reason"]
    doors, complete = facts["frontdoor_sets"], facts["frontdoor_sets_complete"]
    if doors or not complete:
        yield "front-door sets", _listing(doors, complete)
    elif not facts["count"] and facts["has_causal_path"]:
        yield "front-door sets", "none"


def _both(value: Number) -> str:
    """Exact where that is short, with a decimal to compare it by."""
    text = shown(value, 6)
    return f"{text} ≈ {value.approximate(4)}" if "/" in text and "…" not in text else text


def _effect(effect: Facts) -> Iterator[RenderableType]:
    yield Text(f"\nOn {effect['quantity']}", style="bold")
    for arm, mean in zip(effect["arms"], effect["means"], strict=True):
        yield Text(f"under do({arm}): {_both(mean)}")
    yield Text(f"true effect: {_both(effect['truth'])}\n")
    columns = {"value": "value", "bias": "bias", "variance": "variance"}
    if any(row["cost"] != 1 for row in effect["table"]):
        columns |= {"cost": "cost", "weighted": "variance × cost"}
    rows = [
        (row["label"], row["status"], *(_both(row[key]) for key in columns))
        for row in effect["table"]
    ]
    if rows:
        yield table(("set", "", *columns.values()), rows)
    for label, cause in effect["undefined"].items():
        yield Text(f"{label} is not ranked: {cause}")
    if not effect["table_complete"]:
        yield Text("Of the valid sets, only those named above are ranked; see --max-sets.")
