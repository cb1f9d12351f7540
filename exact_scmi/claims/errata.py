"""Catalogue entries that are not claims: errors in a paper, and remarks."""

from collections.abc import Callable
from dataclasses import dataclass

from exact_scmi.claims.verdict import Verdict


@dataclass(frozen=True)
class Erratum:
    """Something false as printed, with a counterexample that is worked out on request.

    `counterexample()` gives the verdict of the printed claim on `instance`, which fails, and
    `corrected()` that of the corrected claim there.
    """

    id: str
    statement: str  # The id of the statement.
    printed: str
    correction: str
    instance: str
    counterexample: Callable[[], Verdict]
    corrected: Callable[[], Verdict]


@dataclass(frozen=True)
class Remark:
    """A statement with no finite content: why it is not checked, and what is computed instead."""

    id: str
    title: str
    text: str
