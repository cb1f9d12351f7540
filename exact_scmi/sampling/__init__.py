"""Samples that follow an instance's exact probabilities, as numpy arrays.

>>> coins = Joint.iid(["a", "b"], {"heads": "1/3", "tails": "2/3"})
>>> columns = sample(coins, 5, seed=1)
>>> columns["a"], dict(columns.labels["a"])
(array([1, 1, 0, 1, 0]), {0: 'heads', 1: 'tails'})
"""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np

from exact_scmi.causal import Effect, Network
from exact_scmi.errors import InvalidInput, TooLarge, brief, whole_number
from exact_scmi.probability import Joint
from exact_scmi.sampling.columns import Sample
from exact_scmi.sampling.models import draw_network, draw_table
from exact_scmi.sampling.runs import NAMES, draw_runs
from exact_scmi.sequential import Analysis, Process, analyse

__all__ = ["Sample", "sample"]

MAX_CELLS = 200_000_000


def sample(
    instance: Any,
    size: int,
    seed: int | None = None,
    *,
    do: Mapping[Any, Any] | None = None,
    max_cells: int = MAX_CELLS,
) -> Sample:
    """`size` independent draws from a table, a network (under `do`, if given) or a process.

    The result is a dict of arrays of integer codes. Whole numbers stand for themselves; `.labels`
    and `.decode(name)` give the values behind all others. With no seed, `.seed` is a fresh one.
    """
    size = whole_number("size", size)
    seed = secrets.randbits(64) if seed is None else whole_number("seed", seed, least=0)
    bits = np.random.PCG64(seed)
    instance = instance.network if isinstance(instance, Effect) else instance
    if do is not None and not isinstance(instance, Network):
        raise InvalidInput(f"only a network can be intervened on; got {brief(instance)}")

    def afford(width: int) -> None:
        if size * width > whole_number("max_cells", max_cells):
            raise TooLarge(
                f"{brief(size)} draws of {width:,} columns pass max_cells={max_cells:,}, at 8 "
                "bytes a cell; draw in parts, with different seeds, or raise max_cells"
            )

    if isinstance(instance, Joint):
        afford(len(instance.names))
        columns = draw_table(instance, size, bits)
    elif isinstance(instance, Network):
        afford(len(instance.nodes))
        columns = draw_network(instance, size, bits, do)
    elif isinstance(instance, Process | Analysis):
        result = analyse(instance)
        afford(1 + len(NAMES) * (len(result.rounds) + 1))
        columns = draw_runs(result, size, bits)
    else:
        raise InvalidInput(
            f"a sample is of a Joint, a Network, an Effect or a Process; got {brief(instance)}. "
            "For another learning problem, draw from xs.selector_tree(problem)"
        )
    codings = {name: coding for name, (_, coding) in columns.items()}
    return Sample({name: codes for name, (codes, _) in columns.items()}, codings, seed)
