"""Blocks and the catalogue for a terminal. Every cell is a `Text`, so no user's text is markup."""

from collections.abc import Iterable, Iterator

import rich.table
from rich import box
from rich.console import RenderableType
from rich.text import Text

from exact_scmi.arithmetic import Number
from exact_scmi.claims import Claim, Remark
from exact_scmi.views.blocks import (
    Block,
    Fold,
    Heading,
    Mark,
    Paragraph,
    Table,
    Tone,
    exact,
    printable,
)
from exact_scmi.views.data import subject

_STYLES: dict[Tone, str] = {
    "good": "green",
    "evidence": "cyan",
    "known": "yellow",
    "doubt": "bold yellow",
    "bad": "bold red",
    "quiet": "dim",
}


def rendered(blocks: Iterable[Block]) -> Iterator[RenderableType]:
    """The blocks, apart unless they are paragraphs. Folds are open, and pictures are left out."""
    previous = None
    for block in blocks:
        if not (items := _items(block)):
            continue
        if previous and not (isinstance(block, Paragraph) and isinstance(previous, Paragraph)):
            yield ""
        yield from items
        previous = block


def _items(block: Block) -> list[RenderableType]:
    match block:
        case Heading():
            return [Text(printable(block.text), style="bold")]
        case Paragraph():
            return [_text(block.text)]
        case Table():
            return [table(block.headings, block.rows), *[_text(block.note)] * bool(block.note)]
        case Fold():
            title = printable(f"{block.id}  {block.title}".strip())
            head = Text.assemble((title, "bold"), ": ", _text(block.status))
            return [head, *(item for inner in block.blocks for item in _items(inner))]
    return []


def _text(cell: object) -> Text:
    if isinstance(cell, Text):
        return cell
    return Text(printable(str(cell)), style=_STYLES[cell.tone] if isinstance(cell, Mark) else "")


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> rich.table.Table:
    """A plain table whose cells fold rather than lose digits."""
    heads = list(headings)
    made = rich.table.Table(
        *(rich.table.Column(_text(heading), overflow="fold") for heading in heads),
        box=box.SIMPLE_HEAD,
        show_header=any(heads),
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for row in rows:
        made.add_row(*map(_text, row))
    return made


def exact_text(value: Number) -> str:
    return str(exact(value))


def catalogue_table(entries: Iterable[Claim | Remark]) -> rich.table.Table:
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
