"""A study's ranking is that of its exports."""

import json

import numpy as np
import pandas as pd
import pytest

import antiphon
from antiphon.analysis.simulation import Listener
from antiphon.judgements.facets import Cohort
from antiphon.studies.results.ranking import ranking
from antiphon.studies.results.request import ResultScope
from antiphon.studies.running.simulated import run_simulated
from antiphon.studies.versions import newest_version
from tests.studies.results_support import as_text, exported
from tests.studies.support import create_test_study

pytestmark = pytest.mark.filterwarnings("ignore::antiphon.Remark")


def listened(site, study, people=3):
    """The earlier an excerpt's name, the better it sounds."""
    version, rng = newest_version(site, study), np.random.default_rng(0)
    scores = (
        -np.argsort(np.argsort([item.replace("anchor", "z") for item in version.items]))
        * 8
        / len(version.items)
    )
    for _ in range(people):
        run_simulated(site, version, dict.fromkeys(version.design.dimension_names, Listener(scores)), rng)


def test_every_test_is_ranked_alike_from_the_study_and_from_its_export(site, make_systems):
    steps = ["compare", {"rating": {"questions": ["mos"]}}, "mushra", "abx"]
    study = make_systems(3, 3, reference="sys0", comparisons=6, steps=steps)
    listened(site, study)
    found = antiphon.rank("test", simulated=True)
    tables = {
        name: as_text(exported(site, study, table=name, cohort=Cohort(True)))
        for name in ("comparisons", "ratings", "abx")
    }
    ours, theirs = (
        found.table(),
        pd.concat(antiphon.rank(tables[name]).table() for name in ("ratings", "comparisons")),
    )
    assert ours.groupby("dimension")["system"].first().to_dict() == dict.fromkeys(
        ("mos", "mushra", "quality"), "sys0"
    )
    pd.testing.assert_frame_equal(ours, theirs.reset_index(drop=True), atol=1e-3)
    pd.testing.assert_frame_equal(found.table("abx"), antiphon.rank(tables["abx"]).table(), atol=1e-3)
    assert found.table("screening")["references_under_90"].tolist() == [0, 0, 0]
    assert found.methods().count("by 3 simulated listeners") == 4
    assert found.methods().count("Each source's reference was levelled to -23 LUFS") == 4
    for told in (
        "from 1 (Bad) to 5 (Excellent). Ratings of 5 training clips did not count.",
        "the hidden reference and, as anchors, the reference low-passed at 3.5 and 7 kHz.",
        "Ratings on 1 training page did not count.",
        "up to 16 trials for each pair of systems, without feedback.",
    ):
        assert found.methods().count(told) == 1
    ratings = tables["ratings"].query("dimension == 'mushra' and reason == 'mushra'").astype({"score": float})
    medians = ours.query("dimension == 'mushra'").set_index("system")["median"]
    assert medians.to_dict() == ratings.groupby("system")["score"].median().to_dict()
    assert found.latex().count("sys0 and sys1") == 1 == found.latex().count("Median (IQR)")
    scores = as_text(exported(site, study, table="scores", cohort=Cohort(True)))
    assert scores["item"].tolist() == ["sys0", "sys1", "sys2"]


def test_the_scores_of_systems_are_exported_with_their_condition(site, make_systems):
    study = make_systems(2, 2, seconds=0.2, conditions=["loud", "soft"], comparisons=2, steps=["compare"])
    listened(site, study, 4)
    scores = json.loads(exported(site, study, "json", cohort=Cohort(True)))["scores"]
    assert {(row["dimension"], row["condition"]) for row in scores} == {
        ("quality/loud", "loud"),
        ("quality/soft", "soft"),
    }


def test_a_rankings_files_name_their_condition(site, make_systems):
    steps = ["compare", {"abx": {"count": 2}}]
    study = make_systems(2, 2, seconds=0.2, conditions=["loud", "soft"], comparisons=2, steps=steps)
    listened(site, study, 4)
    scope = ResultScope(site, study, Cohort(True, "soft"))
    ranking(scope)
    assert scope.files.pop("ranking.tex").count("Condition: soft.") == 2
    assert {name for text in scope.files.values() for name in as_text(text.encode())["condition"]} == {"soft"}
    assert "ABX trials (abx/loud)" in antiphon.rank("test", simulated=True).latex()


def test_the_methods_name_only_what_a_test_had(site, make_systems):
    rating = {"questions": ["dmos"], "training": 0, "gold_systems": {"sys0": 5}}
    steps = [{"rating": rating}, {"mushra": {"add_anchors": "none", "training": 0}}]
    listened(site, make_systems(2, 2, seconds=0.2, reference="sys0", steps=steps), 2)
    methods = antiphon.rank("test", simulated=True).methods()
    assert "after its reference" in methods and "of a gold clip for every 10 others did not" in methods
    assert "hidden reference. By the" in methods and "training" not in methods


def test_the_methods_say_what_came_with_a_pair(site, make_systems):
    steps = [{"compare": {"offer_reference": True, "switching": True}}]
    listened(site, make_systems(3, 2, seconds=0.2, reference="sys0", steps=steps), 2)
    methods = antiphon.rank("test", simulated=True).methods()
    assert "They heard the reference first and could switch between the clips in place." in methods


def test_rated_excerpts_are_ranked_without_systems(site, tmp_path):
    study = create_test_study(site, tmp_path, 4, steps=[{"rating": {"questions": ["mos"]}}])
    listened(site, study)
    table = as_text(exported(site, study, table="ratings", cohort=Cohort(True)))
    means = table["score"].astype(float).groupby(table["item"]).mean().to_dict()
    for found in (antiphon.rank("test", simulated=True), antiphon.rank(table)):
        assert found.table().set_index("system")["mean"].to_dict() == pytest.approx(means, abs=0.01)


def test_the_page_of_a_study_of_excerpts_leaves_its_comparisons_to_the_others(site, tmp_path):
    study = create_test_study(site, tmp_path, 4, steps=["compare", {"rating": {"questions": ["mos"]}}])
    listened(site, study)
    [paragraph] = ranking(ResultScope(site, study, Cohort(True))).methods
    assert "12 ratings" in paragraph
