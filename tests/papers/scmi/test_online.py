"""Pins both sides of each statement about a process, as loose bounds survive wrong constants."""

import dataclasses
from collections import defaultdict
from fractions import Fraction as F

import mpmath
import pytest
from mpmath import cosh, exp, log, mpf, sqrt

import exact_scmi as xs
from exact_scmi.papers import errata
from exact_scmi.papers.scmi.contexts import HIDDEN_KEY
from tests.sequential.online_values import VALUES
from tests.sequential.processes import FAIR, KNOWN, random_process, tabled, zero_one


@pytest.fixture(autouse=True)
def _forty_digits():
    with mpmath.workdps(40):
        yield


@pytest.mark.parametrize("name", VALUES)
def test_known_right_sides(name):
    known = VALUES[name]
    for id, decimal in known["right"].items():
        statement = xs.statement(id)
        if "exchangeable" in statement.hypotheses:
            statement = statement.without("exchangeable")
        verdict = statement(KNOWN[name], **dict.fromkeys(statement.needs, 0))
        assert abs(verdict.right - decimal) <= F(1, 2 * 10**25)
    if "excess" in known:
        verdict = xs.statement("scmi.thm3")(KNOWN[name], comparator=0)
        found = {**verdict.values, **verdict.parameters}
        assert {key: found[key] for key in known["excess"]} == known["excess"]


def real(x):
    return mpf(F(x).numerator) / F(x).denominator


class Oracle:
    """The quantities of a process with the default memory, by plain enumeration in mpmath."""

    def __init__(self, process):
        self.n, self.rounds, pasts = process.rounds, [], {(): mpf(1)}
        data = {z: p.to_mpmath() for z, p in process.data.items()}
        for _ in range(self.n):
            rows, after = [], defaultdict(mpf)
            for past, chance in pasts.items():
                q = real(process.weight(past)) if process.weight else mpf(1)
                for row, u in (((a, b), u) for a in data for b in data for u in (0, 1)):
                    for w, k in process.learn(past, row[u]).items():
                        p = chance * data[row[0]] * data[row[1]] * k.to_mpmath() / 2
                        l = [q * real(process.loss(w, z)) for z in row]
                        e = [l[i] - q * real(process.loss(0, row[i])) for i in (0, 1)]
                        rows.append(
                            (
                                p,
                                {
                                    "g": (past, row),
                                    "u": u,
                                    "s": 2 * u - 1,
                                    "w": w,
                                    "q": q,
                                    "l": l,
                                    "e": e,
                                },
                            )
                        )
                        after[(*past, (row[u], w))] += p
            self.rounds.append(rows)
            pasts = after
        self.tr, self.ho = (
            self.mean(lambda r: r["l"][r["u"]]),
            self.mean(lambda r: r["l"][1 - r["u"]]),
        )
        self.gap, self.m = self.ho - self.tr, self.means(lambda r: r["s"] * r["l"][0])
        self.L, self.W = self.information(lambda r: r["l"][0]), self.information(lambda r: r["w"])
        self.D = self.information(lambda r: mpmath.nstr(r["l"][0] - r["l"][1], 20))
        self.P = self.information(lambda r: tuple(r["l"]))
        self.x, self.y = sum(self.L) / self.n, sum(self.W) / self.n

    def means(self, f):
        return [sum(p * f(r) for p, r in rows) for rows in self.rounds]

    def mean(self, f):
        return sum(self.means(f)) / self.n

    def over_contexts(self, f):
        """For each round, E over G of a function of the conditional rows."""
        found = []
        for rows in self.rounds:
            contexts = defaultdict(list)
            for p, r in rows:
                contexts[r["g"]].append((p, r))
            masses = {g: sum(p for p, _ in part) for g, part in contexts.items()}
            found.append(
                sum(
                    masses[g] * f([(p / masses[g], r) for p, r in part])
                    for g, part in contexts.items()
                )
            )
        return found

    def information(self, x, then=lambda value: value):
        def given(rows):
            both, alone = defaultdict(mpf), defaultdict(mpf)
            for p, r in rows:
                both[x(r), r["u"]] += p
                alone[x(r)] += p
            return then(
                mpmath.chop(sum(p * log(2 * p / alone[v]) for (v, _), p in both.items()), 1e-35)
            )

        return self.over_contexts(given)

    def log_moment(self, f):
        return self.over_contexts(lambda rows: log(sum(p * f(r["l"][0]) for p, r in rows)))

    def root(self, terms):
        return sum(sqrt(2 * term) for term in terms) / self.n


