import math
import random
from fractions import Fraction

import mpmath
import pytest

import exact_scmi as xs
from exact_scmi.arithmetic import rational
from exact_scmi.selection import enumeration
from exact_scmi.selection.boundary import stitched_above
from exact_scmi.selection.crossing import miss_probability

SIGN = {-1: "1/2", 1: "1/2"}


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ((1, 1, 0, "1/20", 4, 1), "3.13999361910438181508226530405"),
        ((100, 1, 0, "1/20", 4, None), "0.387819241235563716023804140435"),
        ((10**6, 1, 0, "1/20", 4, 1), "0.00504004060556321728477533031722"),
        ((100, "1/4", 0, "1/10", 4, None), "0.183581012301061240978202022365"),
        ((10, 1, 0, "1/20", 4, 50), "2.22031078095119756453612813375"),
        ((100, 8, 2, "1/20", 4, 1), "1.64260364333015404326921471442"),
        ((1000, 8, 2, "1/100", 2, 10), "0.518336437182623926992719748119"),
    ],
)
def test_stitched_values(arguments, value):
    assert xs.stitched_boundary(*arguments).decimal(30) == value
    assert xs.stitched_boundary(*arguments, lambda k: 2 ** (k + 1)).decimal(30) == value


def test_h_takes_a_real_argument():
    found = xs.stitched_boundary(7, 2, "1/3", "1/10", 3, 5, lambda k: 2 * (k + 1) ** 2)
    ell = math.log(2 * (math.log(14 / 5, 3) + 1) ** 2) + math.log(20)
    expected = (3**0.25 + 3**-0.25) * math.sqrt(14 * ell / 2) / 7 + (3**0.5 + 1) * ell / 21
    assert float(found) == pytest.approx(expected, rel=1e-12)


def test_no_rows_and_no_noise():
    assert xs.stitched_boundary(0) == math.inf
    assert xs.stitched_boundary(5, a=0) == 0


@pytest.mark.parametrize("n", [1, 3, 1000, 10**12])
def test_the_quick_radius_is_just_above_the_boundary(n):
    exact = xs.stitched_boundary(n, "7/3", alpha="1/960")
    assert exact < stitched_above(n, rational("7/3"), rational("1/960")) < exact + exact / 10**18


@pytest.mark.parametrize(
    ("step", "n", "a", "alpha", "chance"),
    [
        (SIGN, 30, 1, "1/2", "4004799/134217728"),
        (SIGN, 100, 1, "1/20", "512524713049251876805209577/316912650057057350374175801344"),
        ({0: "3/4", 1: "1/4"}, 40, "1/4", "1/2", f"14878050961235480373701/{2**79}"),
        (
            {-1: "1/6", 0: "2/3", 1: "1/6"},
            30,
            "1/3",
            "1/5",
            "302914421424674031601/13817119982545834868736",
        ),
    ],
)
def test_the_stitched_boundary_is_crossed_this_often(step, n, a, alpha, chance):
    assert miss_probability(step, lambda t: xs.stitched_boundary(t, a, alpha=alpha), n) == chance


def test_reaching_is_not_passing():
    assert xs.crossing_probability(SIGN, boundary=lambda n: 2, horizon=4) == "3/8"
    assert xs.crossing_probability(SIGN, 2, 4, strict=True) == "1/8"
    assert xs.crossing_probability(SIGN, 2, 10, strict=True, two_sided=True) == "175/256"
    assert xs.crossing_probability(SIGN, 2, 0) == 0


def test_the_reflection_principle():
    ends = sum(math.comb(500, k) * (1 + (2 * k - 500 > 20)) for k in range(260, 501))
    assert xs.crossing_probability(SIGN, 20, 500) == Fraction(ends, 2**500)


@pytest.mark.parametrize("seed", range(60))
def test_against_every_path(seed):
    rng = random.Random(seed)
    pool = [-3, -1, 0, 1, 2, 4, Fraction(1, 2), Fraction(-2, 3), Fraction(1001, 1000)]
    step = xs.Distribution.from_weights(
        {value: rng.randint(1, 5) for value in rng.sample(pool, rng.randint(1, 3))}
    )
    kinds = [-1, 0, 1, 2, 3, 5, Fraction(5, 2), xs.sqrt(7), xs.log(20), math.inf, math.inf]
    limits = [rng.choice(kinds[3 * (seed % 3 > 0) :]) for _ in range(6)]
    for strict in False, True:
        for two_sided in False, True:
            options = {"strict": strict, "two_sided": two_sided}
            fast = xs.crossing_probability(step, limits.__getitem__, 5, **options)
            assert fast == enumeration.crossing_probability(step, limits.__getitem__, 5, **options)


def test_the_slow_twin_takes_the_same_arguments():
    sign = {-1: "1/2", 1: "1/2"}
    assert enumeration.crossing_probability(sign, 2, 4) == "3/8"
    with pytest.raises(xs.InvalidInput, match="horizon must be a whole number"):
        enumeration.crossing_probability(sign, 2, -1)
    with pytest.raises(xs.TooLarge, match="raise max_paths"):
        enumeration.crossing_probability(sign, 2, 10**12)


def test_a_tie_that_doubles_cannot_see():
    hair = xs.sqrt(2) * Fraction(1, 10**60)
    assert xs.crossing_probability(SIGN, 1 + hair, 1) == 0
    assert xs.crossing_probability(SIGN, 1 - hair, 1, strict=True) == "1/2"
    whole = xs.log(6) / (xs.log(2) + xs.log(3))
    assert xs.crossing_probability(SIGN, whole, 1) == "1/2"
    assert xs.crossing_probability(SIGN, whole, 1, strict=True) == 0


def test_irrational_probabilities():
    p = 1 / xs.sqrt(2)
    found = xs.crossing_probability({1: p, -1: 1 - p}, 1, 3)
    assert float(found) == pytest.approx(float(mpmath.sqrt(0.5) + (1 - mpmath.sqrt(0.5)) / 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xs.stitched_boundary(5, alpha=1), "alpha must lie strictly between 0 and 1"),
        (lambda: xs.stitched_boundary(5, gamma=1), "gamma must be greater than 1"),
        (lambda: xs.stitched_boundary(5, a=-1), "a must not be negative"),
        (lambda: xs.stitched_boundary(5, m=0), "m must be positive"),
        (lambda: xs.stitched_boundary(2.5), "n must be a whole number"),
        (lambda: xs.stitched_boundary(5, h=lambda k: "1/100"), "h is below alpha/2"),
        (lambda: xs.crossing_probability({"up": 1}, 1, 3), "a value of the step"),
        (lambda: xs.crossing_probability({1: "1/3"}, 1, 3), "the step: the probabilities sum"),
        (lambda: xs.crossing_probability(SIGN, lambda n: 5 * n**0.5, 3), r"boundary\(2\).*xs.sqrt"),
        (lambda: xs.crossing_probability(SIGN, lambda n: [9][n - 1], 3), r"boundary\(2\) raised"),
        (lambda: xs.crossing_probability(SIGN, 1, -1), "horizon must be a whole number"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(xs.InvalidInput, match=message):
        call()


@pytest.mark.parametrize("step", [SIGN, {0: "1/3", 1: "1/3", -1000: "1/3"}])
def test_the_budget(step):
    with pytest.raises(xs.TooLarge, match="raise max_states"):
        xs.crossing_probability(step, 3, 10**9, max_states=5000)
