"""The dimensions of a function class with their witnesses: first as facts, then to be shown."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import rich.tree
from rich.console import RenderableType
from rich.text import Text

from exact_scmi.arithmetic import Number, Real, number
from exact_scmi.complexity import FunctionClass, Tree, definitions
from exact_scmi.complexity.budget import MAX_STEPS, Unfinished
from exact_scmi.views.blocks import Block, Cell, Heading, Table, Value, printable
from exact_scmi.views.terminal import rendered

DRAWN_LEVELS = 5


@dataclass(frozen=True)
class Quantity:
    """One number about a class. If its search was cut off, `value` is None and `bounds` hold it."""

    key: str
    title: str
    value: Any = None
    bounds: tuple[Any, Any] | None = None
    points: tuple[Hashable, ...] | None = None  # A shattered set.
    tree: Tree | None = None  # A shattered tree.
    levels: Tree | None = None  # For a fat-shattered tree, the level at each node.
    scale: Number | None = None
    verified: bool | None = None  # What the separate check says of the witness.


@dataclass(frozen=True)
class Dimensions:
    name: str
    functions: FunctionClass
    quantities: tuple[Quantity, ...]


def gather(
    name: str,
    functions: FunctionClass,
    scales: Sequence[Real] = (),
    rounds: int | None = None,
    max_steps: int = MAX_STEPS,
) -> Dimensions:
    """The binary dimensions if they exist, fat-shattering at each scale, and counts at `rounds`.

    A class that is not binary is measured by default at the least gap between its values.
    """
    found: list[Quantity] = []

    def add(key: str, title: str, search: Callable[..., dict[str, Any]], *arguments: Any) -> None:
        try:
            found.append(Quantity(key, title, **search(functions, max_steps, *arguments)))
        except Unfinished as error:
            bounds = None if error.lower is None else (error.lower, error.upper)
            found.append(Quantity(key, title, bounds=bounds))

    if functions.is_binary:
        add("vc", "VC dimension", _vc)
        add("littlestone", "Littlestone dimension", _littlestone)
    elif not scales:
        scales = [min((b - a for a, b in pairwise(functions.values)), default=1)]
    exact = list(dict.fromkeys(map(number, scales)))
    for scale in exact:
        add(f"fat_shattering({scale})", f"fat-shattering dimension at scale {scale}", _fat, scale)
    for key, title in _AT_ROUNDS.items() if rounds is not None else ():
        add(key, f"{title}, n = {rounds}", _value, key, rounds)
    return Dimensions(name, functions, tuple(found))


_AT_ROUNDS = {
    "growth": "growth function",
    "pattern_growth": "sequential pattern growth",
    "cover": "least exact cover on the worst tree",
    "sequential_rademacher": "sequential Rademacher complexity",
}


def _vc(functions: FunctionClass, max_steps: int) -> dict[str, Any]:
    points = functions.shattered_set(max_steps=max_steps)
    verified = definitions.shatters_set(functions, points)
    return {"value": len(points), "points": points, "verified": verified}


def _littlestone(functions: FunctionClass, max_steps: int) -> dict[str, Any]:
    tree = functions.shattered_tree(max_steps=max_steps)
    verified = definitions.shatters_tree(functions, tree)
    return {"value": tree.depth, "tree": tree, "verified": verified}


def _fat(functions: FunctionClass, max_steps: int, scale: Real) -> dict[str, Any]:
    tree, levels = functions.fat_shattered_tree(scale, max_steps=max_steps)
    verified = definitions.fat_shatters_tree(functions, tree, levels, scale)
    return {
        "value": tree.depth,
        "tree": tree,
        "levels": levels,
        "scale": scale,
        "verified": verified,
    }


def _value(functions: FunctionClass, max_steps: int, method: str, rounds: int) -> dict[str, Any]:
    return {"value": getattr(functions, method)(rounds, max_steps=max_steps)}


def as_data(facts: Dimensions) -> dict[str, Any]:
    """For JSON. A tree is the list of its levels."""
    functions = facts.functions
    witnesses = {
        q.key: {
            "points": q.points,
            "tree": q.tree and q.tree.levels(),
            "levels": q.levels and q.levels.map(number).levels(),
            "verified": q.verified,
        }
        for q in facts.quantities
        if q.verified is not None
    }
    return {
        "name": facts.name,
        "functions": len(functions),
        "points": functions.points,
        "binary": functions.is_binary,
        **{q.key: q.value for q in facts.quantities},
        "witnesses": witnesses,
        "unfinished": {
            q.key: q.bounds and list(map(number, q.bounds))
            for q in facts.quantities
            if q.value is None
        },
    }


def blocks(facts: Dimensions) -> list[Block]:
    rows = [(q.title, _value_cell(q), _witness_text(q)) for q in facts.quantities]
    return [Heading(f"{facts.name}: {facts.functions}"), Table(("", "value", "witness"), rows)]


def views(facts: Dimensions, depth: int = DRAWN_LEVELS) -> Iterator[RenderableType]:
    """For a terminal, with the trees drawn in text."""
    yield from rendered(blocks(facts))
    low = -1 if -1 in facts.functions.values else 0
    for quantity in facts.quantities:
        if quantity.tree and quantity.tree.depth and depth:
            yield Text(f"\nA shattered tree for the {quantity.title}", style="bold")
            yield _drawing("", quantity.tree, quantity.levels, low, depth)
            if quantity.tree.depth > depth:
                yield Text(f"These are {depth} of its {quantity.tree.depth} levels; see --depth.")


def _value_cell(quantity: Quantity) -> Cell:
    if quantity.value is not None:
        return Value(number(quantity.value), exact=True)
    return "between {} and {}".format(*quantity.bounds) if quantity.bounds else "not found"


def _witness_text(quantity: Quantity) -> str:
    if quantity.verified is None:
        return ""
    points = ", ".join(map(str, quantity.points or ()))
    what = "a tree" if quantity.tree else f"the set {{{points}}}"
    return f"{what}, {'verified' if quantity.verified else 'WHICH FAILS ITS CHECK'}"


def _drawing(answer: str, tree: Tree, levels: Tree | None, low: int, depth: int) -> rich.tree.Tree:
    """Each node as a question about f, under the answer that leads to it."""
    question = f"f({tree.label})" + (f" against {number(levels.label)}" if levels else "")
    drawn = rich.tree.Tree(Text.assemble((answer, "dim"), printable(question)))
    for side, branch in enumerate(tree.branches if min(depth, tree.depth) > 1 else ()):
        given = ("below", "above")[side] if levels else (low, 1)[side]
        below = levels and levels.branches[side]
        drawn.children.append(_drawing(f"{given} → ", branch, below, low, depth - 1))
    return drawn
