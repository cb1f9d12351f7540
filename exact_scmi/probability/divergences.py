"""How far one law is from another."""

from exact_scmi.arithmetic import INFINITY, Number, explained, log, number, total
from exact_scmi.errors import InvalidInput, brief
from exact_scmi.probability.distribution import Distribution, Law, as_law
from exact_scmi.probability.explanation import Explanation, Term
from exact_scmi.probability.joint import Joint


def kl(p: Law | Joint, q: Law | Joint) -> Number:
    """KL(p ‖ q) in nats; infinite if p has an outcome that q has not.

    >>> kl({0: 1}, {0: "1/2", 1: "1/2"}), kl({0: "1/2", 1: "1/2"}, {0: 1})
    (log(2), inf)
    """
    first, second = _aligned(p, q)
    if any(value not in second for value in first):
        found: Number = INFINITY
    else:
        found = total(chance * log(chance / second[value]) for value, chance in first.items())
    row = Term({}, number(1), {"p": first, "q": second}, found, found)
    return explained(found, lambda: Explanation("KL(p ‖ q)", (row,)))


def total_variation(p: Law | Joint, q: Law | Joint) -> Number:
    """The largest difference between the chances that p and q give to one event."""
    first, second = _aligned(p, q)
    return total(abs(first[v] - second[v]) for v in dict.fromkeys([*first, *second])) / 2


def _aligned(p: Law | Joint, q: Law | Joint) -> tuple[Distribution, Distribution]:
    if not isinstance(p, Joint) and not isinstance(q, Joint):
        return as_law(p, "the first law"), as_law(q, "the second law")
    if not isinstance(p, Joint) or not isinstance(q, Joint):
        raise InvalidInput("compare two tables or two laws; joint.law(name) gives a table's law")
    if set(p.names) != set(q.names):
        raise InvalidInput(f"the tables' variables differ: {brief(p.names)} and {brief(q.names)}")
    return p.law(), q.law(list(p.names))
