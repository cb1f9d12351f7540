"""Results and reports as Rich tables. Every cell is a `Text`, so no user's text is markup."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from exact_scmi.arithmetic import Number
from exact_scmi.claims import Claim, Remark, Report, Status, Verdict, shown
from exact_scmi.errors import brief
from exact_scmi.views.data import subject

MOST_ROWS = 40
LONGEST_EXACT = 60

_STYLES = {
    Status.HOLDS: "green",
    Status.AGREES: "cyan",
    Status.FAILS: "bold red",
    Status.UNDECIDED: "bold yellow",
    Status.NOT_APPLICABLE: "dim",
}


def table(headings: Iterable[str], rows: Iterable[Iterable[object]], title: str = "") -> Table:
    """A plain table whose cells fold rather than lose digits."""
    made = Table(
        *(Column(Text(heading), overflow="fold") for heading in headings),
        title=Text(title, style="bold") if title else None,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for row in rows:
        made.add_row(*(cell if isinstance(cell, Text) else Text(str(cell)) for cell in row))
    return made


def exact_text(value: Number) -> str:
    """The exact form if it suits a cell, else where to find it."""
    if value.is_enclosure:
        return "(an enclosure)"
    text = str(value)
    return text if len(text) <= LONGEST_EXACT and "…" not in text else "(long; see --json)"


def values_table(values: Mapping[str, Number]) -> Table:
    rows = ((name, exact_text(value), value.approximate(12)) for name, value in values.items())
    return table(("", "exact", "decimal"), rows)


def breakdown_table(rows: Mapping[str, Mapping[str, Number]]) -> Table:
    """One row per round; of a long run, the first and the last ones."""
    labels = list(rows)
    if len(labels) > MOST_ROWS:
        labels[MOST_ROWS // 2 : -MOST_ROWS // 2] = ["…"]
    cells = ((label, *(shown(v, 6) for v in rows.get(label, {}).values())) for label in labels)
    return table(("", *next(iter(rows.values()))), cells)


def status_text(verdict: Verdict) -> Text:
    marks = ", vacuous" * verdict.vacuous + ", erratum" * bool(verdict.erratum)
    known = verdict.erratum and verdict.status is Status.FAILS
    return Text(f"{verdict.status}{marks}", style="yellow" if known else _STYLES[verdict.status])


def report_view(report: Report, steps: bool = False) -> RenderableType:
    """Each statement's sides and verdict; with `steps`, its hypotheses and proof as well."""
    if steps:
        return Group(*map(_proof, report), _closing(report))
    applicable = [v for v in report if v.status is not Status.NOT_APPLICABLE]
    rows = [_row(v) for verdict in applicable for v in _conclusions(verdict)]
    notes = [
        (verdict.id, note)
        for verdict in applicable
        if (note := "; ".join(filter(None, _notes(verdict))))
    ]
    skipped: dict[str, list[str]] = {}
    for verdict in report:
        if verdict.status is Status.NOT_APPLICABLE:
            skipped.setdefault(verdict.reason, []).append(verdict.id)
    sections: list[tuple[tuple[str, ...], list[Any]]] = [
        (("statement", "left", "", "right", "verdict"), rows),
        (("statement", "note"), notes),
        (("not applicable", "reason"), [("\n".join(ids), why) for why, ids in skipped.items()]),
    ]
    tables = (
        Padding(table(*section), (0, 0, 1, 0), expand=False) for section in sections if section[1]
    )
    return Group(*tables, _closing(report))


def _closing(report: Report) -> Text:
    return Text(f"{'ok' if report.ok else 'NOT ok'} ({report.summary()})", style="bold")


def _conclusions(verdict: Verdict) -> list[Verdict]:
    """The statement, and under it its named parts, where it has several."""
    parts = [p for p in verdict.parts if p.id and p.status is not Status.NOT_APPLICABLE]
    if len(parts) < 2:
        return [verdict]
    head = replace(verdict, left=None, right=None, relation="", vacuous=False)
    return [head, *(replace(part, id=f"  {part.id}") for part in parts)]


def _row(verdict: Verdict) -> tuple[object, ...]:
    left, right = ("" if side is None else shown(side, 6) for side in (verdict.left, verdict.right))
    return verdict.id, left, verdict.relation, right, status_text(verdict)


def _notes(verdict: Verdict) -> Iterator[str]:
    yield _assignments(verdict.parameters)
    yield "" if verdict else verdict.reason
    yield verdict.erratum or ""


def _assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name} = {shown(value, 6) if isinstance(value, Number) else brief(value)}"
        for name, value in values.items()
    )


def _proof(verdict: Verdict) -> RenderableType:
    lines = [
        Text.assemble(
            (f"{verdict.id}  {verdict.title}".strip(), "bold"), ": ", status_text(verdict)
        )
    ]
    lines += [Text(" ".join(verdict.text.split()))] * bool(verdict.text)
    for h in verdict.hypotheses:
        state = {True: "met", False: "not met", None: "undecided"}[h.met]
        lines.append(Text(f"  {state}: {h.name}. {h.text}", style="dim" if h.met else ""))
    notes = [
        _assignments({**verdict.parameters, **verdict.values}),
        verdict.reason,
        verdict.erratum,
    ]
    lines += [Text(f"  {note}") for note in notes if note]
    if verdict.status is Status.NOT_APPLICABLE:
        return Group(*lines, Text())
    rows = list(_proof_rows(replace(verdict, text="the statement", reason="", values={}), 0))
    return Group(*lines, table(("", "left", "", "right", "slack", "verdict"), rows), Text())


def _proof_rows(verdict: Verdict, depth: int) -> Iterator[tuple[object, ...]]:
    if not verdict.parts:
        where = "; ".join(filter(None, (verdict.reason, _assignments(verdict.values))))
        label = "· " * depth + (verdict.text or verdict.id) + (f" ({where})" if where else "")
        slack = "" if verdict.slack is None else shown(verdict.slack, 4)
        _, left, relation, right, status = _row(verdict)
        yield label, left, relation, right, slack, status
    for part in verdict.parts:
        yield from _proof_rows(part, depth)
    for step in verdict.steps:
        yield from _proof_rows(step, depth + 1)


def catalogue_table(entries: Iterable[Claim | Remark]) -> Table:
    def row(entry: Claim | Remark) -> tuple[str, str, str]:
        if isinstance(entry, Remark):
            return entry.id, "not checked", f"{entry.title}. {entry.text}"
        return entry.id, subject(entry), entry.title + " (erratum)" * bool(entry.erratum)

    return table(("id", "about", "statement"), map(row, entries))


def statement_text(entry: Claim | Remark) -> Text:
    """All that the catalogue says of one statement."""
    lines = [entry.text]
    if isinstance(entry, Claim):
        lines += [f"Assumes {name}: {text}" for name, text in entry.hypotheses.items()]
        facts = {
            "About": subject(entry),
            "Keywords": ", ".join(entry.needs),
            "Free parameters": ", ".join(entry.choose),
            "Other ids and parts": ", ".join(entry.ids[1:]),
            "Erratum": entry.erratum,
        }
        lines += [f"{label}: {value}" for label, value in facts.items() if value]
    return Text.assemble((f"{entry.id}  {entry.title}", "bold"), "\n", "\n".join(lines), "\n")
