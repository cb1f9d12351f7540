"""Forms to sympy expressions and back. Sympy only carries values here; it decides nothing."""

from collections import defaultdict
from functools import reduce
from typing import Any

import sympy
from gmpy2 import mpq

from exact_scmi.arithmetic import operations
from exact_scmi.arithmetic.forms import Atom, Form, Sum, add, atoms_below, from_ratio, is_symbolic
from exact_scmi.arithmetic.logarithms import tidy
from exact_scmi.arithmetic.rationals import ONE, read_rational
from exact_scmi.arithmetic.symbols import SYMBOLS, Ratio, terms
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

    def polynomial(p: Any) -> Any:
        return sympy.Add(
            *(
                rational(c) * sympy.Mul(*(SYMBOLS[name] ** e for name, e in exponents.items()))
                for c, exponents in terms(p)
            )
        )

    def convert(x: Form) -> Any:
        x = tidy(x)
        if not isinstance(x, Sum):
            return rational(x)
        parts = (
            rational(c) * (atoms[term] if isinstance(term, Atom) else sympy.log(term))
            for term, c in x.terms.items()
        )
        return sympy.Add(rational(x.constant), *parts)

    for term in atoms_below(form):
        if term.computed:
            raise InvalidInput("this value is known only by enclosures; use .enclosure(digits)")
        if isinstance(term.leaf, Ratio):
            content, factors = term.leaf.factors
            atoms[term] = sympy.Mul(rational(content), *(polynomial(p) ** e for p, e in factors))
        else:
            atoms[term] = _OPERATIONS[term.operation](*map(convert, term.arguments))
    return _by_logarithm(convert(form)) if is_symbolic(form) else convert(form)


def _by_logarithm(expression: Any) -> Any:
    """A closed form with each logarithm once, beside its coefficient in lowest terms."""
    parts = defaultdict(list)
    waiting = [(sympy.S.One, expression)]
    while waiting:
        outer, inner = waiting.pop()
        for term in sympy.Add.make_args(inner):
            kinds = sympy.sift(sympy.Mul.make_args(term), _is_rational_function, binary=True)
            plain, rest = outer * sympy.Mul(*kinds[0]), sympy.Mul(*kinds[1])
            if rest.is_Add:
                waiting.append((plain, rest))
            else:
                parts[rest].append(plain)
    return sympy.Add(*(sympy.factor(sympy.Add(*part)) * rest for rest, part in parts.items()))


def _is_rational_function(expression: Any) -> bool:
    return bool(expression.is_rational_function()) and not expression.has(sympy.log)


def from_sympy(value: Any) -> Form:
    if value.is_Symbol:
        return from_ratio(ONE, Ratio.of(value))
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
        f"the sympy value {brief(value)} is not built from "
        "rationals and symbols by + - * / ** exp and log"
    )
