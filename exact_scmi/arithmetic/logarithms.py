"""The canonical form of a sum's logarithms."""

from collections import defaultdict

from gmpy2 import mpq

from exact_scmi.arithmetic.coprime import coprime_powers
from exact_scmi.arithmetic.forms import Form, Sum, linear
from exact_scmi.arithmetic.rationals import pairwise_sum

SMALL = 2000


def canonical(form: Form) -> Form:
    """The same value, with its logarithms on a coprime base, in rising order.

    A log-linear value is rational exactly when this returns a rational.
    """
    if not isinstance(form, Sum):
        return form
    parts: defaultdict[int, list[mpq]] = defaultdict(list)
    for n, powers in coprime_powers(n for n in form.terms if isinstance(n, int)).items():
        for base, exponent in powers.items():
            parts[base].append(form.terms[n] * exponent)
    logs = {base: pairwise_sum(parts[base]) for base in sorted(parts)}
    return linear(form.constant, logs | {term: form.terms[term] for term in form.atoms})


def tidy(form: Form) -> Form:
    """The canonical form where that is cheap, else the form as it is."""
    return canonical(form) if isinstance(form, Sum) and len(form.terms) <= SMALL else form
