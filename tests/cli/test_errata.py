import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from exact_scmi import papers
from exact_scmi.cli import build


def run(*arguments):
    return CliRunner().invoke(build("errata"), ["errata", *arguments])


@pytest.fixture(scope="module")
def listed():
    result = run("--json")
    assert result.exit_code == 0
    return {erratum["id"]: erratum for erratum in json.loads(result.stdout)["errata"]}


def test_every_erratum_is_confirmed(listed):
    assert list(listed) == [erratum.id for erratum in papers.errata()]
    assert {f"causal.E{k}" for k in range(1, 12)} | {"scmi.E1"} <= listed.keys()
    statements = {entry.id for entry in papers.catalogue()}
    for erratum in listed.values():
        assert erratum["counterexample"]["status"] == "fails"
        assert erratum["corrected"]["status"] == "holds"
        assert erratum["statement"] in statements


@pytest.mark.parametrize(
    ("id", "printed", "corrected"),
    [
        ("E4", (0.012855, 0.01125), (0.012855, 0.0225)),
        ("E5", (0.4338, 0.1768), (0.007792, 1 / 16)),
        ("E6", (0.05, 0.01), (6.952e-9, 0.01)),
        ("E6b", (1, 0.05), (0.001954, 0.05)),
        ("E7", (1, 0.05), (0.01787, 0.05)),
        ("E8", (1 / 2, 3 / 8), (1 / 8, 3 / 8)),
        ("E8b", (1, 1 / 2), (1 / 8, 1 / 2)),
        ("E8c", (0.70827, 0.15), (0, 0.15)),
        ("E9", (5 / 9, 0.05), (1.6313e-34, 0.15)),
        ("E10", (1, 0), (1, 1.5)),
        ("E10b", (11, 10.5), (10, 10.5)),
        ("E11", (4, 3), (4, 4)),
    ],
)
def test_both_sides(listed, id, printed, corrected):
    for key, expected in ("counterexample", printed), ("corrected", corrected):
        verdict = listed[f"causal.{id}"][key]
        found = tuple(float(verdict[side]["decimal"]) for side in ("left", "right"))
        assert found == pytest.approx(expected, rel=1e-3, abs=0)


def test_every_statement_marked_as_an_erratum_has_a_counterexample(listed):
    marked = {claim.id for claim in papers.claims() if claim.erratum}
    assert "causal.cor1" in marked
    assert marked <= {erratum["statement"] for erratum in listed.values()}


def test_the_manual_has_every_erratum(listed):
    page = (Path(__file__).parents[2] / "docs" / "errata.md").read_text(encoding="utf-8")
    assert [id for id in listed if f"`{id}`" not in page] == []


def test_one_erratum_in_the_terminal():
    text = run("CAUSAL.e8").stdout
    assert "1/2 ≤ 3/8  fails" in text
    assert "1/8 ≤ 3/8  holds" in text
    assert "Confirmed by computation: 3 of 3." in text
    assert "0.4338 ≤ 0.1768" in run("causal.lem1").stdout


def test_an_unknown_erratum():
    result = run("causal.E99")
    assert result.exit_code == 2
    assert "did you mean 'causal.E9'" in result.stderr


def test_a_counterexample_that_does_not_fail(monkeypatch):
    genuine = papers.errata()[0]
    monkeypatch.setattr(
        papers, "errata", lambda: [replace(genuine, counterexample=genuine.corrected)]
    )
    result = run()
    assert result.exit_code == 1
    assert "NOT CONFIRMED" in result.stdout
