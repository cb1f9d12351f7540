"""Corollaries 1 and 2: Theorem 1 for a sub-Gaussian score, with the stitched boundary u_n(a, b).

The text of Corollary 1 is reconstructed from its proof in Appendix E.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from exact_scmi.arithmetic import INFINITY, Number, Real, log, number, sqrt, total
from exact_scmi.claims import Erratum, Verdict, all_of, less_than, not_applicable
from exact_scmi.papers.causal.law_study import ALPHA, tails
from exact_scmi.papers.causal.score_study import (
    about_a_score,
    bounded_effect,
    distance,
    lipschitz,
    misses,
    nuisance_step,
    rational_score,
    rounds,
    size,
)
from exact_scmi.papers.causal.variance_sequences import E8_TEXT, first_order
from exact_scmi.probability import Distribution
from exact_scmi.selection import PlugIn, stitched_boundary
from exact_scmi.selection.arguments import level
from exact_scmi.selection.arms import range_proxy
from exact_scmi.selection.passage import MAX_STATES
from exact_scmi.selection.plug_in import Width

E9_TEXT = "It inherits Theorem 1's error, spends 3α, and its closed form is too narrow."


def sub_gaussian(score: PlugIn, proxy: Number) -> Verdict:
    """ψ(W, η) is sub-Gaussian with a variance proxy λ > 0."""
    return tails(score.true, proxy) if proxy > 0 else less_than(0, proxy, "λ > 0")


def positive_m(score: PlugIn, m: Number) -> Verdict:
    """m > 0."""
    return less_than(0, m, "m > 0")


def _proxy(score: PlugIn) -> Number:
    return range_proxy(score.true) or number(1)


def _printed(square: Real) -> dict[str, Any]:
    """Hypotheses and defaults, for a corollary that gives ψ² the variance `square`·λ²."""
    return {
        "assumes": [rational_score, lipschitz, bounded_effect, sub_gaussian, positive_m],
        "choose": {
            "r": distance,
            "tau": size,
            "proxy": _proxy,
            "m": lambda score, proxy: max(proxy, square * proxy**2),
        },
    }


def _sampling(n: int, proxy: Number, a: Number, b: Number, tau: Real, alpha: Number) -> Number:
    """u_n(a, b) + u_n(λ, 0)² + 2τ̃·u_n(λ, 0)."""
    u = stitched_boundary(n, proxy, 0, alpha)
    return total([stitched_boundary(n, a, b, alpha), u * u, 2 * tau * u])


def _two_forms(
    id: str,
    score: PlugIn,
    nuisance: Width,
    forms: tuple[Callable[[int], Number], Callable[[int], Number]],
    first_n: Callable[[int], Number],
    failure: Number,
    horizon: int | None,
    max_states: int,
) -> Verdict:
    """The full width at every n, and the closed form at each n that is at least `first_n(n)`."""
    full, closed = forms
    late = {n for n in range(1, rounds(score, horizon) + 1) if first_n(n) <= n}

    def part(name: str, rest: Callable[[int], Number]) -> Verdict:
        def width(n: int) -> Width:
            return nuisance._replace(fixed=nuisance.fixed + rest(n))

        verdict = misses(score, width, failure, horizon, max_states)
        return replace(verdict, id=f"{id}.{name}", text=f"the {name} form")

    if late:
        second = part("closed", lambda n: closed(n) if n in late else INFINITY)
    else:
        reason = "no n up to the horizon is large enough"
        second = not_applicable(reason, "the closed form", id=f"{id}.closed")
    return all_of(part("full", full), second).because(nuisance_step(score, nuisance, "2r²"))


@about_a_score(
    "causal.cor1",
    "Corollary 1: a sub-Gaussian score",
    **_printed(4 * sqrt(2)),
    parts=["causal.cor1.full", "causal.cor1.closed"],
    erratum=E8_TEXT,
    latex=r"\beta = 2r^2 + u_n(4\sqrt2\lambda^2, 4\lambda) + u_n(\lambda, 0)^2"
    r" + 2\tilde\tau\, u_n(\lambda, 0)",
)
def corollary_1(
    score: PlugIn,
    r: Number,
    tau: Number,
    proxy: Number,
    m: Number,
    alpha: Real = ALPHA,
    horizon: int | None = None,
    max_states: int = MAX_STATES,
) -> Verdict:
    """Except with probability 3α, |σ̂² − σ²| ≤ 2r² + u_n(4√2λ², 4λ) + u_n(λ, 0)² + 2τ̃·u_n(λ, 0).
    With λ′ = λ ∨ 4√2λ², and for n ≥ 91λ′·log(λ′n/(mα)) ∨ m/λ′, the last three terms may be replaced
    by (3 + 6τ̃)·√((λ′/n)(½ log(λ′n/m) + log(2/α)))."""
    alpha, a = level("alpha", alpha), 4 * sqrt(2) * proxy**2
    top = max(proxy, a)
    forms = (
        lambda n: _sampling(n, proxy, a, 4 * proxy, tau, alpha),
        lambda n: (3 + 6 * tau) * sqrt(top / n * (log(top * n / m) / 2 + log(2 / alpha))),
    )

    def first_n(n: int) -> Number:
        return max(91 * top * log(top * n / (m * alpha)), m / top)

    return _two_forms(
        "causal.cor1", score, Width(2 * r * r), forms, first_n, 3 * alpha, horizon, max_states
    )


@about_a_score(
    "causal.cor2",
    "Corollary 2: a sub-Gaussian score, in general",
    **_printed(8),
    parts=["causal.cor2.full", "causal.cor2.closed"],
    erratum=E9_TEXT,
    latex=r"\beta = 2r^2 + u_n(8\lambda^2, 2\lambda) + u_n(\lambda, 0)^2"
    r" + 2\tilde\tau\, u_n(\lambda, 0)",
)
def corollary_2(
    score: PlugIn,
    r: Number,
    tau: Number,
    proxy: Number,
    m: Number,
    alpha: Real = ALPHA,
    horizon: int | None = None,
    max_states: int = MAX_STATES,
) -> Verdict:
    """Except with probability α, |σ̂² − σ²| < 2r² + u_n(8λ², 2λ) + u_n(λ, 0)² + 2τ̃·u_n(λ, 0). With
    λ′ = λ ∨ 8λ², and for n ≥ (18.6λ·log(λn/m) + log(2/α)) ∨ m/λ′, the last three terms may be
    replaced by (5/8)(√(2λ) + τ̃)·√((2λ·log(λ′n/m) + log(2/α))/n)."""
    alpha, a = level("alpha", alpha), 8 * proxy**2
    top, confidence = max(proxy, a), log(2 / alpha)
    factor = (sqrt(2 * proxy) + tau) * 5 / 8
    forms = (
        lambda n: _sampling(n, proxy, a, 2 * proxy, tau, alpha),
        lambda n: factor * sqrt((2 * proxy * log(top * n / m) + confidence) / n),
    )

    def first_n(n: int) -> Number:
        return max(number("18.6") * proxy * log(proxy * n / m) + confidence, m / top)

    nuisance = Width(2 * r * r, reached=True)
    return _two_forms("causal.cor2", score, nuisance, forms, first_n, alpha, horizon, max_states)


def _corrected(
    score: PlugIn,
    r: Number,
    proxy: Number,
    alpha: Real = ALPHA,
    horizon: int | None = None,
    max_states: int = MAX_STATES,
) -> Verdict:
    """Except with probability 3α, |σ̂² − σ²| ≤ r(2σ̂ + r) + u_n(8λ², 2λ) + u_n(λ, 0)² at every n up
    to the horizon."""
    alpha, term = level("alpha", alpha), first_order(r)

    def width(n: int) -> Width:
        return Width(term.fixed + _sampling(n, proxy, 8 * proxy**2, 2 * proxy, 0, alpha), r)

    verdict = misses(score, width, 3 * alpha, horizon, max_states)
    return verdict.because(nuisance_step(score, term, "r(2σ̂ + r)"))


corollary_1_corrected, corollary_2_corrected = (
    about_a_score(
        f"causal.cor{k}.corrected",
        f"Corollary {k} with a first-order nuisance term",
        assumes=[rational_score, lipschitz, sub_gaussian],
        choose={"r": distance, "proxy": _proxy},
        latex=r"\beta = r(2\hat\sigma + r) + u_n(8\lambda^2, 2\lambda) + u_n(\lambda, 0)^2",
    )(_corrected)
    for k in (1, 2)
)

_PEAKED = Distribution({-3: "1/6", 0: "2/3", 3: "1/6"})

E9 = Erratum(
    id="causal.E9",
    statement="causal.cor2",
    printed="For large n, the width 2r² + (5/8)(√(2λ) + τ̃)·√((2λ·log(λ′n/m) + log(2/α))/n) is "
    "reached with probability at most α.",
    correction="That is too narrow even if the nuisance is exact. The width "
    "r(2σ̂ + r) + u_n(8λ², 2λ) + u_n(λ, 0)² is exceeded with probability at most 3α.",
    instance="ψ is −3, 0 or 3 with probabilities 1/6, 2/3, 1/6, with an exact nuisance, λ = 3, "
    "τ̃ = 0, α = 1/20 and m = 144, at n = 2; for the correction, up to n = 40.",
    counterexample=lambda: corollary_2(_PEAKED, proxy=3, m=144, horizon=2),
    corrected=lambda: corollary_2_corrected(_PEAKED, proxy=3, horizon=40),
)