def sticky(past, z):
    weights = dict(enumerate([(4, 1, 3, 1, 1), (1, 2, 1, 1, 6)][z]))
    weights[past[-1][1] if past else 0] += 3
    return xs.Distribution.from_weights(weights)


def graded(weight):
    """All four levels differ, and so do the rounds. State 0 is never beaten."""
    loss = tabled([(0, 0), ("3/4", "3/4"), (0, "3/4"), (0, "3/4"), ("1/2", 0)])
    return xs.Process(rounds=2, data={0: "3/5", 1: "2/5"}, learn=sticky, loss=loss, weight=weight)


WEIGHTED = graded(lambda past: F(1, 2 + past[-1][1]) if past else F(9, 10))
PLAIN, STOPPED = graded(None), graded(lambda past: int(not past or past[-1][0] == 0))


def assert_sides(verdict, left, right):
    assert verdict.status == "holds"
    assert abs(verdict.left.to_mpmath() - left) < 1e-30
    assert abs(verdict.right.to_mpmath() - right) < 1e-30


def assert_chain(steps, *values):
    for step, left, right in zip(steps, values[:-1], values[1:], strict=True):
        assert_sides(step, left, right)


def assert_rounds(verdict, lefts, rights):
    for case, left, right in zip(verdict.cases, lefts, rights, strict=True):
        assert_sides(case, left, right)


def test_slow_rates():
    o, report = Oracle(WEIGHTED), xs.check(WEIGHTED)
    for id in "scmi.lem1", "scmi.eq7", "scmi.lem2":
        assert_sides(report[id], o.gap, o.gap)
    assert_sides(report["scmi.eq5"], o.ho, o.ho)
    assert_rounds(report["scmi.eq19"], [2 * m for m in o.m], [2 * m for m in o.m])
    correlation, budget = 2 * sum(map(abs, o.m)) / o.n, sqrt(2 * o.y)
    assert_chain(
        report["scmi.thm2"].steps, o.gap, correlation, 2 * o.root(o.L), 2 * o.root(o.W), 2 * budget
    )
    assert_sides(report["scmi.thm2.loss"], o.gap, 2 * o.root(o.L))
    assert_sides(report["scmi.thm2.state"], o.gap, 2 * budget)
    weighted = o.root([q * i for q, i in zip(o.means(lambda r: r["q"] ** 2), o.L, strict=True)])
    assert_chain(report["scmi.thm2.sharp"].steps, o.gap, correlation, weighted, o.root(o.L))
    assert_sides(report["scmi.thm2.sharp"], o.gap, o.root(o.L))
    assert_sides(report["scmi.thm2.sharp.weighted"], o.gap, weighted)
    levels = report["scmi.levels"].parts
    for part, sides in zip(
        levels, [(o.L, o.P), (o.D, o.P), (o.P, o.W), (o.W, [log(2)] * 2)], strict=True
    ):
        assert_rounds(part, *sides)
    assert report["scmi.thm8"].status == "not applicable"


