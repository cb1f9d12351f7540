"""Causal questions on directed acyclic graphs: separation, adjustment, and exact effects."""

from exact_scmi.causal.question import Adjustment, adjustment
from exact_scmi.causal.separation import (
    d_separated,
    minimal_separator,
    minimal_separators,
    open_path,
)

__all__ = [
    "Adjustment",
    "adjustment",
    "d_separated",
    "minimal_separator",
    "minimal_separators",
    "open_path",
]
