"""What all commands share: output, progress, warnings, errors and exit statuses."""

import functools
import json
import warnings
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer
from rich.console import Console, RenderableType
from rich.text import Text

from exact_scmi.claims import Status
from exact_scmi.claims.verdict import worst
from exact_scmi.errors import Error, Undecided
from exact_scmi.views.data import plain
from exact_scmi.views.progress import progress_bar as progress_bar

FAILS, BAD_INPUT, UNDECIDED = 1, 2, 3
_PIPED_WIDTH = 120

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, with every number in full.")]


def show(*items: RenderableType) -> None:
    """Prints tables and text. A string is printed as it is, never as markup."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, _PIPED_WIDTH)
    for item in items:
        console.print(item)


def show_json(data: Any) -> None:
    """Prints any data that `views.data.plain` knows."""
    print(json.dumps(plain(data), indent=2))


def complain(kind: str, message: object) -> None:
    text = Text.assemble((f"{kind}: ", "bold red" if kind == "error" else "yellow"), str(message))
    Console(stderr=True, soft_wrap=True).print(text)


def finish(statuses: Iterable[Status]) -> None:
    """Exits as the worst verdict calls for. Where nothing applies, nothing is decided."""
    codes = {Status.FAILS: FAILS, Status.UNDECIDED: UNDECIDED, Status.NOT_APPLICABLE: UNDECIDED}
    raise typer.Exit(codes.get(worst(statuses), 0))


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with the package's errors and any warnings as one line each."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain("warning", message)
            try:
                command(**arguments)
            except Error as error:
                complain("error", error)
                raise typer.Exit(UNDECIDED if isinstance(error, Undecided) else BAD_INPUT) from None

    return run