def test_decoupling():
    o, verdict = Oracle(WEIGHTED), xs.statement("scmi.eq20")(WEIGHTED, lam=2)
    middle = [i + k for i, k in zip(o.L, o.log_moment(lambda x: cosh(2 * x)), strict=True)]
    assert_rounds(verdict, map(abs, o.m), [sqrt(2 * i) for i in o.L])
    assert_rounds(verdict.steps[0], [2 * abs(m) for m in o.m], middle)
    assert_rounds(verdict.steps[1], middle, [i + 2 for i in o.L])


def test_two_coordinates():
    o, report = Oracle(WEIGHTED), xs.check(WEIGHTED)
    bounds = o.root(o.D), o.root(o.P), o.root(o.W), sqrt(2 * o.y)
    for number, bound in enumerate(bounds, 21):
        assert_sides(report[f"scmi.eq{number}"], o.gap, bound)
    c = o.over_contexts(
        lambda rows: abs(sum(p * r["s"] * (r["l"][0] - r["l"][1]) for p, r in rows))
    )
    d = o.information(lambda r: mpmath.nstr(r["l"][0] - r["l"][1], 20), lambda i: sqrt(2 * i))
    assert_chain(report["scmi.prop1"].steps[1:], o.gap, o.gap, sum(c) / 2, sum(d) / 2, *bounds)
    assert_sides(report["scmi.rem1.corrected"], bounds[0], bounds[3])


def test_online_theorems_without_weights():
    o, report = Oracle(PLAIN), xs.check(PLAIN)
    assert_sides(report["scmi.thm8.loss"], o.gap, 2 * o.root(o.L))
    assert_sides(report["scmi.thm8.rounds"], o.gap, 2 * o.root(o.W))
    assert_sides(report["scmi.thm8.state"], o.gap, 2 * sqrt(2 * o.y))
    assert_sides(report["scmi.thm8.sharp"], o.gap, o.root(o.L))
    verdict = xs.statement("scmi.cor3")(PLAIN, C=3, eta="1/5")
    assert_sides(verdict["scmi.eq48"], o.ho, 4 * o.tr + 5 * o.x)
    assert_sides(verdict["scmi.eq49"], o.ho, 4 * o.tr + 5 * o.y)
    assert_sides(verdict["scmi.eq50"], o.ho, o.tr + 8 * o.y + 4 * sqrt(2 * o.tr * o.y))
    assert_sides(report["scmi.directed"], sum(o.W), sum(o.W))
    assert_sides(report["scmi.context.bound"], o.gap, 2 * o.root(o.L))


@pytest.mark.parametrize("id", ["scmi.lem3", "scmi.lem3.corrected"])
def test_the_bernstein_step(id):
    o, verdict = Oracle(WEIGHTED), xs.statement(id)(WEIGHTED, b=2, lam="1/4")
    psi, lefts = (exp(mpf(1) / 2) - mpf(3) / 2) / 4, [m / 4 for m in o.m]
    squares, moments = o.means(lambda r: r["l"][0] ** 2), o.log_moment(lambda x: cosh(x / 4))
    assert_rounds(
        verdict["scmi.eq25"], lefts, [i + psi * v for i, v in zip(o.L, squares, strict=True)]
    )
    assert_rounds(verdict["scmi.eq27"], lefts, [i + k for i, k in zip(o.L, moments, strict=True)])
    assert_sides(verdict.parts[1], psi, mpf(3) / 80)


