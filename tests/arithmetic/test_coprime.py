import itertools
import math
import random

import gmpy2
import pytest

from exact_scmi.arithmetic.coprime import coprime_powers, pairwise_base


@pytest.mark.parametrize("seed", range(25))
def test_product_trees_agree_with_pairwise_gcds(seed):
    rng = random.Random(seed)
    primes = [
        int(gmpy2.next_prime(rng.getrandbits(rng.choice([4, 14, 40, 70])))) for _ in range(40)
    ]
    numbers = [
        math.prod(p ** rng.randint(1, 3) for p in rng.sample(primes, rng.randint(0, 4)))
        for _ in range(rng.choice([3, 20, 90]))
    ]
    found = coprime_powers(numbers)
    base = {b for powers in found.values() for b in powers}
    assert all(math.prod(b**e for b, e in found[n].items()) == n for n in numbers)
    assert all(math.gcd(a, b) == 1 for a, b in itertools.combinations(base, 2))
    assert not any(gmpy2.is_power(b) for b in base)
    for slow in pairwise_base(map(gmpy2.mpz, numbers)):
        for b in base:
            slow = gmpy2.remove(slow, b)[0]
        assert slow == 1
