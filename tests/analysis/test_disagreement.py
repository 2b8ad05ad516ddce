"""A split panel is a result, and ties and grades reach every table."""

import io
from html import unescape

import numpy as np
import pandas as pd
import pytest

import antiphon
from antiphon.analysis.dataset import Dataset
from antiphon.judgements.table import Judgements
from tests.analysis.made_up import panel_of


def fitted(table):
    return antiphon.fit(Dataset("made up", Judgements.from_columns(table)))


def test_two_camps_are_named_counted_and_scored(tmp_path):
    with pytest.warns(antiphon.Remark, match="split into two camps, of 12 and 8") as said:
        fit = fitted(panel_of([1] * 12 + [-1] * 8))
    assert "Camp 1 puts “e7”" in str(said[0].message)
    assert fit.participants()["camp"].tolist() == [1] * 12 + [2] * 8
    tastes = fit.tastes()
    assert np.corrcoef(tastes["camp_1"], range(8))[0, 1] > 0.95
    assert np.corrcoef(tastes["camp_2"], range(8))[0, 1] < -0.95
    assert fit.summary()["disagreement"].tolist() == ["camps"]
    fit.plot(tmp_path / "page.html")
    page = unescape((tmp_path / "page.html").read_text())
    assert all(part in page for part in ("of 12 and 8", 'data-chart="places-d"', 'data-chart="tastes-d"'))


def test_an_axis_of_taste_places_everybody():
    places = np.random.default_rng(0).normal(size=30) / 2
    with pytest.warns(antiphon.Remark, match="one axis of taste"):
        fit = fitted(panel_of(places))
    found = fit.participants()
    direction = np.corrcoef(fit.tastes()["axis"], range(8))[0, 1]
    assert direction * np.corrcoef(found["place"], places)[0, 1] > 0.8
    assert found["camp"].isna().all()


@pytest.mark.filterwarnings("error::antiphon.Remark")
def test_a_panel_that_agrees_is_not_split():
    fit = fitted(panel_of([1] * 20))
    assert fit.tastes().empty
    assert fit.participants()["place"].isna().all()


def test_the_command_says_so_too(antiphon, tmp_path):
    table = Judgements.from_columns(panel_of([1, -1] * 8)).frame()
    table.to_csv(tmp_path / "camps.csv", index=False)
    run = antiphon("fit", tmp_path / "camps.csv", "--table", "tastes")
    assert "two camps, of 8 and 8" in run.err
    assert len(pd.read_csv(io.StringIO(run.out))) == 8


@pytest.mark.parametrize("people", [1, 20])
def test_mostly_ties_are_no_strong_preference(people):
    grades = np.random.default_rng(0).permutation([-1] * 45 + [1] * 15 + [0] * 340)
    who = [f"p{n % people}" for n in range(400)]
    fit = fitted(
        pd.DataFrame({"participant": who, "dimension": "d", "item_a": "x", "item_b": "y", "grade": grades})
    )
    (row,) = fit.pairs().itertuples()
    assert (row.p_a_chosen, row.p_tie) == pytest.approx((45 / 400, 340 / 400), abs=0.04)
    assert fit.summary()["tie_share"].tolist() == [0.85]


@pytest.mark.parametrize("scale", ["ties", "graded"])
def test_a_saved_model_keeps_ties_and_grades(scale, tmp_path):
    features = pd.DataFrame({"x": np.arange(8.0)}, index=pd.Index([f"e{n}" for n in range(8)], name="item"))
    fit = antiphon.fit(Dataset("made up", Judgements.from_columns(panel_of([1] * 4, scale)), features))
    fit.save(tmp_path / "model.antiphon")
    for who in (None, "p01"):
        live, saved = (
            antiphon.predict(model, features, participant=who) for model in (fit, tmp_path / "model.antiphon")
        )
        pd.testing.assert_frame_equal(live, saved)


@pytest.mark.parametrize("method", ["individual", "paper"])
@pytest.mark.parametrize("scale", ["ties", "graded"])
def test_a_report_takes_ties_and_grades_and_tests_only_decided_answers(scale, method, tmp_path):
    table = panel_of([1] * 3, scale)
    features = pd.DataFrame({"x": np.arange(8.0), "y": np.arange(8) % 3}, index=[f"e{n}" for n in range(8)])
    dataset = Dataset("made up", Judgements.from_columns(table), features)
    evaluation = antiphon.evaluate(dataset, fractions=[0.5, 1], repeats=1, folds=3, effort=0.2, method=method)
    found = evaluation.as_json()["d"]
    assert found["headline"]["n_tested"] == (table["grade"] != 0).sum() < len(table)
    assert found["error"] < 0.25
    assert found["base_a"] == pytest.approx(
        (table.query("grade != 0")["grade"] > 0).groupby(table["participant"]).mean().mean()
    )
    antiphon.report(dataset, tmp_path / "report.html", evaluation=evaluation)
    assert {"ties": "or a tie", "graded": "seven-point"}[scale] in (tmp_path / "report.html").read_text()


def test_the_papers_model_gives_no_chance_of_a_tie():
    fit = antiphon.fit(Dataset("made up", Judgements.from_columns(panel_of([1] * 3, "ties"))), method="paper")
    assert fit.pairs("p00")["p_tie"].isna().all()
    assert fit.pairs()["p_tie"].between(0, 1).all()