def test_bernstein_rates():
    o = Oracle(WEIGHTED)
    tr, ho = o.mean(lambda r: r["e"][r["u"]]), o.mean(lambda r: r["e"][1 - r["u"]])
    v = o.mean(lambda r: r["e"][0] ** 2)
    given = {"comparator": 0, "b": 3, "B": 2}
    assert_sides(xs.statement("scmi.eq28")(WEIGHTED, comparator=0), ho - tr, ho - tr)
    verdict = xs.statement("scmi.thm3")(WEIGHTED, **given, lam="1/5")
    price, psi = 10 * o.x, (exp(mpf(3) / 5) - mpf(8) / 5) / 9
    assert_sides(verdict, ho / 2, tr + price)
    assert_chain(verdict.steps, ho - tr, price + 10 * psi * v, price + v / 4, price + ho / 2)
    verdict = xs.statement("scmi.cor1")(WEIGHTED, **given, C="1/4")
    assert_sides(verdict["scmi.eq30"], ho, 4 * tr / 3 + 24 * o.x)
    assert_sides(verdict["scmi.eq31"], ho, 2 * tr + 20 * o.x)
    assert_sides(verdict["scmi.eq29"], 0.25, 0.25)
    verdict = xs.statement("scmi.prop2")(WEIGHTED, comparator=0)
    assert_sides(verdict, ho, 2 * tr + 28 * o.x / 3)
    assert_chain(verdict.steps, v, (tr + ho) / 2, (tr + ho) / 2, ho)


def test_shifted_rates():
    o = Oracle(WEIGHTED)
    assert_sides(xs.statement("scmi.lem4")(WEIGHTED, C=3), o.ho - 4 * o.tr, o.ho - 4 * o.tr)
    verdict = xs.statement("scmi.lem5")(WEIGHTED, C=3, eta="1/5")
    lefts = o.means(lambda r: (5 * r["s"] - 3) * r["l"][0])
    moments = o.log_moment(lambda x: (exp(2 * x / 5) + exp(-8 * x / 5)) / 2)
    assert_rounds(verdict, lefts, [5 * i for i in o.L])
    assert_rounds(
        verdict["scmi.eq45"], [x / 5 for x in lefts], map(sum, zip(o.L, moments, strict=True))
    )
    verdict = xs.statement("scmi.thm7")(WEIGHTED, C=3, eta="1/5")
    assert_sides(verdict["scmi.eq36"], o.ho, 4 * o.tr + 5 * o.x)
    assert_sides(verdict["scmi.eq37"], o.ho, 4 * o.tr + 5 * o.y)
    assert_chain(verdict.steps, o.ho, o.ho, 4 * o.tr + 5 * o.x, 4 * o.tr + 5 * o.y)
    verdict, C = xs.statement("scmi.cor2")(WEIGHTED), min(1, sqrt(8 * o.x / o.tr))
    assert_sides(verdict["scmi.eq38"], o.ho, o.tr + 8 * o.x + 4 * sqrt(2 * o.tr * o.x))
    assert_sides(verdict["scmi.eq39"], o.ho, o.tr + 8 * o.y + 4 * sqrt(2 * o.tr * o.y))
    assert_sides(verdict["scmi.eq46"], o.ho, (1 + C) * o.tr + 8 * o.x / C)
    assert verdict["scmi.eq40"].status == "not applicable"


def test_stopping():
    o, verdict = Oracle(STOPPED), xs.statement("scmi.thm9")(STOPPED, C=3, eta="1/5")
    train, holdout, information = 2 * o.tr, 2 * o.ho, sum(o.L)
    assert_sides(verdict["scmi.eq52"], holdout - train, 4 * o.root(o.L))
    assert_sides(verdict["scmi.eq53"], holdout, 4 * train + 5 * information)
    assert_sides(verdict["scmi.eq54"], holdout, 4 * train + 5 * sum(o.W))
    assert_sides(
        verdict["scmi.eq55"], holdout, train + 8 * information + 4 * sqrt(2 * train * information)
    )
    assert_sides(xs.statement("scmi.thm9.sharp")(STOPPED), holdout - train, 2 * o.root(o.L))
    report = xs.check(KNOWN["stopping"])
    assert report["scmi.thm9"].values == {"T": 0, "O": "260/243", "E τ": "65/27"}
    assert (report["scmi.eq56"].left, report["scmi.eq56"].right) == ("260/243", "520/243")
    assert report["scmi.eq40.state"].right == "8/9"


