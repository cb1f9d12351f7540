"""What a `Number` holds: a rational, or a `Sum` of rational multiples of terms.

A term is an int n > 1, which stands for log n, or an `Atom`, one operation on other forms. A sum
without atoms is log-linear. Like terms are collected on construction, and atoms are interned, so an
expression minus itself is the rational 0 without any evaluation.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

from flint import arb
from gmpy2 import mpq

from exact_scmi.arithmetic.rationals import ONE, ZERO, pairwise_sum

Operation = Literal["product", "inverse", "sqrt", "exp", "log", "computed"]


class Atom:
    """An operation on forms, or (`computed`) a `source` that gives a ball at a number of bits."""

    __slots__ = ("__weakref__", "arguments", "ball", "bits", "operation", "size", "source")

    def __init__(
        self,
        operation: Operation,
        arguments: "tuple[Form, ...]",
        source: Callable[[int], arb] | None,
    ) -> None:
        self.operation = operation
        self.arguments = arguments
        self.source = source
        self.size: int = min(1 + sum(map(size, arguments)), 10**9)
        self.bits, self.ball = 0, arb("nan")  # The best evaluation so far.

    def __reduce__(self) -> tuple[Any, ...]:
        return atom, (self.operation, self.arguments, self.source)


Term: TypeAlias = int | Atom


class Sum:
    """`constant + Σ coefficient · term`, with at least one term and no zero coefficient.

    `==` is equality of representation, which implies equality of value but does not follow from it.
    """

    __slots__ = ("_hash", "atoms", "ball", "bits", "constant", "terms")

    def __init__(self, constant: mpq, terms: dict[Term, mpq]) -> None:
        self.constant = constant
        self.terms = terms
        self.atoms = [term for term in terms if type(term) is Atom]
        self.bits = 0
        self.ball: arb | None = None
        self._hash: int | None = None

    def __eq__(self, other: object) -> bool:
        return type(other) is Sum and self.constant == other.constant and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.constant, frozenset(self.terms.items())))
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Sum, (self.constant, self.terms)


Form: TypeAlias = Sum | mpq

_ATOMS: WeakValueDictionary[object, Atom] = WeakValueDictionary()


def atom(
    operation: Operation, arguments: tuple[Form, ...], source: Callable[[int], arb] | None = None
) -> Atom:
    key = (operation, frozenset(arguments), id(source))  # The one binary operation commutes.
    known = _ATOMS.get(key)
    if known is None:
        known = _ATOMS[key] = Atom(operation, arguments, source)
    return known


def apply(operation: Operation, *arguments: Form) -> Sum:
    """The operation as it stands, unsimplified."""
    return Sum(ZERO, {atom(operation, arguments): ONE})


def linear(constant: mpq, terms: Mapping[Any, mpq]) -> Form:
    kept = {term: c for term, c in terms.items() if c and term != 1}
    return Sum(constant, kept) if kept else constant


def add(forms: Iterable[Form]) -> Form:
    constants, terms = [ZERO], dict[Term, mpq]()
    for form in forms:
        if not isinstance(form, Sum):
            constants.append(form)
            continue
        constants.append(form.constant)
        shared = {term: terms[term] + form.terms[term] for term in terms.keys() & form.terms.keys()}
        terms |= form.terms
        terms |= shared
    return linear(pairwise_sum(constants), terms)


def scale(form: Form, factor: mpq) -> Form:
    if not isinstance(form, Sum):
        return form * factor
    if not factor or factor == 1:
        return form if factor else ZERO
    return Sum(form.constant * factor, {term: c * factor for term, c in form.terms.items()})


def subtract(left: Form, right: Form) -> Form:
    return add((left, scale(right, -ONE)))


def size(form: Form) -> int:
    """How many terms it would take to write the form out."""
    if not isinstance(form, Sum):
        return 1
    return len(form.terms) + sum(term.size for term in form.atoms)


def atoms_below(form: Form, known: Callable[[Atom], bool] = lambda _: False) -> list[Atom]:
    """Each atom in the form once, after those it is made of, not entering the `known` ones."""
    order: dict[Atom, None] = {}
    stack = [(term, False) for term in reversed(form.atoms)] if isinstance(form, Sum) else []
    while stack:  # Not recursion: a user's loop may nest thousands deep.
        term, entered = stack.pop()
        if entered:
            order[term] = None
        elif term not in order and not known(term):
            stack.append((term, True))
            stack += [(a, False) for x in term.arguments if isinstance(x, Sum) for a in x.atoms]
    return list(order)


def is_computed(form: Form) -> bool:
    """Whether some part of the form is known only by its enclosures."""
    return any(term.source for term in atoms_below(form))
