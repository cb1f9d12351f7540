"""Writes integers as products of powers of pairwise coprime ones, without factoring large ones.

Logarithms of pairwise coprime integers above 1 are independent over the rationals, of each other
and of 1. So a log-linear form on a coprime base is zero only if every coefficient is.

Word-sized numbers are factored. The rest are refined by halves, and the members of two halves that
share a factor are found with product trees, so the cost is near linear in the number of digits.
"""

from collections.abc import Iterable, Iterator, Sequence

from flint import fmpz
from gmpy2 import gcd, iroot, is_power, mpz, next_prime, primorial, remove

Powers = dict[int, int]

_WORD = 2**64
_SMALL_PRIMES = primorial(4096)
_FEW = 12  # Up to this many numbers, comparing all pairs beats building trees.


def coprime_powers(numbers: Iterable[int]) -> dict[int, Powers]:
    """Each positive integer as `{base: exponent}`, all bases coprime and none a perfect power."""
    peeled = {n: _peel(n) for n in numbers}
    large = list({rest for _, rest in peeled.values() if rest > 1})
    if not large:
        return {n: powers for n, (powers, _) in peeled.items()}
    primes = list({mpz(p) for powers, _ in peeled.values() for p in powers})
    base = [_least_root(b) for b in _merge(_refine(large), primes)]
    over_base: dict[mpz, Powers] = {rest: {} for rest in (1, *large)}
    for rest, b in _sharing(large, base):
        over_base[rest][int(b)] = remove(rest, b)[1]
    return {n: powers | over_base[rest] for n, (powers, rest) in peeled.items()}


def _peel(n: int) -> tuple[Powers, mpz]:
    """The prime powers of n that are cheap to find, and what is left, which is prime to them."""
    powers, rest = {}, mpz(n)
    if rest >= _WORD:
        for p, _ in fmpz(int(gcd(rest, _SMALL_PRIMES))).factor():
            rest, powers[int(p)] = remove(rest, int(p))
        if rest >= _WORD:
            return powers, rest
    return powers | {int(p): int(e) for p, e in fmpz(int(rest)).factor()}, 1


def _least_root(n: mpz) -> mpz:
    degree = mpz(2)
    while is_power(n):
        root, exact = iroot(n, degree)
        n, degree = (root, degree) if exact else (n, next_prime(degree))
    return n


def _refine(numbers: Sequence[mpz]) -> list[mpz]:
    """A coprime base of any integers above 1."""
    if len(numbers) <= _FEW:
        return pairwise_base(numbers)
    half = len(numbers) // 2
    return _merge(_refine(numbers[:half]), _refine(numbers[half:]))


def pairwise_base(numbers: Iterable[mpz]) -> list[mpz]:
    """A coprime base by the definition: split two numbers at their gcd until no two share one."""
    base: list[mpz] = []
    waiting = [n for n in numbers if n > 1]
    while waiting:
        n = waiting.pop()
        for i, b in enumerate(base):
            if (g := gcd(n, b)) > 1:
                del base[i]
                waiting += [part for part in (g, remove(n, g)[0], remove(b, g)[0]) if part > 1]
                break
        else:
            base.append(n)
    return base


def _merge(left: list[mpz], right: list[mpz]) -> list[mpz]:
    """A coprime base of two coprime bases.

    A prime divides at most one number on each side, so the pairs that share a factor involve
    disjoint primes, and each pair is refined on its own.
    """
    rests = ({a: a for a in left}, {b: b for b in right})
    base = []
    for pair in _sharing(left, right):
        parts = []
        for rest, n in zip(rests, pair, strict=True):
            before, g = rest[n], gcd(*pair)
            while (g := gcd(rest[n], g)) > 1:
                rest[n] = remove(rest[n], g)[0]
            parts.append(before // rest[n])
        base += pairwise_base(parts)
    return base + [n for rest in rests for n in rest.values() if n > 1]


def _sharing(left: Sequence[mpz], right: Sequence[mpz]) -> Iterator[tuple[mpz, mpz]]:
    """Every pair from the two sides with a common factor."""
    if not left or not right:
        return
    tree = _product_tree(right)
    # An entry is a node of the tree, and the numbers that share with its parent: each beside what
    # it shares, which is all that the nodes below need to see.
    stack = [(len(tree) - 1, 0, list(zip(left, left, strict=True)))]
    while stack:
        depth, index, candidates = stack.pop()
        shares = _gcds(tree[depth][index], [share for _, share in candidates])
        found = [(n, g) for (n, _), g in zip(candidates, shares, strict=True) if g > 1]
        if depth == 0:
            yield from ((n, right[index]) for n, _ in found)
        elif found:
            children = range(2 * index, min(2 * index + 2, len(tree[depth - 1])))
            stack += [(depth - 1, child, found) for child in children]


def _product_tree(numbers: Sequence[mpz]) -> list[Sequence[mpz]]:
    tree = [numbers]
    while len(level := tree[-1]) > 1:
        products = [a * b for a, b in zip(level[::2], level[1::2], strict=False)]
        tree.append([*products, *level[2 * len(products) :]])
    return tree


def _gcds(large: mpz, numbers: Sequence[mpz]) -> list[mpz]:
    """The gcd of one large integer with each of many, by a remainder tree."""
    if len(numbers) <= _FEW:
        return [gcd(large, n) for n in numbers]
    remainders = [large]
    for level in reversed(_product_tree(numbers)):
        remainders = [remainders[i >> 1] % n for i, n in enumerate(level)]
    return list(map(gcd, remainders, numbers))
