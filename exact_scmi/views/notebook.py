"""A result in a notebook's output cell."""

from exact_scmi.views.describe import describe
from exact_scmi.views.markup import render


def html(value: object) -> str | None:
    """The value's tables; None if it has none, and the notebook then shows its `repr`."""
    blocks = describe(value)
    return render("cell.html", blocks=blocks) if blocks else None
