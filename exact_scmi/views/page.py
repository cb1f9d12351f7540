"""One HTML page that needs nothing else: no script, no font and no network."""

from collections.abc import Callable, Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exact_scmi.causal import Adjustment, Effect
from exact_scmi.causal.dag import marked
from exact_scmi.causal.ranking import Ranking
from exact_scmi.complexity import FunctionClass
from exact_scmi.errors import Error, InvalidInput, brief
from exact_scmi.formats.files import FilePath, write_text
from exact_scmi.selection import Selection
from exact_scmi.sequential import RESULTS, SETTINGS
from exact_scmi.views.adjustment import ranked_rows, usual_ranking
from exact_scmi.views.blocks import Block, Paragraph
from exact_scmi.views.describe import describe
from exact_scmi.views.drawing.drawing import Drawing, picture
from exact_scmi.views.drawing.estimators import race_drawing, variance_drawing
from exact_scmi.views.drawing.graph import graph_drawing
from exact_scmi.views.drawing.selector import selector_drawing
from exact_scmi.views.drawing.shattered import shattered_drawing
from exact_scmi.views.markup import render


def write_page(contents: Any, path: FilePath, *, title: str = "Exact results") -> None:
    """Writes a result, or a list of results, figures and paragraphs of text, as one HTML page.

    Each result brings its tables and its own figure, and each statement of a report opens into its
    hypotheses and proof. A failure leaves an existing file as it was.
    """
    items = contents if isinstance(contents, list | tuple) else [contents]
    if not items:
        raise InvalidInput("there is nothing to put on the page")
    blocks = [block for item in items for block in _blocks(item)]
    write_text(path, render("page.html", title=title, blocks=blocks).lstrip() + "\n")


def pictured(draw: Callable[[], Drawing]) -> Block:
    """The figure or, so that the rest of the page is not lost, the reason why there is none."""
    try:
        return draw().picture()
    except Error as error:
        return Paragraph(f"A figure is left out: {error}.")


def pictures(value: Any) -> Iterator[Block]:
    """The figures that need nothing but the value."""
    match value:
        case _ if isinstance(value, SETTINGS):
            yield pictured(lambda: selector_drawing(value))
        case _ if isinstance(value, RESULTS):
            yield from pictures(value.instance)
        case FunctionClass() if value.is_binary:
            yield pictured(lambda: shattered_drawing(value, value.shattered_tree()))
        case Adjustment():
            adjusted = frozenset(marked(value.graph, "adjusted"))
            yield pictured(lambda: graph_drawing(value.graph, value, adjusted))
        case Effect():
            yield from pictures(value.question)
            yield pictured(lambda: variance_drawing(ranked_rows(usual_ranking(value))))
        case Ranking():
            yield pictured(lambda: variance_drawing(ranked_rows(value)))
        case Selection():
            yield pictured(lambda: race_drawing(value))


def _blocks(item: Any) -> list[Block]:
    if isinstance(item, Block):
        return [item]
    if isinstance(item, str):
        return [Paragraph(item)]
    if isinstance(item, Axes | Figure):
        return [picture(item)]
    blocks = [*describe(item), *pictures(item)]
    if not blocks:
        raise InvalidInput(
            f"a page cannot show {brief(item)}; give results, reports, figures or text"
        )
    return blocks
