"""The two engines, for an instance of any setting."""

from typing import Any

from exact_scmi.claims import Progress
from exact_scmi.errors import InvalidInput, brief
from exact_scmi.probability import Joint
from exact_scmi.sequential.analysis import Analysis
from exact_scmi.sequential.engine import Budget
from exact_scmi.sequential.process import Process
from exact_scmi.sequential.tree import MAX_PATHS, process_tree

SETTINGS = (Process,)
RESULTS = (Analysis,)


def analyse(
    instance: Process | Analysis,
    *,
    max_states: int = Budget.max_states,
    max_cells: int = Budget.max_cells,
    max_megabytes: int = Budget.max_megabytes,
    progress: Progress | None = None,
) -> Analysis:
    """The exact losses and information of an instance, by merging paths with equal memory."""
    if isinstance(instance, RESULTS):
        return instance
    return Analysis(_known(instance), Budget(max_states, max_cells, max_megabytes), progress)


def selector_tree(instance: Process, *, max_paths: int = MAX_PATHS) -> Joint:
    """Every path of an instance as one table: the definition that `analyse` is held to."""
    return process_tree(_known(instance), max_paths=max_paths)


def _known(instance: Any) -> Any:
    if not isinstance(instance, SETTINGS):
        kinds = ", ".join(kind.__name__ for kind in SETTINGS)
        raise InvalidInput(f"expected one of {kinds}; got {brief(instance)}")
    return instance
