"""Results as plain data, for JSON."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact_scmi.arithmetic import Number, number
from exact_scmi.claims import Claim, Hypothesis, Remark, Report, Verdict
from exact_scmi.errors import brief

DIGITS = 25


def plain(value: Any) -> Any:
    """The value in JSON's types. A number is its exact text, if it has one, and a decimal."""
    match value:
        case None | bool() | int() | str():
            return value
        case Number() | Fraction():
            return {"exact": number(value).exact(), "decimal": number(value).approximate(DIGITS)}
        case Report():
            return {"ok": value.ok, "status": value.status, "verdicts": plain(value.verdicts)}
        case Verdict():
            return plain(_verdict(value))
        case Hypothesis():
            return {
                "name": value.name,
                "text": value.text,
                "met": value.met,
                "detail": value.detail,
            }
        case Claim():
            return plain(_claim(value))
        case Remark():
            return {"id": value.id, "title": value.title, "text": value.text, "checked": False}
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(plain, value))
        case set() | frozenset():
            return list(map(plain, sorted(value, key=str)))
    return brief(value)


def _verdict(verdict: Verdict) -> dict[str, Any]:
    names = (
        *("id", "title", "text", "status", "left", "relation", "right", "slack", "reason"),
        *("erratum", "vacuous", "parameters", "values", "hypotheses", "parts", "steps"),
    )
    return {name: getattr(verdict, name) for name in names}


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "title": claim.title,
        "text": claim.text,
        "checked": True,
        "about": subject(claim),
        "hypotheses": claim.hypotheses,
        "needs": claim.needs,
        "parameters": list(claim.choose),
        "parts": claim.ids[1:],
        "erratum": claim.erratum,
    }


def subject(claim: Claim) -> str:
    """The name of the kind of instance that the claim is about."""
    return (claim.about[0] if isinstance(claim.about, tuple) else claim.about).__name__
