import pickle
from fractions import Fraction

import pytest

import exact_scmi as xs
from exact_scmi.selection import Arm, Arms, ScriptedArm, estimator_arms
from tests.causal.networks import BOTH_DOORS, FRONT_DOOR, INSTRUMENT, NO_OVERLAP, binary

EFFECT = xs.Effect(INSTRUMENT, "x", "y")
C, CI, CP = SETS = [frozenset(nodes) for nodes in ("c", "ci", "cp")]


@pytest.mark.parametrize("method", ["lucb", "se", "uniform"])
def test_the_least_variance_is_found(method):
    found = xs.select(EFFECT, SETS, method=method)
    assert (found.chosen, found.best, found.correct, found.covered) == (CP, CP, True, True)
    assert found.values == {C: "479/480", CI: "801/640", CP: "59/80"}
    last = {pull.arm: pull for pull in found.trace}
    assert all(last[CP].upper <= last[other].lower for other in (C, CI) if method != "se")
    assert found.samples == {nodes: last[nodes].samples for nodes in SETS}
    assert {pull.truth for pull in found.trace if pull.arm == C} == {Fraction(479, 480)}


@pytest.mark.parametrize(
    "costs",
    [
        [3, 4, 9],
        {("c",): 3, ("i", "c"): 4, CP: "9"},
        {"c": 1, "p": 6},
        {C: 3, CI: 4, CP: 9}.get,
    ],
)
def test_costs_in_each_form(costs):
    found = xs.select(EFFECT, ["c", {"c", "i"}, ("p", "c")], costs)
    assert (found.chosen, found.best) == (C, C)
    assert found.values == {C: "479/160", CI: "801/160", CP: "531/80"}
    assert found.cost[CP] == 9 * found.samples[CP]
    assert found.total_cost == sum(found.cost.values())


def test_costs_by_the_candidates_themselves():
    effect = xs.Effect(BOTH_DOORS, "x", "y")
    costs = {"c": 1, effect.frontdoor("m"): 100}
    assert xs.select(effect, list(costs), costs).values == {
        C: "137/90",
        frozenset("m"): "5612/225",
    }


def test_costs_scale_the_radius_too():
    plain, dear = (xs.select(EFFECT, SETS, costs).trace[0] for costs in (None, [5, 1, 1]))
    assert (dear.estimate, dear.radius) == (5 * plain.estimate, 5 * plain.radius)


def test_a_seed_fixes_the_run():
    first, again, other = (xs.select(EFFECT, SETS, seed=seed) for seed in (1, 1, 2))
    assert first == again == pickle.loads(pickle.dumps(first))
    assert first.trace[0].estimate != other.trace[0].estimate


def test_the_front_door_competes():
    effect = xs.Effect(BOTH_DOORS, "x", "y")
    for candidates in None, ["c", effect.frontdoor("m")]:
        found = xs.select(effect, candidates)
        assert (found.chosen, repr(found.chosen)) == ({"m"}, "front door {m}")
        assert found.values == {frozenset("c"): "137/90", frozenset("m"): "1403/5625"}


def test_one_candidate_needs_no_data():
    found = xs.select(xs.Effect(FRONT_DOOR, "x", "y"))
    assert (found.chosen, found.total_samples, found.correct) == ({"m"}, 0, True)


def test_the_best_two():
    found = xs.select(EFFECT, SETS, top=2)
    assert found.chosen == found.best == (C, CP)


def test_fixed_batches():
    arms = estimator_arms(EFFECT, SETS, kappa="1/10")
    found = xs.select(arms, epsilon="1/20", batch=200_000)
    assert found.chosen == CP
    assert found.total_samples == 200_000 * len(found.trace)
    assert 1_400_000 <= found.total_samples <= 2_200_000


def test_the_leader_does_not_outrun_its_rivals():
    arms = [ScriptedArm(k, lambda n, k=k: Fraction(10**k, n)) for k in range(5)]
    samples = xs.select(arms).samples
    assert samples[0] <= sum(samples.values()) / 2


@pytest.mark.parametrize("method", ["lucb", "se", "uniform"])
def test_a_tie_is_not_separated(method):
    tied = {"candidates": [C, CP], "costs": ["480/479", "80/59"], "method": method}
    found = xs.select(EFFECT, **tied)
    assert (found.status, found.chosen, found.correct) == ("not separated", None, None)
    assert 10**10 / 2 < found.total_samples <= 10**10
    assert "not separated" in repr(found)
    assert xs.select(EFFECT, **tied, epsilon="1/10").correct
    assert len(xs.select(EFFECT, **tied, batch=2, max_pulls=10).trace) == 10


