import pickle
import random
from fractions import Fraction as F

import networkx as nx
import pytest
import sympy

import exact_scmi as xs
from exact_scmi import at_most, equal, exp, log, prove, sqrt
from tests.sequential.processes import FAIR, majority, zero_one

P, Q = sympy.symbols("p q")


def vote(p, rounds=3):
    return xs.Process(rounds=rounds, data={0: 1 - p, 1: p}, learn=majority, loss=zero_one)


def noisy(p, q):
    return xs.Process(
        rounds=2,
        data={0: 1 - p, 1: p},
        learn=lambda past, z: xs.Distribution({majority(past, z): 1 - q, 1 - majority(past, z): q}),
        loss=zero_one,
    )


def entropy(p):
    return xs.Joint(["x"], {(1,): p, (0,): 1 - p}).entropy("x")


def test_a_table_gives_closed_forms():
    assert entropy(P) == -P * sympy.log(P) - (1 - P) * sympy.log(1 - P)
    assert entropy(P) != entropy(Q)
    assert entropy(P).at(p="1/3") == entropy(F(1, 3))
    assert pickle.loads(pickle.dumps(entropy(P * Q))) == entropy(P * Q)
    pair = xs.Joint.iid(["x", "y"], {1: P, 0: 1 - P})
    assert pair.independent("x", "y")
    assert pair.entropy() == 2 * entropy(P)
    assert pair.probability({"x": 1}, lambda x, y: x or y).to_sympy().equals(1 / (2 - P))


def test_a_process_gives_closed_forms():
    result = xs.analyse(vote(P, rounds=1))
    assert str(result.gap) == "-2*p*(p - 1)"
    assert str(result.scmi()) == "-2*p*(p - 1)*log(2)"
    assert result.gap.latex() == r"- 2 p \left(p - 1\right)"
    closed, exact = xs.analyse(noisy(P, Q)), xs.analyse(noisy(F(1, 3), F(1, 5)))
    assert closed.gap.at(p="1/3", q="1/5") == exact.gap
    assert closed.scmi().at(p="1/3").at(q="1/5") == exact.scmi()
    tree = xs.selector_tree(noisy(P, Q))
    past = ["z0_1", "z1_1", "u_1", "w_1", "z0_2", "z1_2"]
    assert tree.information("l0_2", "u_2", past) == closed.rounds[1].scmi()


def test_a_network_gives_rational_functions():
    def effect(p):
        coin = xs.Distribution.bernoulli
        graph = nx.DiGraph([("z", "x"), ("z", "y"), ("x", "y")])
        tables = {
            "z": coin("1/2"),
            "x": lambda z: coin(1 - p if z else p),
            "y": lambda x, z: coin(F(1 + x + 2 * z, 5)),
        }
        return xs.Effect(xs.Network(graph, tables), "x", "y", value=1, baseline=0)

    assert effect(P).adjust(set()).bias == (2 - 4 * P) / 5
    assert effect(P).adjust({"z"}).variance == 6 / (25 * P) + 4 / (25 * (1 - P))
    assert effect(P).adjust({"z"}).variance.at(p="1/4") == F(88, 75)


def test_a_check_with_free_symbols_settles_identities_only():
    report = xs.check(vote(P, rounds=2))
    assert report["scmi.lem1"].status == "holds"
    assert report["scmi.thm2"].status == "undecided"
    assert "xs.prove" in report["scmi.thm2"].reason


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learn": lambda past, z: z if 2 * P > 1 else 0}, "branches on a symbol"),
        ({"learn": lambda past, z: z if xs.number(P) > "1/2" else 0}, "depends on the symbol p"),
        ({"learn": lambda past, z: (z, P)}, "may stand only in a probability"),
        ({"loss": lambda w, z: P * w}, "may stand only in a probability"),
        ({"data": {0: P, 1: P}}, "sum to 2\\*p, not 1"),
    ],
)
def test_symbols_that_are_refused(changes, message):
    given = {"rounds": 1, "data": FAIR, "learn": lambda past, z: z, "loss": zero_one}
    with pytest.raises(xs.InvalidInput, match=message):
        xs.analyse(xs.Process(**given | changes))


@pytest.mark.parametrize("id", ["scmi.thm2", "scmi.thm2.sharp", "scmi.lem1", "scmi.thm7"])
def test_theorems_for_majority_on_a_range(id):
    verdict = prove(lambda p: xs.statement(id)(vote(p)), p=("1/100", "99/100"))
    assert verdict.status == "holds", verdict.reason


def parabola(p):
    return at_most(4 * p * (1 - p) * log(2), entropy(p))


def test_a_point_of_equality_is_named():
    assert prove(parabola, p=("1/100", "49/100")).status == "holds"
    verdict = prove(parabola, p=("1/100", "2/3"))
    low, high = verdict.values["p"]
    assert verdict.status == "undecided"
    assert F(499, 1000) < low < F(1, 2) < high < F(501, 1000)


