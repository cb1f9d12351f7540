"""What the statements on best-arm algorithms share: exact laws, and the bounds on pulls.

Arms that can list their outcomes are checked on every run up to a horizon. The formulas of an
effect need millions of rows, and are checked on one seeded run.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from exact_scmi.arithmetic import INFINITY, Number, Real, number, total
from exact_scmi.causal import Effect
from exact_scmi.claims import Unmet, Verdict, at_most, not_applicable
from exact_scmi.errors import InvalidInput, brief, whole_number
from exact_scmi.papers.causal.count_tables import small_formulas
from exact_scmi.selection import Arm, Arms, StoppingLaw, estimator_arms
from exact_scmi.selection.arguments import named
from exact_scmi.selection.arms import Costs
from exact_scmi.selection.race import Race
from exact_scmi.selection.rules import Rule
from exact_scmi.selection.runs import run
from exact_scmi.selection.stopping import MAX_STATES, exact_law
from exact_scmi.selection.tree import Tree

# Without a horizon, a law goes as far as these allow.
HORIZON = 200
QUICK_STATES = 250_000
_MOST_DOUBLINGS = 60


class Contest:
    """A race, and how far to follow it."""

    def __init__(self, race: Race, horizon: int | None, max_states: int | None, seed: int) -> None:
        self.race, self.seed, self._shorten = race, seed, horizon is None
        self.horizon = HORIZON if horizon is None else whole_number("horizon", horizon)
        usual = QUICK_STATES if horizon is None else MAX_STATES
        self._max_states = usual if max_states is None else max_states
        self._tree = cache(lambda: Tree(race))
        self._run = cache(lambda method: run(race, method, seed))
        self._laws: dict[tuple[Rule, int], StoppingLaw] = {}

    def __repr__(self) -> str:
        return f"the best {self.race.top} of {len(self.race.arms)} arms"

    def law(self, rule: Rule, horizon: int | None = None) -> StoppingLaw:
        key = rule, horizon or self.horizon
        if key not in self._laws:
            self._laws[key] = exact_law(self._tree(), *key, self._max_states, self._shorten)
        return self._laws[key]

    def returns_good_arms(self, rule: Rule | str) -> Verdict:
        """The worst value that is returned while all intervals cover, against v_(m) + ε."""
        race = self.race
        if isinstance(rule, str) and not race.batch:
            found = self._run(rule)
            returned = [found.chosen] if found.separated and found.covered else []
            shown = {"samples": found.total_samples, "seed": self.seed}
        else:
            law = self.law(race.rule(rule) if isinstance(rule, str) else rule)
            returned = [e.chosen for e in law.endings if e.covered and e.correct is not None]
            shown = {"horizon": law.horizon}
        if not returned:
            return not_applicable("no run that was followed stops with all its intervals covering")
        names = returned if race.top == 1 else [name for chosen in returned for name in chosen]
        worst = max(race.known[race.names.index(name)] for name in set(names))
        text = "each returned arm has v ≤ v_(m) + ε"
        return at_most(worst, race.tolerated(), text).showing(shown)

    def pulls_within(self, rule: Rule, bound: Number, text: str, id: str) -> Verdict:
        """A run that has not stopped by the horizon needs at least one more pull."""
        law = self.law(rule)
        most = max((e.pulls + (e.correct is None) for e in law.endings if e.covered), default=0)
        verdict = at_most(most, bound, text, id=id).trivially_at_most(INFINITY)
        return verdict.showing({"horizon": law.horizon})

    def width(self, k: int, pulls: int) -> Number:
        """W_k: the cost times the arm's own bound on its radius."""
        race = self.race
        widest = race.arms[k].widest(pulls * (race.batch or 1), race.alpha)
        return race.costs[k] * named(f"the widest radius of {brief(race.names[k])}", widest)

    def pulls_until_narrow(self, gaps: Iterable[Number]) -> list[Number]:
        """For each arm, min{n: W_k(n) ≤ gap/4 ∨ ε/2}."""

        def needed(k: int, gap: Number) -> Number:
            return first(lambda n: self.width(k, n) <= max(gap / 4, self.race.epsilon / 2))

        return [needed(k, gap) for k, gap in enumerate(gaps)]

    def lucb_bound(self) -> Number:
        """K + 2Σ(T′_k − 1), for the gaps Δ′_k = (v_(m+1) − v_k) ∨ (v_k − v_(m))."""
        values = self.race.known
        inside, outside = sorted(values)[self.race.top - 1 : self.race.top + 1]
        needed = self.pulls_until_narrow(max(outside - v, v - inside) for v in values)
        return 2 * total(needed) - len(values)

    def elimination_bound(self) -> Number:
        """Σ R_k + max R_k over the arms but the best, where arm k is gone by round R_k."""
        values, (best,) = self.race.known, self.race.best()
        everyone, half = range(len(values)), self.race.epsilon / 2

        def gone(k: int) -> Number:
            return first(
                lambda n: (
                    self.width(k, n) + self.width(best, n) < (values[k] - values[best]) / 2
                    or all(self.width(j, n) <= half for j in everyone)
                )
            )

        rounds = [gone(k) for k in everyone if k != best]
        return total(rounds) + max(rounds)


def first(holds: Callable[[int], bool]) -> Number:
    """The least n ≥ 1 from which a condition holds; infinite if it does not by 2⁶⁰."""
    for doublings in range(_MOST_DOUBLINGS + 1):
        if holds(end := 2**doublings):
            return number(bisect_left(range(end), True, lo=end // 2 + 1, key=holds))
    return INFINITY


class Study:
    """The instance, with its contests so far: statements on the same terms share their laws."""

    def __init__(self, instance: Arms | Effect) -> None:
        self.instance = instance
        self.contests: dict[str, Contest] = {}

    def arms(self, candidates: Iterable[Any] | None, costs: Costs) -> Arms | Unmet:
        if isinstance(self.instance, Arms):
            if candidates is not None:
                raise InvalidInput("candidates need an xs.Effect; these are arms already")
            return Arms(self.instance, costs)
        found = small_formulas(self.instance, candidates)
        return found if isinstance(found, Unmet) else estimator_arms(self.instance, found, costs)


def lists_outcomes(arms: Iterable[Arm]) -> bool:
    return all(type(arm).outcomes is not Arm.outcomes for arm in arms)


def terms(
    study: Study,
    candidates: Iterable[Any] | None = None,
    costs: Costs = None,
    delta: Real = "1/20",
    epsilon: Real = 0,
    batch: int = 1,
    horizon: int | None = None,
    max_states: int | None = None,
    seed: int = 0,
    top: int = 1,
) -> Contest | Unmet:
    """The contest that the keywords of `xs.check` describe."""
    arms = study.arms(candidates, costs)
    if isinstance(arms, Unmet):
        return arms
    if len(arms) < 2:
        return Unmet("there is only one")
    size = batch if lists_outcomes(arms.values()) else None
    race = Race(arms, delta, epsilon, top, size)
    if not race.is_known:
        return Unmet("an arm does not know its value")
    key = repr((race.names, race.costs, delta, epsilon, race.top, size, horizon, max_states, seed))
    return study.contests.setdefault(key, Contest(race, horizon, max_states, seed))