def test_a_hidden_key_separates_the_contexts():
    report = xs.check(HIDDEN_KEY)
    second = report["scmi.context.order.corrected"].parts[0].cases[1]
    assert (second.left, second.right) == (0, xs.log(2) / 2)
    assert report["scmi.context.identity"].cases[1].right == xs.log(2) / 2


def test_the_halved_constant_is_nearly_attained():
    process = xs.Process(
        rounds=1,
        row=lambda past: {(0, 1): "1/2", (1, 0): "1/2"},
        learn=lambda past, z: xs.Distribution({z: "0.51", 1 - z: "0.49"}),
        loss=zero_one,
    )
    verdict = xs.statement("scmi.thm2.sharp")(process)
    assert (verdict.left / verdict.right).decimal(5) == "0.99997"


@pytest.mark.parametrize("seed", range(16))
def test_every_statement_holds_on_random_processes(seed):
    report = xs.check(random_process(seed, exchangeable=seed % 4), comparator=0)
    assert report.ok, report
    for claim, verdict in zip(report.claims, report, strict=True):
        own = {inner.id for inner in verdict.walk()} - {""}
        assert all(xs.statement(id) for id in own), claim


@pytest.mark.parametrize(
    "name", ["majority", "memoriser", "constant", "gibbs", "leader", "stopped"]
)
def test_every_statement_holds_on_the_gallery(name):
    assert xs.check(xs.load(name, rounds=2)).ok


@pytest.mark.parametrize(
    "id",
    [
        "lem1",
        "thm2",
        "thm2.sharp",
        "thm8",
        "thm8.sharp",
        "lem4",
        "thm7",
        "cor2",
        "cor3",
        "thm9",
        "thm9.sharp",
    ],
)
def test_without_exchangeability_a_theorem_does_not_apply_and_would_fail(id):
    process, statement = KNOWN["not_exchangeable"], xs.statement(f"scmi.{id}")
    verdict = statement(process)
    assert (verdict.status, verdict.witness.pair) == ("not applicable", (0, 1))
    assert statement.without("exchangeable")(process).status == "fails"


def copier(**changes):
    given = {"rounds": 3, "data": FAIR, "learn": lambda past, z: z, "loss": zero_one}
    return xs.Process(**given | changes)


LARGE = copier(loss=lambda w, z: 99 * (w != z))
UNEQUAL = KNOWN["not_exchangeable"]
LOPSIDED = dataclasses.replace(UNEQUAL, loss=tabled([(0, 1), (0, 0), (0, 0)]))


@pytest.mark.parametrize(
    ("id", "process", "keywords", "hypothesis"),
    [
        ("eq5", KNOWN["urn"], {}, "iid_rows"),
        ("eq20", LARGE, {}, "unit_loss"),
        ("prop1", LARGE, {}, "unit_loss"),
        ("thm2", copier(weight=lambda past: 99), {}, "unit_weight"),
        ("lem3.corrected", LARGE, {"b": "1/9", "lam": "1/999"}, "bounded_signal"),
        ("lem5", copier(), {"C": "1/9", "eta": 9}, "feasible"),
        ("thm7", copier(), {"C": 1, "eta": 9}, "feasible"),
        ("eq28", UNEQUAL, {"comparator": 1}, "exchangeable"),
        ("thm3", LOPSIDED, {"comparator": 2}, "exchangeable"),
        ("cor1", LOPSIDED, {"comparator": 2}, "exchangeable"),
        ("prop2", UNEQUAL, {"comparator": 1}, "exchangeable"),
        ("context.bound", UNEQUAL, {}, "base"),
    ],
)
def test_each_checker_can_fail(id, process, keywords, hypothesis):
    statement = xs.statement(f"scmi.{id}")
    assert statement(process, **keywords).reason.startswith(f"{hypothesis} is not met")
    dropped = statement.without(hypothesis)(process, **keywords)
    assert any(inner.status == "fails" for inner in dropped.walk())


