"""Learning processes, their selector trees, and the engine that outruns the tree."""

from exact_scmi.sequential.analysis import Analysis, Round
from exact_scmi.sequential.dispatch import RESULTS, SETTINGS, analyse, selector_tree
from exact_scmi.sequential.engine import Budget
from exact_scmi.sequential.process import Process

__all__ = [
    "RESULTS",
    "SETTINGS",
    "Analysis",
    "Budget",
    "Process",
    "Round",
    "analyse",
    "selector_tree",
]
