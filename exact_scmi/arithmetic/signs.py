"""Decides the sign of a form: by balls where it is not zero, by algebra where it is."""

from gmpy2 import mpq

from exact_scmi.arithmetic.balls import FIRST_BITS, ball, ball_sign, bits_for, rising_bits
from exact_scmi.arithmetic.forms import Form, Sum, apply, is_computed, linear, subtract
from exact_scmi.arithmetic.logarithms import canonical
from exact_scmi.arithmetic.ties import vanishes
from exact_scmi.errors import Undecided

MAX_DIGITS = 5000
MAX_COMPUTED_DIGITS = 250  # Each try at a computed value reruns its whole computation.
_MOST_ROOTS_SQUARED = 4


def digit_budget(form: Form) -> int:
    return MAX_COMPUTED_DIGITS if is_computed(form) else MAX_DIGITS


def sign(form: Form, max_digits: int | None = None) -> int:
    """-1, 0 or 1. Only an expression can raise `Undecided`, after `max_digits` of precision."""
    if not isinstance(form, Sum):
        return (form > 0) - (form < 0)  # type: ignore[no-any-return]
    if found := ball_sign(ball(form, FIRST_BITS)):
        return found
    if not form.atoms:
        form = canonical(form)
        if not isinstance(form, Sum):
            return sign(form)
        # A coefficient survived on a coprime base, so the value is not zero and this ends.
        return next(filter(None, (ball_sign(ball(form, bits)) for bits in rising_bits())))
    if vanishes(form) or _vanishes_by_squaring(form):
        return 0
    digits = digit_budget(form) if max_digits is None else max_digits
    for bits in rising_bits(2 * FIRST_BITS, bits_for(digits)):
        value = ball(form, bits)
        if (found := ball_sign(value)) or value.is_zero():
            return found
    raise Undecided(
        f"two values cannot be told apart at {digits:,} digits, and algebra does not show them "
        "equal; x.compare(y, max_digits=...) looks further"
    )


def _vanishes_by_squaring(form: Sum) -> bool:
    """Sees ties like √(3 + 2√2) = 1 + √2: of one sign, and equal when squared."""
    roots = [term for term in form.atoms if term.operation == "sqrt"]
    for root in roots if len(roots) <= _MOST_ROOTS_SQUARED else ():
        left = linear(mpq(0), {root: form.terms[root]})
        right = subtract(left, form)
        if ball_sign(ball(left, FIRST_BITS)) * ball_sign(ball(right, FIRST_BITS)) == 1 and vanishes(
            subtract(apply("product", left, left), apply("product", right, right))
        ):
            return True
    return False
