"""A key for one search, so that work on a claim is never resumed after the claim has changed.

It follows functions into their constants, closures and the globals that they name, and stops at
installed libraries. Line numbers and comments play no part. The key is the same in every process.
"""

import dataclasses
import hashlib
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from exact_scmi.claims.search.rebuild import Unwritable, python
from exact_scmi.claims.search.sources import Searchable
from exact_scmi.errors import brief

_MOST_ITEMS = 1000  # Of a longer list, about this many are looked at, evenly spaced.
_LIBRARIES = tuple(f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix))


def fingerprint(*values: Any) -> str:
    # Each entry keeps its value alive, so that no id is used twice.
    known: dict[int, tuple[Any, str]] = {}

    def digest(value: Any) -> str:
        if id(value) not in known:
            known[id(value)] = value, "a cycle"
            if isinstance(value, set | frozenset):
                text = str(sorted(map(digest, value)))
            elif (parts := _parts(value)) is not None:
                text = str([digest(part) for part in parts])
            else:
                text = _text(value)
            hashed = hashlib.sha256(ascii((type(value).__name__, text)).encode())
            known[id(value)] = value, hashed.hexdigest()[:32]
        return known[id(value)][1]

    return digest(values)


def _parts(value: Any) -> Sequence[Any] | None:
    match value:
        case type():
            return None
        case list() | tuple():
            return [len(value), *value[:: 1 + len(value) // _MOST_ITEMS]]
        case dict():
            return [list(value.items())]
        case CodeType():
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        case FunctionType():
            cells = [cell.cell_contents for cell in value.__closure__ or () if _filled(cell)]
            return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, _used(value)]
        case MethodType():
            return [value.__func__, value.__self__]
        case partial():
            return [value.func, value.args, value.keywords]
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    if callable(value) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    return [vars(value)] if isinstance(value, Searchable) else None


def _filled(cell: Any) -> bool:
    with suppress(ValueError):
        return cell.cell_contents is not cell
    return False


def _used(function: FunctionType) -> Mapping[str, Any]:
    """The globals that a user's function names, and what it names of the modules among them."""
    if _is_library(function.__module__, function.__code__.co_filename):
        return {}
    names = list(dict.fromkeys(_names(function.__code__)))
    used = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, value in list(used.items()):
        if isinstance(value, ModuleType):
            own = not _is_library(value.__name__, getattr(value, "__file__", None))
            used[name] = [value.__name__, *(vars(value).get(n) for n in names if own)]
    return used


def _is_library(module: str | None, file: str | None) -> bool:
    ours = (module or "").partition(".")[0] == "exact_scmi"
    return ours or file is None or file.startswith(_LIBRARIES)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _text(value: Any) -> str:
    if isinstance(value, int):
        return hex(value)
    try:
        return python(value)
    except Unwritable:
        return re.sub(r" at 0x\w+", "", brief(value))