def test_elimination_keeps_an_arm_that_touches_the_bar():
    arms = [ScriptedArm(1, 0), ScriptedArm(2, lambda n: 1 if n < 3 else "1/2")]
    assert xs.select(arms, method="se", batch=1).samples == {0: 3, 1: 3}
    assert xs.select(arms, method="lucb", batch=1).samples == {0: 1, 1: 1}


def test_elimination_returns_the_least_estimate_of_its_survivors():
    arms = [ScriptedArm("3/2", "1/4"), ScriptedArm("5/4", "1/4")]
    assert xs.select(arms, method="se", epsilon="1/2").chosen == 1


@pytest.mark.parametrize(("sign", "pulls"), [(-1, 2), (0, 2), (1, 4)])
def test_a_stop_that_doubles_cannot_see(sign, pulls):
    radius = xs.sqrt(2) / 2 + Fraction(sign, 10**70)
    arms = [ScriptedArm(v, lambda n: radius if n == 1 else 0) for v in (0, xs.sqrt(2))]
    assert len(xs.select(arms, batch=1).trace) == pulls


class Simulator(Arm):
    """Uniform on [0, top]: no finite law, and no known value."""

    def __init__(self, top):
        self.top = top

    def draw(self, state, rows, generator):
        return state + int(generator.integers(0, self.top + 1, rows).sum())

    def interval(self, state, rows, alpha):
        return Fraction(state, rows), xs.stitched_boundary(rows, self.top**2 / 4, alpha=alpha)


def test_any_arm_with_a_confidence_sequence():
    found = xs.select({"wide": Simulator(10), "narrow": Simulator(6), "law": {4: 1}})
    assert (found.chosen, found.best, found.correct, found.covered) == ("narrow", None, None, None)


def test_arms_keep_their_costs():
    arms = Arms([{1: 1}, {2: 1}], costs=[3, 1])
    assert (xs.select(arms).chosen, xs.select(arms, costs=[1, 1]).chosen) == (1, 0)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"candidates": [C, {"p"}]}, r"candidate \{p\} is not valid: .* x ← c → y open"),
        ({"candidates": [C, {"y"}]}, r"candidate \{y\} is not valid"),
        ({"candidates": [C, {"q"}]}, "unknown node 'q'"),
        ({"candidates": [C, "c"]}, r"\{c\} is listed twice"),
        ({"candidates": [C, EFFECT.frontdoor("p")]}, "not a front-door set"),
        ({"candidates": []}, "no arms"),
        ({"candidates": "c"}, "list of sets"),
        ({"delta": 0}, "delta must lie strictly between 0 and 1"),
        ({"delta": 1}, "delta must lie strictly between 0 and 1"),
        ({"epsilon": -1}, "epsilon must not be negative"),
        ({"costs": [1, 0, 1]}, r"cost of \{c, i\} must be positive"),
        ({"costs": [1, "dear", 1]}, r"cost of \{c, i\}: 'dear' is not a number"),
        ({"costs": [1, 1]}, "3 arms, but costs lists 2"),
        ({"costs": {C: 1}}, r"no entry for \{c, i\}"),
        ({"costs": {"q": 1}}, "unknown node 'q'"),
        ({"costs": {("c", "p"): 1, ("p", "c"): 2}}, r"two entries for \{c, p\}"),
        ({"costs": 3}, "a list, a dict or a function"),
        ({"method": "ucb"}, "did you mean 'lucb'"),
        ({"method": "se", "top": 2}, "finds one arm"),
        ({"top": 3}, "top must be less than"),
        ({"batch": 3}, "multiple of 2"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"max_samples": 10**20}, "max_samples can be at most"),
        ({"effect": INSTRUMENT}, "select needs an xs.Effect"),
        ({"effect": [{1: 1}]}, "candidates need an xs.Effect"),
    ],
)
def test_bad_input(keywords, message):
    with pytest.raises(xs.InvalidInput, match=message):
        xs.select(**{"effect": EFFECT, "candidates": SETS} | keywords)


@pytest.mark.parametrize(
    ("network", "nodes", "message"),
    [
        (NO_OVERLAP, {"c", "i"}, "positivity fails: x=1 never occurs in the stratum"),
        (FRONT_DOOR, {"u"}, "u is latent"),
        (FRONT_DOOR, {"m"}, "pass effect.frontdoor"),
    ],
)
def test_sets_that_cannot_be_arms(network, nodes, message):
    with pytest.raises(xs.InvalidInput, match=message):
        xs.select(xs.Effect(network, "x", "y"), [nodes])


def test_no_formula_at_all():
    network = binary("u", u="1/2", x="u: .2 .8", y="x u: .1 .3 .5 .7")
    with pytest.raises(xs.NoSuchSet):
        xs.select(xs.Effect(network, "x", "y"))
