"""Errata with their counterexamples worked out, as plain data and for the terminal."""

from dataclasses import dataclass
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from exact_scmi.claims import Erratum, Status, Verdict, shown


@dataclass(frozen=True)
class Worked:
    """An erratum, and what the printed claim and the corrected one come to on its instance."""

    erratum: Erratum
    counterexample: Verdict
    corrected: Verdict

    @staticmethod
    def of(erratum: Erratum) -> "Worked":
        return Worked(erratum, erratum.counterexample(), erratum.corrected())

    @property
    def confirmed(self) -> bool:
        return self.counterexample.status is Status.FAILS and bool(self.corrected)

    def facts(self) -> dict[str, Any]:
        texts = ("id", "statement", "printed", "correction", "instance")
        verdicts = ("counterexample", "corrected", "confirmed")
        return {name: getattr(self.erratum, name) for name in texts} | {
            name: getattr(self, name) for name in verdicts
        }


def erratum_view(worked: Worked) -> RenderableType:
    erratum = worked.erratum
    rows = {
        "Printed": Text(erratum.printed),
        "Instance": Text(erratum.instance),
        "Computed": _outcome(worked.counterexample),
        "Correction": Text(erratum.correction),
        "Computed ": _outcome(worked.corrected),
    }
    grid = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 2))
    for label, cell in rows.items():
        grid.add_row(label, cell)
    head = Text.assemble(
        (erratum.id, "bold"),
        f"  {erratum.statement}",
        ("  NOT CONFIRMED" * (not worked.confirmed), "bold red"),
    )
    return Group(head, Padding(grid, (0, 0, 1, 2), expand=False))


def _outcome(verdict: Verdict) -> Text:
    """What was compared, and under it both sides with the status."""
    lead = next((part for part in verdict.parts if part.status is verdict.status), verdict)
    claimed = " ".join((lead.text or verdict.text).split())
    status = (str(verdict.status), "green" if verdict else "yellow")
    reason = f" ({verdict.reason})" if verdict.reason else ""
    return Text.assemble(f"{claimed}\n".lstrip(), (_sides(verdict), "bold"), status, reason)


def _sides(verdict: Verdict) -> str:
    """The two sides; in decimals too, where a formula would leave the order to the reader."""
    if verdict.left is None or verdict.right is None:
        return ""
    both = verdict.left, verdict.right
    if all(side.is_rational or shown(side).endswith("…") for side in both):
        return f"{verdict.sides()}  "
    left, right = (side.approximate(4) for side in both)
    return f"{verdict.sides()}, or {left} {verdict.relation} {right}  "
