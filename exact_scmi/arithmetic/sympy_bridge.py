"""Forms to sympy expressions and back. Sympy only carries values here; it decides nothing."""

from functools import reduce
from typing import Any

import sympy
from gmpy2 import mpq

from exact_scmi.arithmetic import operations
from exact_scmi.arithmetic.forms import Atom, Form, Sum, add, atoms_below
from exact_scmi.arithmetic.logarithms import tidy
from exact_scmi.arithmetic.rationals import ONE, read_rational
from exact_scmi.errors import InvalidInput, brief

_OPERATIONS = {
    "product": sympy.Mul,
    "inverse": lambda x: 1 / x,
    "sqrt": sympy.sqrt,
    "exp": sympy.exp,
    "log": sympy.log,
}


def to_sympy(form: Form) -> Any:
    atoms: dict[Atom, Any] = {}

    def rational(c: mpq) -> Any:
        return sympy.Rational(int(c.numerator), int(c.denominator))

    def convert(x: Form) -> Any:
        x = tidy(x)
        if not isinstance(x, Sum):
            return rational(x)
        terms = (
            rational(c) * (atoms[term] if isinstance(term, Atom) else sympy.log(term))
            for term, c in x.terms.items()
        )
        return sympy.Add(rational(x.constant), *terms)

    for term in atoms_below(form):
        if term.source:
            raise InvalidInput("this value is known only by enclosures; use .enclosure(digits)")
        atoms[term] = _OPERATIONS[term.operation](*map(convert, term.arguments))
    return convert(form)


def from_sympy(value: Any) -> Form:
    if value.is_Rational or value.is_Float:
        return read_rational(value if value.is_Rational else float(value))
    if value is sympy.E:
        return operations.exp(ONE)
    if isinstance(value, sympy.Add):
        return add(map(from_sympy, value.args))
    if isinstance(value, sympy.Mul):
        return reduce(operations.multiply, map(from_sympy, value.args))
    if isinstance(value, sympy.exp):
        return operations.exp(from_sympy(value.args[0]))
    if isinstance(value, sympy.Pow):
        return operations.power(*map(from_sympy, value.args))
    if isinstance(value, sympy.log):
        return operations.log(from_sympy(value.args[0]))
    raise InvalidInput(
        f"the sympy value {brief(value)} is not built from rationals by + - * / ** exp and log"
    )
