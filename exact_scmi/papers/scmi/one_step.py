"""The subject of the one-step lemmas: a table of (X, U, G), or each round of a process."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from exact_scmi.arithmetic import Number, number
from exact_scmi.claims import Unmet, Verdict, for_every
from exact_scmi.errors import InvalidInput, brief
from exact_scmi.papers.scmi.online import ONLINE, Signal, Tables
from exact_scmi.probability import Joint
from exact_scmi.sequential import analyse

ONE_STEP = (*ONLINE, Joint)

# By round; a table is the one entry 0. Where a table is not of this shape, why it is not.
Signals = dict[int, Signal] | Unmet


def signals(instance: Any) -> Signals:
    """For a process, X is L⁺. A table must have `x` and `u`, and its other variables are G."""
    if not isinstance(instance, Joint):
        return {r.t: Tables.of(r).loss for r in analyse(instance).rounds}
    if not {"x", "u"} <= set(instance.names):
        return Unmet("the table needs variables named x and u; see Joint.rename")
    if any(isinstance(x, str) for x in instance.law("x")):
        return Unmet("the values of x are text, not numbers")
    try:
        table = instance.derive(signals, lambda x: number(x))
    except InvalidInput as error:
        return Unmet(str(error))
    given = [name for name in instance.names if name not in ("x", "u")]
    return {0: Signal.of(table, signals, "u", given)}


def fair_selector(found: Signals) -> bool | Unmet:
    """(2) X is a number, and given G, the selector U is 0 or 1 at even odds."""
    if isinstance(found, Unmet):
        return found
    for signal in found.values():
        for law in signal.contexts:
            selector = law.map(lambda pair: pair[0])
            if not selector[0] == selector[1] == number("1/2"):
                return Unmet(f"given some value of G, the law of u is {brief(selector)}", selector)
    return True


def largest(found: dict[int, Signal]) -> Number:
    """The largest |X|, or 1 if X is always 0."""
    return max(abs(number(x)) for signal in found.values() for x in signal.values) or number(1)


def each(
    found: dict[int, Signal], compare: Callable[[Signal], Verdict], text: str, id: str = ""
) -> Verdict:
    verdict = for_every("round", found, compare, text, id=id)
    return replace(verdict, reason=verdict.cases[0].reason, cases=()) if 0 in found else verdict
