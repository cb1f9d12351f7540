"""Calling a user's functions, and checking that what they return can serve as an exact key."""

import dataclasses
import inspect
import numbers
import pickle
import random
import sys
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from exact_scmi.arithmetic import Number, Real, number
from exact_scmi.errors import Error, InvalidInput, brief, call, call_text
from exact_scmi.probability import Distribution, trusted_law

# A number that is cheap as a key: an int if it is whole, a Fraction if it is rational.
Exact: TypeAlias = Any

_Result = TypeVar("_Result")
_PLAIN = {int, str, bool, bytes, Fraction, Decimal, type(None)}
# The first calls of a function are repeated several times each, and later ones now and then.
_EARLY_CALLS, _EARLY_REPEATS, _LATER_EVERY = 4, 8, 64


def exact_number(value: Real) -> Exact:
    if type(value) is int or (type(value) is Fraction and value.denominator > 1):
        return value
    read = number(value)
    if read.is_rational:
        fraction = read.to_fraction()
        return fraction if fraction.denominator > 1 else fraction.numerator
    if not read.is_finite:
        raise InvalidInput(f"{read} is not finite")
    return exact_key(read)


def exact_key(value: Any) -> Any:
    """The value, if it can be a state or a memory: hashable, with no float inside."""
    if type(value) in _PLAIN or (type(value) is tuple and _PLAIN.issuperset(map(type, value))):
        return value
    _refuse_symbols(value)
    if isinstance(value, Mapping) and not isinstance(value, Distribution):
        raise InvalidInput(
            f"a bare dict, {brief(value)}, could be weights or a law; "
            "write xs.Distribution({...}) for a random state, "
            "or tuple(sorted(d.items())) to keep a dict's contents"
        )
    try:
        hash(value)
    except TypeError as error:
        if isinstance(value, Number):
            advice = "keep what it was computed from"
        else:
            advice = "write a tuple for a list or an array, and a frozenset for a set"
        raise InvalidInput(f"{brief(value)} is not hashable ({error}); {advice}") from None
    _refuse_floats(value)
    return value


def _refuse_symbols(value: object) -> None:
    if (isinstance(value, Number) and value.symbols) or getattr(value, "free_symbols", None):
        raise InvalidInput(
            f"{value} has a symbol, which may stand only in a probability: which states, memories, "
            "losses or weights are equal would depend on its value"
        )


def _refuse_floats(value: object) -> None:
    _refuse_symbols(value)
    if isinstance(value, tuple | frozenset):
        parts: Any = value
    elif isinstance(value, numbers.Complex) and not isinstance(value, numbers.Rational):
        try:
            meant = f'Fraction("{Fraction(str(value)).limit_denominator(10**6)}")'
        except ValueError:
            meant = "a Fraction, or a marker such as None,"
        raise InvalidInput(
            f"the float {value} cannot be in a state or memory, as rounding would split or merge "
            f"them; write {meant} and divide with Fraction(a, b)"
        )
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    elif type(value).__eq__ is not object.__eq__:
        parts = getattr(value, "__dict__", {}).values()
    else:
        return
    for part in parts:
        if type(part) not in _PLAIN:
            _refuse_floats(part)


def law_of_states(value: Any) -> Distribution:
    """What a learner returned, as a law: a plain state is a sure one."""
    if not isinstance(value, Distribution):
        return trusted_law({exact_key(value): 1}, 1)
    for state in () if _PLAIN.issuperset(map(type, value)) else value:
        exact_key(state)
    return value


class Checked:
    """A user's function, called with the round if it declares `t`, and its result read by `read`.

    Enumeration is wrong if a function draws random numbers itself, so some calls are repeated and
    compared. With `watch`, every call is also checked against the global generators.
    """

    def __init__(
        self,
        role: str,
        function: Callable[..., Any],
        arguments: int,
        read: Callable[[Any], Any],
        watch: bool = False,
    ) -> None:
        self.role, self.function, self.read, self.watch = role, function, read, watch
        self.timed = takes_round(function, arguments)
        self.calls = 0

    def __call__(self, t: int, *arguments: Any) -> Any:
        keywords = {"t": t} if self.timed else {}
        before = generator_states() if self.watch else None
        result = self._once(arguments, keywords)
        if self.watch and before != generator_states():
            raise self._random("uses the global random generator", arguments, keywords)
        self.calls += 1
        repeats = _EARLY_REPEATS if self.calls <= _EARLY_CALLS else not self.calls % _LATER_EVERY
        for _ in range(repeats):
            if (again := self._once(arguments, keywords)) != result:
                raise self._random(_difference(result, again), arguments, keywords)
        return result

    def _once(self, arguments: tuple[Any, ...], keywords: dict[str, int]) -> Any:
        result = call(self.role, self.function, *arguments, **keywords)
        try:
            return self.read(result)
        except Error as error:
            place = call_text(self.role, *arguments, **keywords)
            raise type(error)(f"the result of {place}: {error}") from None

    def _random(self, how: str, arguments: tuple[Any, ...], keywords: dict[str, int]) -> Error:
        return InvalidInput(
            f"{call_text(self.role, *arguments, **keywords)} {how}. Each function must give equal "
            "results on equal arguments: instead of calling random, let the learner return an "
            "xs.Distribution of states, and keep what it must remember in the memory"
        )


def _difference(*results: Any) -> str:
    sure = [next(iter(r)) if isinstance(r, Distribution) and len(r) == 1 else r for r in results]
    return "gave {}, and on a repeated call {}".format(*map(brief, sure))


def takes_round(function: Callable[..., Any], arguments: int) -> bool:
    """Whether it has a parameter `t` beyond its positional arguments."""
    try:
        names = list(inspect.signature(function).parameters)
    except ValueError:  # Some built-in functions have no signature.
        return False
    return "t" in names[arguments:]


def require_function(role: str, function: object, *parameters: str) -> None:
    """Refuses what cannot be called as `role(*parameters)`."""
    usage = f"{role} must be a function {role}({', '.join(parameters)})"
    if not callable(function):
        raise InvalidInput(f"{usage}; got {brief(function)}")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return
    if "t" in list(signature.parameters)[: len(parameters)]:
        raise InvalidInput(
            f"{usage}; the round comes after those, as in {role}({', '.join(parameters)}, t). "
            f"It takes {signature}: rename t if that is not the round"
        )
    keywords = {"t": 1} if takes_round(function, len(parameters)) else {}
    try:
        signature.bind(*parameters, **keywords)
    except TypeError:
        raise InvalidInput(f"{usage}, with an optional last t; it takes {signature}") from None


def generator_states() -> tuple[object, object]:
    numpy_random = sys.modules.get("numpy.random")
    return random.getstate(), numpy_random and pickle.dumps(numpy_random.get_state(legacy=False))


def watching_generators(run: Callable[[bool], _Result]) -> _Result:
    """`run(False)`; but if the global generators moved, `run(True)`, to find which call moved them.

    Reading their states costs more than most calls do, so it is first done once around the whole.
    """
    before = generator_states()
    result = run(False)
    return result if before == generator_states() else run(True)
