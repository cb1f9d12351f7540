"""Batch learning on a supersample of n rows."""

from exact_scmi.sequential.batch.analysis import BatchAnalysis, BatchSample
from exact_scmi.sequential.batch.problem import Batch
from exact_scmi.sequential.batch.tree import batch_tree

__all__ = ["Batch", "BatchAnalysis", "BatchSample", "batch_tree"]