@pytest.mark.parametrize(
    ("id", "process", "keywords", "reason"),
    [
        ("thm2", LARGE, {}, "loss(0, 1) = 99 in round 1 is outside [0, 1]"),
        ("thm9", copier(weight=lambda past: len(past) != 1), {}, "returns to 1 in round 3"),
        ("thm9", WEIGHTED, {}, "is not 0 or 1"),
        ("thm3", copier(), {}, "needs comparator"),
        ("thm3", copier(), {"comparator": 0}, "V ≤ B·R_ho fails"),
        ("thm3", WEIGHTED, {"comparator": 0, "b": 3, "B": 2, "lam": "1/3"}, "lam_in_range"),
        ("thm3", WEIGHTED, {"comparator": 0, "b": 0, "B": 0}, "bounded_excess"),
        ("cor1", WEIGHTED, {"comparator": 0, "C": 1}, "proper_fraction"),
        ("thm7", copier(), {"C": -1}, "feasible"),
        ("thm7", copier(), {"eta": xs.log(2) / 2}, "feasible"),
        ("lem3", copier(), {"b": 0}, "bounded_signal"),
    ],
)
def test_unmet_hypotheses_say_why(id, process, keywords, reason):
    verdict = xs.statement(f"scmi.{id}")(process, **keywords)
    assert verdict.status == "not applicable"
    assert reason in verdict.reason


def test_feasibility_is_decided_on_its_border():
    golden = xs.log((1 + xs.sqrt(5)) / 2) / 2
    theorem = xs.statement("scmi.thm7")
    assert theorem(copier(), C=1, eta=golden).status == "holds"
    assert theorem(copier(), C=1, eta=golden + "1e-60").status == "not applicable"
    assert theorem(copier(), C=1).parameters["eta"] == "0.24"
    assert theorem(copier(), C="1e-9").status == theorem(copier(), eta="1/3").status == "holds"


def test_one_step_lemmas_take_a_table():
    table = xs.Joint.iid(["u", "g"], FAIR).derive("x", lambda u, g: F(u * g, 2))
    verdict = xs.check(table)["scmi.lem5"]
    assert (verdict.left, verdict.right) == ("1/4", xs.log(2) / 2 / xs.number("0.24"))
    assert xs.check(table.condition(lambda u, g: u >= g))["scmi.lem5"].status == "not applicable"


def test_log_loss():
    assert xs.check(
        copier(rounds=2, loss=lambda w, z: xs.log("4/3" if w == z else 2)), comparator=0
    ).ok


def test_keywords_of_a_check():
    with pytest.raises(xs.InvalidInput, match="not hashable"):
        xs.check(copier(), comparator=[0])
    with pytest.raises(xs.InvalidInput, match="progress_bar"):
        xs.check(copier(), progress=True)
    with pytest.raises(xs.InvalidInput, match="did you mean 'comparator'"):
        xs.check(copier(), comparitor=0)
    with pytest.raises(xs.InvalidInput, match="eta is a free parameter"):
        xs.check(copier(), eta="1/8")
    with pytest.raises(xs.TooLarge):
        xs.check(copier(), max_states=2)
    report = xs.check(xs.analyse(copier()), statements=["scmi.eq21", "scmi.lem1"])
    assert [verdict.id for verdict in report] == ["scmi.eq21", "scmi.lem1"]


@pytest.mark.parametrize("id", ["scmi.E2", "scmi.E3", "scmi.E4"])
def test_errata_fail_as_printed_and_hold_as_corrected(id):
    (erratum,) = (each for each in errata() if each.id == id)
    assert (erratum.counterexample().status, erratum.corrected().status) == ("fails", "holds")


def test_either_loss_bound_can_be_the_sharper():
    verdict = xs.statement("scmi.rem1")(copier())
    assert (verdict.left.decimal(4), verdict.right.decimal(3)) == ("1.665", "0.833")
    assert xs.statement("scmi.rem1")(KNOWN["parity"]).status == "holds"
