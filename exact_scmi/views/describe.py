"""The tables of each kind of result, written once for the terminal, notebooks, LaTeX and pages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from types import MappingProxyType
from typing import Any

from exact_scmi.arithmetic import Number, number
from exact_scmi.causal import Adjustment, Effect, Estimate, Network
from exact_scmi.causal.ranking import Ranking
from exact_scmi.causal.tables import show_event
from exact_scmi.claims import Report, Verdict
from exact_scmi.claims.search import Found
from exact_scmi.complexity import FunctionClass
from exact_scmi.probability import Distribution, Joint
from exact_scmi.probability.explanation import Explanation
from exact_scmi.selection import Selection, StoppingLaw
from exact_scmi.sequential import Round
from exact_scmi.sequential.active import ActiveRound
from exact_scmi.sequential.bandit import BanditRound
from exact_scmi.sequential.batch import BatchSample
from exact_scmi.sequential.local import LEVELS
from exact_scmi.views import proofs
from exact_scmi.views.adjustment import adjustment_blocks, ranked_rows, ranking_blocks
from exact_scmi.views.adjustment_facts import gather
from exact_scmi.views.blocks import (
    MAX_ROWS,
    Block,
    Cell,
    Mark,
    Paragraph,
    Table,
    assignments,
    both,
    exact,
    first_rows,
    name,
    rounded,
    short,
)

MOST_COLUMNS = 24
MOST_OF_A_LAW = 8
_QUICK_STEPS = 20_000  # Showing a question should not set off a long search.


def describe(value: Any, max_rows: int = MAX_ROWS) -> list[Block]:
    """The blocks that show a value; none if it is of a kind that has no table."""
    rows: Iterator[Sequence[Cell]]
    match value:
        case Report():
            return proofs.in_full(value)
        case Verdict():
            return [replace(proofs.proof(value), open=True)]
        case Number():
            return [values_table({"value": value})]
        case Joint():
            rows = ((*map(name, outcome), short(p, 10)) for outcome, p in value.items())
            return [
                first_rows((*map(name, value.names), "probability"), rows, len(value), max_rows)
            ]
        case Distribution():
            rows = ((name(outcome), short(p, 10)) for outcome, p in value.items())
            return [first_rows(("value", "probability"), rows, len(value), max_rows)]
        case Explanation():
            return list(_explanation(value, max_rows))
        case Round() | ActiveRound() | BanditRound() | BatchSample():
            return [_part(value)]
        case Found():
            return list(_found(value))
        case Network():
            return [_network(value, max_rows)]
        case Adjustment():
            return list(adjustment_blocks(gather(value, max_steps=_QUICK_STEPS), advice=""))
        case Effect():
            means = {
                f"do({show_event(value.treatments, a)})": m
                for a, m in zip(value.arms, value.means.values(), strict=True)
            }
            return [values_table(means | {"true effect": value.truth})]
        case FunctionClass():
            return [_functions(value, max_rows)]
        case Estimate():
            numbers = {key: getattr(value, key) for key in ("value", "truth", "bias", "variance")}
            reason = Mark(str(value.reason), "good" if value.valid else "bad")
            return [values_table(numbers, value.label), Paragraph(reason)]
        case Ranking():
            return list(ranking_blocks(ranked_rows(value), value.undefined, max_rows))
        case Selection():
            return list(_selection(value, max_rows))
        case StoppingLaw():
            numbers = {key: getattr(value, key) for key in ("error", "unstopped", "mean")}
            rows = ((str(t), both(p)) for t, p in value.time.items())
            times = first_rows(("stops in round", "probability"), rows, len(value.time), max_rows)
            return [values_table(numbers, f"to round {value.horizon}"), times]
        case dict() | MappingProxyType() if value and all(
            isinstance(row, Mapping) for row in value.values()
        ):
            return [grid(value, max_rows)]
        case dict() | MappingProxyType():
            return [values_table(value)] if value else []
    if hasattr(value, "headline"):
        parts = value.breakdown()
        return [values_table(value.headline()), *([grid(parts, max_rows)] if parts else [])]
    return []


def values_table(values: Mapping[Any, Any], corner: str = "") -> Table:
    numbers = ((name(key), number(value)) for key, value in values.items())
    rows = [(key, exact(v), "" if v.symbols else rounded(v, 12)) for key, v in numbers]
    return Table((corner, "exact", "decimal"), rows)


def grid(rows: Mapping[Any, Mapping[Any, Any]], most: int = MAX_ROWS) -> Table:
    """Numbers by row and by column; of a long run, the first rows and the last."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))

    def cells(key: Any) -> tuple[Cell, ...]:
        row = rows[key]
        return name(key), *(short(number(row[c])) if c in row else "" for c in columns)

    headings, keys = ("", *map(name, columns)), list(rows)
    if len(keys) <= most:
        return Table(headings, list(map(cells, keys)))
    first, last = keys[: most - most // 2], keys[len(keys) - most // 2 :]
    kept = [*map(cells, first), ("…", *[""] * len(columns)), *map(cells, last)]
    return Table(headings, kept, f"{most:,} of {len(keys):,} rows.")


def _law(law: Distribution) -> str:
    listed = [f"{name(value)}: {short(p)}" for value, p in islice(law.items(), MOST_OF_A_LAW)]
    return "{" + ", ".join(listed) + f", … of {len(law):,}" * (len(law) > len(listed)) + "}"


def _explanation(whole: Explanation, most: int) -> Iterator[Block]:
    """The laws have a column each where they are few, as those for the selector's two values."""
    labels = list(dict.fromkeys(label for row in whole.rows for label in row.laws))
    apart = len(labels) <= 3

    def laws(found: Mapping[str, Distribution]) -> list[str]:
        if apart:
            return [_law(found[label]) if label in found else "" for label in labels]
        lines = [f"{label}: {_law(law)}" for label, law in islice(found.items(), MOST_OF_A_LAW)]
        return ["\n".join(lines) + f"\n… of {len(found):,}" * (len(found) > len(lines))]

    heads = [f"law: {label}" for label in labels] if apart else ["laws"]
    rows: Iterator[Sequence[Cell]] = (
        (
            assignments(row.given) or "no condition",
            short(row.probability),
            *laws(row.laws),
            short(row.information),
            short(row.term, 10),
        )
        for row in whole.rows
    )
    headings = ("given", "probability", *heads, "information", "term")
    table = first_rows(headings, rows, len(whole.rows), most)
    total: Sequence[Cell] = (whole.title, *[""] * (len(headings) - 2), short(whole.total, 10))
    yield replace(table, rows=[*table.rows, total])


def _functions(functions: FunctionClass, most: int) -> Table:
    points = functions.points[:MOST_COLUMNS]
    rows = ((f"f{k}", *map(str, row[:MOST_COLUMNS])) for k, row in enumerate(functions.rows, 1))
    table = first_rows(("", *map(name, points)), rows, len(functions), most)
    if len(points) == len(functions.points):
        return table
    cut = f"The first {len(points)} of {len(functions.points):,} points."
    return replace(table, note=f"{table.note} {cut}".strip())


def _part(part: Round | ActiveRound | BanditRound | BatchSample) -> Table:
    """One round, or one sample of a batch."""
    values = {"train": part.train, "holdout": part.holdout, "gap": part.gap}
    if isinstance(part, BatchSample):
        return values_table(values | {"cmi loss": part.cmi()}, f"sample {part.i}")
    levels = LEVELS if isinstance(part, Round) else ("loss", "state")
    values |= {f"scmi {level}": part.scmi(level) for level in levels}
    return values_table(values, f"round {part.t}")


def _network(network: Network, most: int) -> Table:
    tables = network.tables
    rows = (
        (name(node), assignments(dict(zip(table.parents, states, strict=True))), _law(law))
        for node, table in tables.items()
        for states, law in table.rows.items()
    )
    count = sum(len(table.rows) for table in tables.values())
    return first_rows(("node", "given", "law"), rows, count, most)


def _found(found: Found) -> Iterator[Block]:
    yield Paragraph(Mark(found.headline(), proofs.TONES[found.status]))
    yield Paragraph(found.coverage())
    for title, example in found.examples().items():
        yield Paragraph(f"{title}: {example.python}")
        yield proofs.proof(example.verdict, found.claim.latex)


def _selection(run: Selection, most: int) -> Iterator[Block]:
    last = {pull.arm: pull for pull in run.trace}
    rows = (
        (
            pull.label,
            f"{pull.samples:,}",
            rounded(pull.estimate, 6),
            rounded(pull.radius, 6),
            "unknown" if pull.truth is None else both(pull.truth),
        )
        for pull in last.values()
    )
    yield first_rows(("arm", "samples", "estimate", "radius", "true value"), rows, len(last), most)
    yield Paragraph(repr(run).partition("\n")[0])
