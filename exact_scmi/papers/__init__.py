"""The catalogue: every claim, remark and erratum that a module of a paper's folder defines."""

import importlib
import pkgutil
import re
from functools import cache
from typing import Any

from exact_scmi.claims import Claim, Erratum, Remark

PAPERS = {
    "scmi": "Futami and Fujisawa, "
    "Information-Theoretic Generalization Bounds for Sequential Decision Making",
    "causal": "Malek and Chiappa, Asymptotically Best Causal Effect Identification with "
    "Multi-Armed Bandits",
}


@cache
def catalogue() -> tuple[Claim | Remark, ...]:
    """The statements of both papers, section by section."""
    return tuple(entry for entry in _entries() if isinstance(entry, Claim | Remark))


def claims() -> list[Claim]:
    """The statements that can be checked."""
    return [entry for entry in catalogue() if isinstance(entry, Claim)]


def about(instance: object) -> list[Claim]:
    """The statements about this kind of instance."""
    return [c for c in claims() if c.about is not object and isinstance(instance, c.about)]


def errata() -> list[Erratum]:
    def place(erratum: Erratum) -> tuple[int, list[int]]:
        paper = list(PAPERS).index(erratum.id.partition(".")[0])
        return paper, [int(digits) for digits in re.findall(r"\d+", erratum.id)]

    return sorted((entry for entry in _entries() if isinstance(entry, Erratum)), key=place)


def _entries() -> list[Any]:
    found: dict[int, Any] = {}
    for paper in PAPERS:
        package = importlib.import_module(f"{__name__}.{paper}")
        present = [module.name for module in pkgutil.iter_modules(package.__path__)]
        for name in dict.fromkeys([*package.FIRST, *present]):
            module = importlib.import_module(f"{package.__name__}.{name}")
            found |= {id(value): value for value in vars(module).values()}
    return list(found.values())
