"""Proves that an expression is zero, by algebra. It never errs, but it may fail to see a tie.

The expression is expanded into a sum of monomials, with rational exponents, in these generators:

- a member b of a coprime base, whose exponent is kept in [0, 1), so that √2·√3 and √6 meet;
- the logarithm of a generator, and the exponential of a monomial;
- a named sum, for what stands under a root, a logarithm or a fraction bar. Sums that are rational
  multiples of each other get one name, which collects their roots;
- a computed value, which is opaque.

Whole powers of the named sums are then multiplied out. If nothing is left, the expression is zero.
"""

from collections.abc import Hashable, Iterable
from typing import TypeAlias

from gmpy2 import mpq

from exact_scmi.arithmetic.coprime import Powers, coprime_powers
from exact_scmi.arithmetic.forms import Atom, Form, Sum, atoms_below
from exact_scmi.arithmetic.rationals import HALF, ONE, ZERO

Monomial: TypeAlias = tuple[tuple[int, mpq], ...]  # (generator, exponent), in rising order
Polynomial: TypeAlias = dict[Monomial, mpq]

MAX_WORK = 2_000_000
_MAX_POWER = 100_000


class _TooHard(Exception):
    pass


def vanishes(form: Form) -> bool:
    """True only if the form is exactly zero."""
    base: dict[int, Powers] = {}
    while True:
        # Which integers need a common base shows only during the expansion, so it is repeated.
        algebra = _Algebra(base)
        try:
            if not algebra.multiplied_out(algebra.expand(form)):
                return True
        except _TooHard:
            if algebra.integers <= base.keys():
                return False
        if algebra.integers <= base.keys():
            return False
        base = coprime_powers(algebra.integers | base.keys())


def _add(polynomials: Iterable[tuple[mpq, Polynomial]]) -> Polynomial:
    total: Polynomial = {}
    for factor, polynomial in polynomials:
        for monomial, c in polynomial.items():
            total[monomial] = total.get(monomial, ZERO) + factor * c
    return {monomial: c for monomial, c in total.items() if c}


