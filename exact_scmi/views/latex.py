"""Tables as LaTeX, to paste into a paper. They need the package booktabs, and long ones longtable.

>>> from exact_scmi.arithmetic import log
>>> print(latex_table({"a_b$%": log(2) / 3}))
% \\usepackage{booktabs}
\\begin{tabular}{lll}
\\toprule
 & exact & decimal \\\\
\\midrule
a\\_b\\$\\% & $\\frac{1}{3} \\, \\log\\left(2\\right)$ & $0.231049060187$ \\\\
\\bottomrule
\\end{tabular}
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from exact_scmi.claims import Report
from exact_scmi.errors import InvalidInput, brief, whole_number
from exact_scmi.views import proofs
from exact_scmi.views.blocks import Block, Cell, Fold, Nested, Table, Value, printable, rounded
from exact_scmi.views.describe import describe

MAX_ROWS = 200
_ROWS_OF_A_PAGE = 36
_CHARACTERS_OF_A_LINE = 70
_LONGEST_UNWRAPPED = 26

# Where the library has no rule, or one that needs another package or font encoding.
_MATH = {
    **{c: f"^{{{plain}}}" for c, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵗ", "0123456789+-nt", strict=True)},
    **{c: f"_{{{plain}}}" for c, plain in zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙₜₓ", "0123456789+-ntx", strict=True)},
    "|": "|",
    "‖": r"\|",
    "√": r"\surd",
    "∖": r"\setminus",
    "⊥": r"\perp",
    "·": r"\cdot",
    "←": r"\leftarrow",
    "→": r"\rightarrow",
    "−": "-",
    "′": "'",
    "ℓ": r"\ell",
}
_SYMBOLS = {ord(c): rf"\ensuremath{{{code}}}" for c, code in _MATH.items()} | {
    ord('"'): r"\texttt{\char34}",
    ord("["): "{[}",  # After \\, a bare [ or * would be read as its argument.
    ord("*"): "{*}",
}
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[UnicodeToLatexConversionRule(RULE_DICT, _SYMBOLS), "defaults"],
    unknown_char_warning=False,
)


def latex_table(
    value: Any,
    *,
    caption: str = "",
    label: str = "",
    digits: int | None = None,
    max_rows: int = MAX_ROWS,
) -> str:
    """The tables of a result, report, verdict or `Joint`, or a dict of numbers or of such dicts.

    With a `caption`, which is plain text, the first table is numbered and can have a `label`.
    With `digits`, every number is a decimal. A table past `max_rows` is cut, and says so.
    """
    if digits is not None:
        whole_number("digits", digits)
    if not isinstance(caption, str):
        raise InvalidInput(f"caption must be text; got {brief(caption)}")
    if not isinstance(label, str) or not re.fullmatch(r"[\w:./-]*", label, re.ASCII):
        raise InvalidInput(f"a label is made of letters, digits and _ : . / -; got {brief(label)}")
    if label and not caption:
        raise InvalidInput("a label needs a caption, since that is what gives a table its number")
    most = whole_number("max_rows", max_rows)
    blocks = proofs.summary(value) if isinstance(value, Report) else describe(value, most)
    tables = list(_tables(blocks))
    if not tables:
        raise InvalidInput(
            f"there is no table of {brief(value)}; give a result, a report, a verdict, a Joint, "
            "an explanation or a dict of numbers"
        )
    title = rf"\caption{{{escaped(caption)}}}" * bool(caption) + rf"\label{{{label}}}" * bool(label)
    pieces = [_table(table, title * (k == 0), digits) for k, table in enumerate(tables)]
    packages = "booktabs" + ",longtable" * any(len(t.rows) > _ROWS_OF_A_PAGE for t in tables)
    return f"% \\usepackage{{{packages}}}\n" + "\n\n\\medskip\n".join(pieces)


def escaped(text: str) -> str:
    """LaTeX that prints the text as it is."""
    return str(_ENCODER.unicode_to_latex(printable(text).replace("\n", " ")))


def _tables(blocks: Iterable[Block]) -> Iterator[Table]:
    for block in blocks:
        if isinstance(block, Table):
            yield block
        elif isinstance(block, Fold):
            yield from reversed(list(_tables(block.blocks)))  # The proof, then its hypotheses.


def _cell(cell: Cell, digits: int | None) -> str:
    if isinstance(cell, Value):
        return f"${(cell if digits is None else rounded(cell.number, digits)).latex()}$"
    if isinstance(cell, Nested):
        return r"\quad " * cell.depth + escaped(cell.text)
    return escaped(str(cell))


def _columns(table: Table) -> str:
    """Left-aligned columns. If they would overrun the line, those of long text wrap."""
    columns: list[Sequence[Cell]] = list(zip(table.headings, *table.rows, strict=True))
    widths = [max(len(str(cell)) for cell in column) for column in columns]
    wraps = [
        any(not isinstance(c, Value) and len(str(c)) > _LONGEST_UNWRAPPED for c in column)
        for column in columns
    ]
    spare = _CHARACTERS_OF_A_LINE - 2 * len(columns)
    if sum(widths) <= spare or not any(wraps):
        return "l" * len(columns)
    spare -= sum(width for width, wrap in zip(widths, wraps, strict=True) if not wrap)
    share = max(spare / sum(wraps) / _CHARACTERS_OF_A_LINE, 0.2)
    return "".join(rf"p{{{share:.2f}\linewidth}}" if wrap else "l" for wrap in wraps)


def _table(table: Table, title: str, digits: int | None) -> str:
    def line(row: Sequence[Cell]) -> str:
        return " & ".join(_cell(cell, digits) for cell in row) + r" \\"

    head = [r"\toprule", line(table.headings), r"\midrule"]
    body = [*map(line, table.rows), r"\bottomrule"]
    if table.note:
        body.append(rf"\multicolumn{{{len(table.headings)}}}{{l}}{{{escaped(table.note)}}} \\")
    if len(table.rows) > _ROWS_OF_A_PAGE:
        first = [rf"{title} \\", *head, r"\endfirsthead"] * bool(title)
        start = rf"\begin{{longtable}}{{{_columns(table)}}}"
        return "\n".join([start, *first, *head, r"\endhead", *body, r"\end{longtable}"])
    lines = [rf"\begin{{tabular}}{{{_columns(table)}}}", *head, *body, r"\end{tabular}"]
    if title:
        lines = [r"\begin{table}", r"\centering", title, *lines, r"\end{table}"]
    return "\n".join(lines)
