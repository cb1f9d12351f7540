"""The option `--html`, which several commands have."""

import os
from typing import Annotated

import typer

from exact_scmi.errors import InvalidInput

HtmlOption = Annotated[
    str | None,
    typer.Option(
        "--html", metavar="FILE", help="Also write the results, with figures, as one HTML page."
    ),
]


def require_another_file(page: str | None, source: str) -> None:
    """Refuses to write the page over the input, whose name may end in `:instance`."""
    for path in (source, source.rpartition(":")[0]):
        if page and os.path.exists(page) and os.path.exists(path) and os.path.samefile(page, path):
            raise InvalidInput(f"--html {page} would overwrite the input; choose another name")