class _Algebra:
    def __init__(self, base: dict[int, Powers]) -> None:
        self.base = base
        self.integers: set[int] = set()
        self.numbers: dict[tuple[str, Hashable], int] = {}
        self.generators: list[tuple[str, Hashable]] = []
        self.radicals: dict[int, int] = {}
        self.sums: dict[int, Polynomial] = {}
        self.not_negative: set[int] = set()
        self.atoms: dict[Atom, Polynomial] = {}
        self.work = 0

    def expand(self, form: Form) -> Polynomial:
        for term in atoms_below(form):
            self.atoms[term] = self._atom(term, *map(self._sum, term.arguments))
        return self._sum(form)

    def multiplied_out(self, x: Polynomial) -> Polynomial:
        """A non-zero multiple of x in which each named sum has an exponent in [0, 1)."""
        for name, definition in reversed(self.sums.items()):
            wholes = {monomial: int(dict(monomial).get(name, ZERO) // 1) for monomial in x}
            if not any(wholes.values()):
                continue
            least = min(0, *wholes.values())
            by_power: dict[int, list[tuple[mpq, Polynomial]]] = {}
            for monomial, whole in wholes.items():
                rest = self._monomial([*monomial, (name, mpq(-whole))])
                by_power.setdefault(whole - least, []).append((x[monomial], rest))
            x = {}
            for power in range(max(by_power), -1, -1):  # Horner's rule
                x = _add([(ONE, self._multiply(x, definition)), *by_power.get(power, [])])
        return x

    def _sum(self, form: Form) -> Polynomial:
        if not isinstance(form, Sum):
            return {(): form} if form else {}
        terms = (
            (c, self.atoms[term] if isinstance(term, Atom) else self._log_of_rational(mpq(term)))
            for term, c in form.terms.items()
        )
        return _add([(form.constant, {(): ONE}), *terms])

    def _atom(self, term: Atom, *x: Polynomial) -> Polynomial:
        match term.operation:
            case "product":
                return self._multiply(*x)
            case "inverse":
                c, monomial = self._as_monomial(x[0], not_negative=False)
                return _add([(1 / c, self._monomial((g, -e) for g, e in monomial))])
            case "sqrt":
                if not x[0]:
                    return {}
                c, monomial = self._as_monomial(x[0], not_negative=True)
                return self._monomial((g, e * HALF) for g, e in [*monomial, *self._factors(c)])
            case "log":
                c, monomial = self._as_monomial(x[0], not_negative=True)
                return _add((e, self._log(g)) for g, e in [*monomial, *self._factors(c)])
            case "exp":
                return self._monomial((self._exp(monomial), c) for monomial, c in x[0].items())
            case "computed":
                return {((self._generator("computed", term), ONE),): ONE}

    def _generator(self, kind: str, key: Hashable, not_negative: bool = False) -> int:
        number = self.numbers.setdefault((kind, key), len(self.generators))
        if number == len(self.generators):
            self.generators.append((kind, key))
        if not_negative:
            self.not_negative.add(number)
        return number

    def _factors(self, c: mpq) -> list[tuple[int, mpq]]:
        """A positive rational as powers of generators. An integer new to the base stays whole."""
        factors = []
        for n, side in ((int(c.numerator), ONE), (int(c.denominator), -ONE)):
            if n > 1:
                self.integers.add(n)
                for b, exponent in self.base.get(n, {n: 1}).items():
                    self.radicals[g := self._generator("integer", b, not_negative=True)] = b
                    factors.append((g, side * exponent))
        return factors

    def _log_of_rational(self, c: mpq) -> Polynomial:
        return _add((e, self._log(g)) for g, e in self._factors(c))

    def _log(self, generator: int) -> Polynomial:
        kind, key = self.generators[generator]
        if kind == "exp" and isinstance(key, tuple):
            return {key: ONE}
        return {((self._generator("log", generator, kind == "integer"), ONE),): ONE}

    def _exp(self, monomial: Monomial) -> int:
        if len(monomial) == 1 and monomial[0][1] == 1:
            kind, key = self.generators[monomial[0][0]]
            if kind == "log" and isinstance(key, int):
                return key
        return self._generator("exp", monomial, not_negative=True)

    def _as_monomial(self, x: Polynomial, not_negative: bool) -> tuple[mpq, Monomial]:
        """x as a rational times a monomial; of factors that are not negative, if x is not."""
        if not x:
            raise _TooHard
        first = min(x)
        signs_known = x[first] > 0 and all(g in self.not_negative for g, _ in first)
        if len(x) == 1 and (signs_known or not not_negative):
            return x[first], first
        content = abs(x[first])
        definition = {monomial: c / content for monomial, c in x.items()}
        name = self._generator("sum", frozenset(definition.items()), not_negative)
        self.sums[name] = definition
        return content, ((name, ONE),)

    def _monomial(self, factors: Iterable[tuple[int, mpq]]) -> Polynomial:
        exponents: dict[int, mpq] = {}
        for g, e in factors:
            exponents[g] = exponents.get(g, ZERO) + e
        coefficient = ONE
        for g in exponents.keys() & self.radicals.keys():
            whole, exponents[g] = divmod(exponents[g], 1)
            if abs(whole) > _MAX_POWER:
                raise _TooHard
            coefficient *= mpq(self.radicals[g]) ** whole
        return {tuple(sorted((g, e) for g, e in exponents.items() if e)): coefficient}

    def _multiply(self, x: Polynomial, y: Polynomial) -> Polynomial:
        self.work += 1 + 10 * len(x) * len(y)
        if self.work > MAX_WORK:
            raise _TooHard
        return _add((a * b, self._monomial(m + n)) for m, a in x.items() for n, b in y.items())