def test_a_narrow_failure_is_found_at_a_rational_point():
    def narrow(p):
        return at_most("1e-12", (p - 1 / sqrt(2)) ** 2)

    verdict = prove(narrow, p=(0, 1))
    assert verdict.status == "fails"
    assert narrow(verdict.values["p"].to_fraction()).status == "fails"


def test_two_parameters():
    def pinsker(c):
        return lambda p, q: at_most(c * (p - q) ** 2, xs.kl({0: p, 1: 1 - p}, {0: q, 1: 1 - q}))

    box = {"p": ("1/10", "2/5"), "q": ("1/2", "9/10")}
    assert prove(pinsker(2), **box).status == "holds"
    assert prove(pinsker(F(21, 10)), **box).status == "fails"


def test_identities_branches_and_absolute_values():
    assert prove(lambda p: equal(entropy(p), entropy(1 - p)), p=("1/9", "8/9")).status == "holds"
    assert prove(lambda p: at_most(abs(log(3 * p)), 2), p=("1/9", 1)).status == "holds"
    assert prove(lambda p: at_most(p, exp(p)), p=(1, 1)).status == "holds"
    # The branch that fails is a single point, which no halving meets.
    assert prove(lambda p: at_most(int(p == F(1, 3)), 0), p=(0, 1)).status == "undecided"
    assert prove(lambda p: at_most(p / p, 2), p=(-1, 2)).status == "undecided"


def test_each_undecided_piece_is_named():
    verdict = prove(lambda p: at_most(entropy(p), 1), p=(0, 1))
    (other,) = verdict.values["other boxes"]
    assert verdict.values["p"][1] < F(1, 10**6) > 1 - other["p"][0]


def test_roots_of_products():
    p = xs.number(P)
    with pytest.raises(xs.Undecided):  # They agree wherever both are defined, so not False.
        _ = sqrt((p - 5) * (p - 6)) == sqrt(p - 5) * sqrt(p - 6)
    split = prove(lambda p: equal(sqrt(p * (1 - p)), sqrt(p) * sqrt(1 - p)), p=("1/4", "1/2"))
    assert split.status == "holds"


def test_defaults_follow_a_range():
    theorem, process = xs.statement("scmi.thm7"), vote(F(1, 3), rounds=1)
    assert prove(lambda C: theorem(process, C=C), C=(1, 2)).status == "holds"
    assert prove(lambda eta: theorem(process, eta=eta), eta=("1/20", "1/8")).status == "holds"
    corollary = xs.statement("scmi.cor2")
    verdict = prove(lambda q: corollary(noisy(F(1, 3), q).with_rounds(1)), q=("1/4", "1/3"))
    assert verdict.status == "holds"


def test_a_dropped_hypothesis_stays_dropped_in_a_wrapping_claim():
    def skewed(p):
        return xs.Process(
            rounds=1,
            row=lambda past: {(0, 1): p, (1, 0): 1 - p},
            learn=lambda past, z: z,
            loss=lambda w, z: int(w < z),
        )

    theorem = xs.statement("scmi.thm7").without("exchangeable")
    assert theorem(skewed(F(1, 4))).steps[0].status == "fails"
    assert prove(lambda p: theorem(skewed(p)), p=("1/4", "1/3")).status == "holds"


def test_hypotheses_on_a_range():
    guarded = xs.claim(assumes=[lambda p: p > 2])(lambda p: at_most(p, 0))
    assert prove(guarded, p=(0, 1)).status == "not applicable"
    assert prove(guarded, p=(0, 3)).status == "fails"


@pytest.mark.parametrize("seed", range(20))
def test_a_proof_agrees_with_a_fine_grid(seed):
    rng = random.Random(seed)
    a, b, c = (F(rng.randint(-9, 9), 3) for _ in range(3))

    def f(p):
        return a * p * log(p) + sqrt(1 + p * p) * b + exp(c * p) / (1 + p) ** 2 - p**5

    top = max(f(xs.number(F(k, 100))) for k in range(10, 101))
    bound = xs.number(top.decimal(8))
    assert prove(lambda p: at_most(f(p), bound + "1/500"), p=("1/10", 1)).status == "holds"
    assert prove(lambda p: at_most(f(p), bound - "1e-6"), p=("1/10", 1)).status == "fails"


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: prove(parabola), "needs a range"),
        (lambda: prove(parabola, p=(1, 0)), "is empty"),
        (lambda: prove(parabola, p="1/2"), r"needs a range \(low, high\)"),
        (lambda: prove(parabola, q=(0, 1)), "unexpected keyword argument 'q'"),
        (lambda: prove(parabola, p=(0, 2)), r"parabola\(p=2\).*negative probability"),
        (lambda: prove(lambda p: p < 2, p=(0, 1)), "xs.at_most"),
        (lambda: prove(xs.statement("scmi.thm2"), p=(0, 1)), "builds the instance"),
    ],
)
def test_bad_input(job, message):
    with pytest.raises(xs.InvalidInput, match=message):
        job()
