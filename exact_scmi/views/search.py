"""The result of a search, for the terminal and as plain data."""

from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from exact_scmi.claims.search.found import Example, Found


def found_view(found: Found) -> RenderableType:
    """The Python that rebuilds an instance is never wrapped or cut, so that it can be pasted."""
    lines = [Text(found.headline(), "bold green" if found else "bold red"), Text(found.coverage())]
    for title, example in found.examples().items():
        lines.append(Text.assemble((f"{title}: ", "bold"), example.verdict.summary()))
        lines.append(Text(example.python, "cyan"))
    return Group(*lines, Text())


def found_data(found: Found) -> dict[str, Any]:
    """What `views.data.plain` turns into JSON."""

    def example(one: Example | None) -> dict[str, Any] | None:
        return {"python": one.python, "verdict": one.verdict} if one else None

    return {
        "claim": found.name,
        "space": found.space,
        "size": found.size,
        "status": found.status,
        "checked": found.checked,
        **{word.replace(" ", "_"): count for word, count in found.counts().items()},
        "exhaustive": found.exhaustive,
        "seed": found.seed,
        "stopped": found.stopped or None,
        "counterexample": example(found.failure),
        "doubt": example(found.doubt),
        "sharpest": example(found.sharpest),
        "ratio": found.ratio,
    }
