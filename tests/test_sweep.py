"""The quick sweep: every statement of the catalogue, on a seeded sample of its families."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import exact_scmi as xs
from exact_scmi import papers
from sweep.run import refute, sweep
from sweep.scmi import TEETH


@pytest.mark.parametrize("claim", papers.claims(), ids=lambda claim: claim.id)
def test_the_statement_applies_somewhere_and_holds(claim):
    faults = sweep(claim).faults()
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(("id", "hypothesis", "family"), TEETH, ids=[id for id, *_ in TEETH])
def test_a_dropped_hypothesis_is_missed(id, hypothesis, family):
    found = refute(id, hypothesis, family, samples=600)
    assert found.verdict.left > found.verdict.right
    rebuilt = eval(found.python, {"xs": xs})
    assert xs.search(found.claim, [rebuilt]).status == "fails"
    unmet = xs.search(xs.statement(id), [rebuilt]).verdict.hypotheses[-1]
    assert (unmet.name, unmet.met) == (hypothesis, False)


def test_a_wrong_constant_is_a_fault():
    def too_good(result):
        verdict = xs.statement("scmi.thm2").body(result)
        return xs.at_most(verdict.left, verdict.right / 8)

    assert "fails" in sweep(replace(xs.statement("scmi.thm2"), body=too_good)).faults()[0]


def test_the_long_sweep_must_refute_an_erratum():
    alleged = replace(xs.statement("scmi.eq11"), erratum="It is said to be false.")
    assert replace(sweep(alleged), long=True).faults() == [
        "scmi.eq11 is an erratum, but the sweep found no counterexample"
    ]


def test_the_manual_accounts_for_every_statement():
    manual = (Path(__file__).parents[1] / "docs" / "sweep.md").read_text(encoding="utf-8")
    swept = re.findall(r"^\| `([\w.]+)`( \(erratum\))? \| [\d,]+ \| [1-9]", manual, re.MULTILINE)
    assert {(id, bool(mark)) for id, mark in swept} == {
        (claim.id, bool(claim.erratum)) for claim in papers.claims()
    }
    assert not [entry.id for entry in papers.catalogue() if f"`{entry.id}`" not in manual]


def test_a_statement_without_a_family_is_a_fault():
    orphan = xs.claim("orphan", about=bytes)(lambda data: xs.at_most(0, len(data)))
    assert sweep(orphan).faults() == [
        "orphan applies to no instance of the sweep; give it a family"
    ]
