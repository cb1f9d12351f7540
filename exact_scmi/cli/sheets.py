"""The options of the commands that read a CSV file."""

from typing import Annotated

import typer

PANEL = "Reading a CSV file"

Separator = Annotated[
    str | None,
    typer.Option(
        metavar="SYMBOL", help="Between cells, such as ';' or tab.", rich_help_panel=PANEL
    ),
]
Decimal = Annotated[
    str | None,
    typer.Option(metavar="MARK", help="The decimal mark, '.' or ','.", rich_help_panel=PANEL),
]
Skip = Annotated[
    int | None,
    typer.Option(metavar="LINES", help="The lines above the table.", rich_help_panel=PANEL),
]
