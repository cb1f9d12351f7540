"""Hands a counterexample that sampling found to Hypothesis, to make it smaller.

Hypothesis shrinks only what it has drawn or what its database holds. So the known code is first
drawn from strategies that can give nothing else, which stores it, and is then replayed from the
database under the real strategies. Nothing is generated at random, and nothing is written to disk.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from exact_scmi.claims.search.sources import Code


class _Fails(Exception):
    """How a test tells Hypothesis that it failed."""


def shrink(code: Code, radices: Sequence[int], fails: Callable[[Code], bool]) -> None:
    """Calls `fails` on ever smaller codes, once each, starting from one on which it is true."""
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
    from hypothesis import strategies as st
    from hypothesis.database import InMemoryExampleDatabase

    replay = settings(
        database=InMemoryExampleDatabase(),
        phases=[Phase.reuse, Phase.shrink],
        derandomize=False,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    known = cache(fails)

    def test_over(ranges: list[tuple[int, int]]) -> Any:
        @replay
        @seed(0)
        @given(st.tuples(*(st.integers(*ends) for ends in ranges)))
        def test(digits: Code) -> None:
            if known(digits[: len(code)]):
                raise _Fails

        return test

    # An entry that replays exactly is taken to be shrunk already, so this one has a spare digit.
    try:
        test_over([(digit, digit) for digit in (*code, 0)]).hypothesis.fuzz_one_input(b"\0")
    except _Fails:  # Otherwise the code is longer than Hypothesis allows, and it stays as it is.
        with suppress(_Fails):
            test_over([(0, radix - 1) for radix in radices])()
