"""Stochastic bandits, played by smoothed exponential weights."""

from exact_scmi.sequential.bandit.analysis import BanditAnalysis, BanditRound
from exact_scmi.sequential.bandit.problem import Bandit
from exact_scmi.sequential.bandit.tree import bandit_tree

__all__ = ["Bandit", "BanditAnalysis", "BanditRound", "bandit_tree"]
