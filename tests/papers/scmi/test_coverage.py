"""Every numbered statement of Futami and Fujisawa is in the catalogue."""

import pytest

import exact_scmi as xs

COUNTS = {"thm": 11, "lem": 18, "prop": 3, "cor": 3, "rem": 6}
EQUATIONS = {
    xs.Batch: [1],
    xs.ActiveLearning: [11, 12, *range(57, 72)],
    xs.Bandit: [13, 14, 72, 73, 74],
}
GALLERY = {xs.Batch: "batch_erm", xs.ActiveLearning: "active_margin", xs.Bandit: "sure_arms"}


def test_every_numbered_statement_is_listed_once():
    listed = [entry.id for entry in xs.statements()]
    numbered = [f"scmi.{kind}{n}" for kind, last in COUNTS.items() for n in range(1, last + 1)]
    assert [id for id in numbered if listed.count(id) != 1] == []


def test_every_theorem_lemma_proposition_and_corollary_is_checked():
    for kind in "thm", "lem", "prop", "cor":
        for n in range(1, COUNTS[kind] + 1):
            assert isinstance(xs.statement(f"scmi.{kind}{n}"), xs.Claim)


@pytest.mark.parametrize("setting", EQUATIONS)
def test_every_equation_of_a_setting_gives_its_verdict(setting):
    result = xs.analyse(xs.load(GALLERY[setting]))
    for id in (f"scmi.eq{n}" for n in EQUATIONS[setting]):
        verdict = xs.statement(id)(result)
        assert verdict.id == id
        assert verdict or (id, verdict.reason) == ("scmi.eq65", "the training loss is not 0")
