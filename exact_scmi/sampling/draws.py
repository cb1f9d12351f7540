"""Drawing from finite laws with no rounding at all.

A law cuts [0, 1) at its cumulative probabilities, and a uniform U picks the piece that it falls in.
The first 32 bits of U nearly always settle which that is. Where a cut has those same 32 bits, more
bits of U are drawn until they do. So a value of probability 10^-30 has exactly that chance.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from operator import mul
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact_scmi.arithmetic import Number
from exact_scmi.probability.weights import Weight

BITS = 32

Integers: TypeAlias = NDArray[np.int64]


class Laws:
    """Several laws, each a list of positive weights. Their entries are numbered in one sequence."""

    def __init__(self, laws: Sequence[Sequence[Weight]]) -> None:
        self._sums = [list(accumulate(weights)) for weights in laws]
        self._first = [0, *accumulate(map(len, laws))]
        # The law's number stands above the bits of each cut, so one sorted array serves all laws.
        keys = [
            i << BITS | _floor(cut * 2**BITS, sums[-1])
            for i, sums in enumerate(self._sums)
            for cut in sums[:-1]
        ]
        self._keys = np.array([*keys, len(laws) << BITS], dtype=np.int64)

    def draw(self, which: Integers, bits: np.random.BitGenerator) -> Integers:
        """For each law that `which` names, the number of one entry drawn from it."""
        # Raw words, since numpy keeps a bit generator's stream, and not its methods', for ever.
        words = (bits.random_raw(len(which)) >> np.uint64(64 - BITS)).view(np.int64)
        keys = which << BITS | words
        passed = np.searchsorted(self._keys, keys)
        entries: Integers = passed + which  # Each earlier law has one entry more than it has cuts.
        for i in np.flatnonzero(self._keys[passed] == keys):
            law = which[i]
            entries[i] = self._first[law] + _settle(self._sums[law], int(words[i]), bits)
        return entries


def _settle(sums: list[Weight], word: int, bits: np.random.BitGenerator) -> int:
    """The piece that holds U, known so far to be in [word, word + 1) / 2^BITS."""
    scale = 2**BITS
    while True:
        word, scale = word << 64 | int(bits.random_raw()), scale << 64
        piece = bisect_right(sums, word * sums[-1], key=partial(mul, scale))
        if (word + 1) * sums[-1] <= sums[piece] * scale:
            return piece


def _floor(weight: Weight, whole: Weight) -> int:
    return math.floor(weight / whole) if isinstance(whole, Number) else int(weight // whole)
