"""Streaming active learning with importance weights."""

from exact_scmi.sequential.active.analysis import ActiveAnalysis, ActiveRound
from exact_scmi.sequential.active.problem import ActiveLearning
from exact_scmi.sequential.active.tree import active_tree

__all__ = ["ActiveAnalysis", "ActiveLearning", "ActiveRound", "active_tree"]
