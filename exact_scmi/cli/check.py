"""`exact-scmi check`: the values of a problem, and the verdict of every statement about it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Annotated, Any

import typer
from rich.console import RenderableType
from rich.text import Text

from exact_scmi import api, papers
from exact_scmi.claims import Claim, Progress, Report
from exact_scmi.cli import shell
from exact_scmi.errors import InvalidInput, brief, unknown
from exact_scmi.formats.problems import Problem, read_problem
from exact_scmi.sequential import SETTINGS, Budget, analyse
from exact_scmi.views import terminal


@dataclass(frozen=True)
class Checked:
    name: str
    instance: Any
    values: dict[str, Any]
    breakdown: dict[str, Any]
    report: Report


def command(
    source: Annotated[
        str, typer.Argument(metavar="NAME|FILE", help="A gallery name, or a .py or .toml file.")
    ],
    rounds: Annotated[int | None, typer.Option(help="The horizon, in place of the file's.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Check this statement alone. Repeatable.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="A keyword (comparator=0), a budget (max_states=500000) or, with --only, a free "
            "parameter (eta=1/8). Repeatable.",
        ),
    ] = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Show hypotheses and proof steps.")
    ] = False,
    as_json: shell.JsonFlag = False,
) -> None:
    """Compute a problem's exact values, and check every statement about it."""
    problem = read_problem(source)
    given = dict(map(_setting, settings or ()))
    with shell.progress_bar() as progress:
        found = check_problem(problem, rounds, only or [], given, progress)
    if as_json:
        entries = [
            {"name": c.name, "values": c.values, "breakdown": c.breakdown, "report": c.report}
            for c in found
        ]
        shell.show_json({"ok": all(c.report.ok for c in found), "instances": entries})
    else:
        shell.show(*[Text(problem.description + "\n")] * bool(problem.description))
        shell.show(*(view for checked in found for view in _views(checked, steps)))
    shell.finish(checked.report.status for checked in found)


def check_problem(
    problem: Problem, rounds: int | None, only: list[str], given: dict[str, Any], progress: Progress
) -> list[Checked]:
    """Each instance with the statements about it. A setting goes wherever it has a use."""
    own = {claim.id: claim for claim in problem.claims}
    chosen = [own.get(id) or api.statement(id) for id in only]
    settings = {**problem.options, **given, **({} if rounds is None else {"rounds": rounds})}
    plans = []
    for name, instance in problem.instances.items():
        candidates = chosen or dict.fromkeys([*papers.about(instance), *problem.claims])
        if claims := [claim for claim in candidates if isinstance(instance, claim.about)]:
            plans.append((name, instance, claims))
    if not plans:
        chosen[0].require(problem.instance)
    uses = {name for _, instance, claims in plans for name in _uses(instance, claims, bool(only))}
    for name in settings:
        if name not in uses and not (only and name in problem.options and name not in given):
            owners = [c.id for *_, claims in plans for c in claims if name in c.choose]
            if owners:
                raise InvalidInput(f"{name} is a free parameter; add --only {owners[0]}")
            raise unknown("setting", name, sorted(uses))
    return [_check(*plan, settings, progress) for plan in plans]


def _uses(instance: Any, claims: list[Claim], free: bool) -> set[str]:
    names = {name for claim in claims for name in (*claim.needs, *(claim.choose if free else ()))}
    if isinstance(instance, SETTINGS):
        names |= {"rounds", *(field.name for field in fields(Budget))}
    return names


def _check(
    name: str, instance: Any, claims: list[Claim], settings: dict[str, Any], progress: Progress
) -> Checked:
    claims = [c.at(**{k: v for k, v in settings.items() if k in c.choose}) for c in claims]
    keywords = {k: v for k, v in settings.items() if any(k in claim.needs for claim in claims)}
    if not isinstance(instance, SETTINGS):
        report = api.check(instance, statements=claims, progress=progress, **keywords)
        return Checked(name, instance, {}, {}, report)
    instance = instance.with_rounds(settings["rounds"]) if "rounds" in settings else instance
    budget = {f.name: settings[f.name] for f in fields(Budget) if f.name in settings}
    result = analyse(instance, progress=progress, **budget)
    report = api.check(result, statements=claims, progress=progress, **keywords)
    return Checked(name, instance, result.headline(), result.breakdown(), report)


def _views(checked: Checked, steps: bool) -> Iterator[RenderableType]:
    yield Text(f"{checked.name}: {brief(checked.instance)}\n", style="bold")
    if checked.values:
        yield from (terminal.values_table(checked.values), "")
    if checked.breakdown:
        yield from (terminal.breakdown_table(checked.breakdown), "")
    yield terminal.report_view(checked.report, steps)


def _setting(text: str) -> tuple[str, Any]:
    """A whole number, tuple or quoted string is read as Python's literal; all else stays text."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InvalidInput(f"--set takes NAME=VALUE; got {text!r}")
    try:
        literal = ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        literal = value
    return name.replace("-", "_"), value if isinstance(literal, float) else literal
