"""Learning problems whose learner, loss and data are all small tables."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from exact_scmi.arithmetic import Real
from exact_scmi.claims.search.rebuild import python
from exact_scmi.errors import unknown, whole_number
from exact_scmi.probability import Distribution
from exact_scmi.sequential import Process
from exact_scmi.spaces.arguments import Values, family, read_counts, read_numbers, read_values
from exact_scmi.spaces.products import MAX_ENTRIES, Product, afford
from exact_scmi.spaces.rules import Rule, rules
from exact_scmi.spaces.space import Image, Listed, Space, Union
from exact_scmi.spaces.tables import laws

ROWS = ("iid", "exchangeable", "any")
LAST_STATE = Rule("lambda memory, z, w: w", lambda memory, z, w: w)


def instances(kind: type, **arguments: Any) -> Space:
    """`kind(**arguments)` for every choice of the arguments that are spaces."""
    names = [name for name, value in arguments.items() if isinstance(value, Space)]
    fixed = {name: value for name, value in arguments.items() if name not in names}
    choices = Product([arguments[name] for name in names])
    return Image(choices, lambda values: kind(**fixed, **dict(zip(names, values, strict=True))))


def _outputs(states: Sequence[Any], coin: int) -> Space:
    """What a learner may answer: a state, or a law of states in multiples of 1/coin."""
    return Listed(states) if whole_number("coin", coin) == 1 else laws(states, coin)


def _losses(states: Sequence[Any], values: Sequence[Any], losses: Any, max_entries: int) -> Space:
    levels = Listed(read_numbers("losses", losses))
    return rules("w, z", itertools.product(states, values), levels, max_entries)


def _row_laws(rows: str, values: Sequence[Any], denominator: int) -> Space:
    def in_either_order(law: Distribution) -> Distribution:
        weights = Counter[Any]()
        for pair, weight in law.weights.items():
            weights[pair] += weight
            weights[pair[::-1]] += weight
        return Distribution.from_weights(weights)

    if rows == "iid":
        return Image(laws(values, denominator), lambda law: law.product(law))
    if rows == "any":
        return laws(itertools.product(values, repeat=2), denominator)
    unordered = itertools.combinations_with_replacement(values, 2)
    return Image(laws(unordered, denominator), in_either_order)


@family
def processes(
    rounds: int | Iterable[int],
    *,
    values: Values = 2,
    states: Values = 2,
    denominator: int = 2,
    losses: Iterable[Real] = (0, 1),
    coin: int = 1,
    weights: Iterable[Real] | None = None,
    rows: str = "iid",
    adaptive: bool = False,
    max_entries: int = MAX_ENTRIES,
) -> Space:
    """Every `Process` whose memory is its last state, which starts as the first of `states`.

    - `rounds`: a horizon, or several.
    - `values`, `denominator`: the observations, and the grid of their probabilities.
    - `losses`: what the loss may be. `weights`: likewise for the weight, a function of the memory.
    - `coin`: above 1, the learner is random, with probabilities in multiples of 1/coin.
    - `rows`: "iid", "exchangeable" or "any". If `adaptive`, their law depends on the memory.
    """
    zs, ws = read_values("values", values), read_values("states", states)
    if rows not in ROWS:
        raise unknown("kind of rows", rows, ROWS)
    afford(len(zs) * max(len(zs), len(ws)), max_entries)
    tables = {
        "learn": rules("memory, z", itertools.product(ws, zs), _outputs(ws, coin), max_entries),
        "loss": _losses(ws, zs, losses, max_entries),
    }
    if adaptive:
        tables["row"] = rules("memory", ws, _row_laws(rows, zs, denominator), max_entries)
    elif rows == "iid":
        tables["data"] = laws(zs, denominator)
    else:
        tables["row"] = Image(_row_laws(rows, zs, denominator), constant_row)
    if weights is not None:
        tables["weight"] = rules(
            "memory", ws, Listed(read_numbers("weights", weights)), max_entries
        )
    return Union(
        [
            instances(Process, rounds=n, start=ws[0], remember=LAST_STATE, **tables)
            for n in read_counts("rounds", rounds)
        ]
    )


def constant_row(law: Distribution) -> Rule:
    return Rule(f"lambda memory: {python(law)}", lambda memory: law)
