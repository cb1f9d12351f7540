"""A canonical order for observations, so that a multiset of them has one spelling."""

from collections.abc import Iterable
from typing import Any

from exact_scmi.errors import Error


def canonical_order(values: Iterable[Any]) -> list[Any]:
    """Rising, if the values can be compared; else as they were listed."""
    listed = list(values)
    try:
        return sorted(listed)
    except (TypeError, Error):
        return listed
