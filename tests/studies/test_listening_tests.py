"""MOS, DMOS, MUSHRA and ABX over HTTP, and what they leave in the exports."""

import json
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import update

import antiphon
from antiphon.analysis.simulation import Listener
from antiphon.errors import InputError
from antiphon.judgements.facets import Cohort
from antiphon.storage.tables import originals, participants, studies
from antiphon.studies.authoring.duration import draft_minutes, minutes
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.running.simulated import run_simulated
from antiphon.studies.study_file import parse_design, read_study_file, write_study_file
from antiphon.studies.trials.dealing import LAPSES_AFTER_SECONDS
from antiphon.studies.versions import newest_version
from tests.studies.listening import exported, flags, in_hand, rate
from tests.studies.support import Run, without_links

SYSTEMS = {"slug": "test", "systems": "{system}/{source}"}
OWN_MOS = {"name": "mos", "text": "How natural is it?", "type": "slider"}


def test_a_rating_among_systems_is_a_mos_with_training_unless_the_file_says_otherwise():
    usual, untrained = (
        read_study_file(write_study_file(parse_design(SYSTEMS | {"steps": [step]})), "study.yaml").steps[0]
        for step in ("rating", {"rating": {"training": 0}})
    )
    assert ([each.name for each in usual.questions], usual.training, untrained.training) == (["mos"], 5, 0)


def test_dealing_stays_even_while_people_overlap_and_drop_out(site, client, make_systems, monkeypatch):
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)
    study = make_systems(4, 6, seconds=0.2, steps=[{"rating": {"count": 12, "training": 0}}])
    for _ in range(3):
        leaver, *stayers = (Run(client) for _ in range(3))
        rate(site, leaver, most=4)
        for run in stayers:
            _, systems, sources = zip(*rate(site, run), strict=True)
            assert set(Counter(systems[:8]).values()) == {2} and len(set(sources[:8])) == 6
            assert len(set(zip(systems, sources, strict=True))) == 12 and max(Counter(sources).values()) <= 3
        site.database.change(
            update(participants).values(seen_at=participants.c.seen_at - LAPSES_AFTER_SECONDS)
        )
    rate(site, Run(client))  # takes up what the last to leave had been dealt
    counts = exported(site, study).groupby(["system", "source"]).size()
    assert len(counts) == 24 and counts.sum() == 96 and counts.max() - counts.min() <= 2
    assert counts.std() < 0.75, "dealt at random, it is about 1.4"


def test_after_a_break_nobody_rates_the_same_clips_again(site, client, make_systems):
    half = {"rating": {"count": 4, "training": 0}}
    make_systems(2, 4, seconds=0.2, steps=[half, "break", half])
    rate(site, Run(client))  # leaves at the break, so that half of the clips are behind
    run = Run(client)
    met = rate(site, run)
    run.answer({})
    assert len({*met, *rate(site, run)}) == 8


def test_each_of_two_mushra_steps_goes_evenly_through_the_sources(site, client, make_systems):
    pages = [
        {"systems": [name], "count": 1, "training": 0, "add_anchors": "none"} for name in ("sys1", "sys2")
    ]
    study = make_systems(3, 6, seconds=0.2, reference="sys0", steps=[{"mushra": each} for each in pages])
    for run in (Run(client) for _ in range(6)):
        for _ in pages:
            run.answer({"scores": [100, 50], "response_ms": 1234, "interruptions": 0})
    ratings = exported(site, study)
    assert len(ratings.groupby(["system", "source"])) == 18 and set(ratings["response_ms"]) == {1234}


def test_practice_pairs_have_addresses_of_their_own(client, make_systems):
    make_systems(2, 1, seconds=0.2, steps=["practice", "compare"])
    run = Run(client)
    first, second = run.step, run.answer({"choice": "a"})
    assert first["prefetch"] == second["clips"] and len({*first["clips"], *second["clips"]}) == 4


def test_a_dmos_plays_the_reference_and_waits_for_both(site, client, make_systems):
    make_systems(2, 2, listening=0.4, reference="sys0", steps=[{"rating": {"questions": ["dmos"]}}])
    run = Run(client)
    assert run.step["questions"][0]["options"][-1] == "Inaudible"
    assert run.step["reference"] not in (None, run.step["clip"])
    assert "takes 0.8 s" in run.put({"answers": {"dmos": 5}}).text


def test_mushra_hides_the_reference_among_anchors_and_screens(site, client, make_systems):
    study = make_systems(3, 3, seconds=0.2, reference="sys0", steps=[{"mushra": {"count": 2}}])
    worth, orders = {"sys0": 100, "sys1": 70, "sys2": 55, "anchor70": 40, "anchor35": 10}, set()
    for scores in (worth, worth | {"sys0": 80}):
        run, sources = Run(client), []
        assert run.step["training"] and run.put({"scores": [1, 2]}).status_code == 422
        assert run.put({"scores": [101] * 5}).status_code == 422
        while (step := run.step)["kind"] == "mushra":
            content, cells = in_hand(site, run)
            systems, [source, *others] = zip(*(cells[index] for index in content.signals), strict=True)
            assert sorted(systems) == sorted(worth) and set(others) == {source}
            assert not any(word in without_links(site, step) for word in worth)
            assert len({client.get(url).content for url in [step["reference"], *step["clips"]]}) == 6
            orders.add(systems)
            sources.append(source)
            after = run.answer({"scores": [scores[system] for system in systems]})
            assert step["prefetch"] == ([after["reference"], *after["clips"]] if "clips" in after else [])
        assert len(set(sources)) == 3
    assert len(orders) > 2 and flags(site, study) == [set(), {"screening"}]
    ratings = exported(site, study)
    assert len(ratings) == 20 and ratings["source"].nunique() == 3
    assert dict(ratings[["system", "score"]][:5].values.tolist()) == worth
    assert draft_minutes(site, study.id, parse_design(study.draft)) == minutes(
        newest_version(site, study).seconds
    )


@pytest.mark.parametrize("feedback", [False, True])
def test_abx_sets_each_system_against_the_reference(site, client, make_systems, feedback):
    study = make_systems(
        3, 3, seconds=0.2, reference="sys0", steps=[{"abx": {"count": 12, "feedback": feedback}}]
    )
    run, given = Run(client), []
    assert run.put({}).status_code == 422
    while run.step.get("clips"):
        content, cells = in_hand(site, run)
        a, b, x = (cells[index] for index in content.triad)
        assert a[1] == b[1] and x in (a, b) and len(set(run.step["clips"])) == 3
        is_right, ahead = "sys2" in (a[0], b[0]), run.step["prefetch"]
        given.append([a[0], b[0], a[1], is_right, "ab"[x == b]])
        after = run.answer({"choice": "ab"[(x == b) == is_right]})
        assert after.get("was_right") == (is_right if feedback else None) and after.get("clips", []) == ahead
    assert (run.answer({}) if feedback else run.step)["kind"] == "finish"
    trials = exported(site, study)
    assert trials[["system_a", "system_b", "source", "correct", "x"]].values.tolist() == given
    assert set(trials.groupby(["correct", "source"]).size()) == {4} and set(trials["x"]) == {"a", "b"}
    assert set(trials["system_a"]) >= {"sys0"} <= set(trials["system_b"])
    assert (
        study_dataset(site, study).judgements.abx.sum() == 24 and exported(site, study, "comparisons").empty
    )


def test_simulated_listeners_take_every_task_and_pass_over_the_rest(site, make_systems):
    rating = {"questions": ["mos", "comments", {"name": "x", "text": "?", "type": "slider"}], "count": 6}
    steps = [
        "consent",
        {"compare": {"break_every": 2}},
        "headphones",
        {"rating": rating},
        "sitting",
        "mushra",
        "abx",
    ]
    study = make_systems(3, 2, seconds=0.2, reference="sys0", steps=steps)
    version, simulated = newest_version(site, study), Cohort(simulated=True)
    scores = np.array(
        [{"sys0": 9, "sys1": 9, "sys2": 3}.get(each.system, 0) for each in version.excerpts], float
    )
    run_simulated(site, version, {"quality": Listener(scores, 0.2)}, np.random.default_rng(0))
    means = (
        exported(site, study, "ratings", cohort=simulated).groupby(["dimension", "system"])["score"].mean()
    )
    assert means["mushra", "sys0"] == 100 > 50 > means["mushra", "sys2"] > means["mushra", "anchor35"]
    assert means["mos", "sys0"] == 5 > means["mos", "sys2"]
    trials = exported(site, study, "abx", cohort=simulated)
    audible = (trials[["system_a", "system_b"]] == "sys2").any(axis=1)
    assert trials["correct"][audible].all() and not trials["correct"][~audible].all()
    pairs = exported(site, study, cohort=simulated)
    assert len(pairs) == 5 and pairs["finished"].all()
    assert (pairs["system_a"] + "/" + pairs["source"]).equals(pairs["item_a"])


@pytest.mark.filterwarnings("ignore:With only 3")
def test_rank_gives_the_same_from_each_export_as_from_the_study(site, make_systems, tmp_path):
    steps = ["compare", "rating", "mushra", {"abx": {"count": 4}}]
    study = make_systems(3, 3, seconds=0.2, reference="sys0", answers="graded", steps=steps)
    version, simulated, rng = newest_version(site, study), Cohort(simulated=True), np.random.default_rng(0)
    scores = np.array([{"sys0": 3, "sys1": 2, "sys2": 1}.get(each.system, 0) for each in version.excerpts])
    for _ in range(3):
        run_simulated(site, version, {"quality": Listener(scores + rng.normal(0, 0.3, len(scores)))}, rng)
    own = antiphon.rank(study_dataset(site, study, cohort=simulated))
    read = {}
    for table in ("comparisons", "ratings", "abx"):
        exported(site, study, table, cohort=simulated).to_csv(tmp_path / f"{table}.csv", index=False)
        read[table] = antiphon.rank(tmp_path / f"{table}.csv")
    both = pd.concat([read["comparisons"].table(), read["ratings"].table()])
    means = [each.set_index(["dimension", "system"])["mean"].to_dict() for each in (both, own.table())]
    assert len(means[0]) == 3 + 3 + 5 and means[0] == pytest.approx(means[1], abs=1e-3)
    pd.testing.assert_frame_equal(read["abx"].table("abx"), own.table("abx"))


def test_a_trial_shows_its_sources_text_unless_that_would_tell_the_system(site, client, make_systems):
    aids = {"show_text": "transcript", "offer_reference": True, "switching": True}
    study = make_systems(3, 2, seconds=0.2, open=False, reference="sys0", answers="graded")
    site.database.change(
        update(studies).values(draft=study.draft | {"steps": [{"practice": aids}, "compare"]})
    )

    def describe(item, text):
        site.database.change(update(originals).filter_by(item=item).values(details={"Transcript": text}))

    with pytest.raises(InputError, match="no text under “transcript”"):
        open_study(site, study.id)
    describe("sys0/src0", "src0 <b>")
    describe("sys1/src1", "src1 <b>")
    describe("sys2/src1", "Made by the third system")
    with pytest.raises(InputError, match="differs between the systems of “src1”"):
        open_study(site, study.id)
    describe("sys2/src1", "")
    open_study(site, study.id)
    run = Run(client)
    for _ in range(2):
        content, cells = in_hand(site, run)
        assert {f"{cells[index][1]} <b>" for index in content.pair} == {run.step["text"]}
        assert run.step["reference"] not in run.step["clips"] and run.step["switching"]
        run.answer({"grade": 1})
    assert (
        client.get("/api/participant/settings", headers=run.headers).json()["words"]["compare.grade_3"]
        == "much better"
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"steps": ["mushra"]}, "needs `systems` and `reference`"),
        ({"steps": [{"rating": {"questions": ["dmos"]}}]}, "needs `systems` and `reference`"),
        ({"steps": ["abx"], "systems": None}, "needs a study of systems"),
        ({"steps": [{"compare": {"switching": True}}], "systems": None}, "needs a study of systems"),
        ({"steps": [{"compare": {"show_text": "System"}}]}, "would tell participants"),
        ({"steps": [{"rating": {"questions": ["mos"], "gold": {"a": 6}}}]}, "from 1 to 5"),
        ({"steps": ["rating", {"mushra": {"dimension": "mos"}}], "reference": "a"}, "its own name"),
        ({"steps": ["rating", {"rating": {"questions": [OWN_MOS]}}]}, "its own name"),
        ({"steps": ["practice", "rating"], "target": 0.9, "systems": None}, "target: needs a compare step"),
        ({"steps": ["abx"], "target": 0.9}, "target: needs a compare step, or ratings of systems"),
    ],
)
def test_steps_that_cannot_work_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        read_study_file(json.dumps(SYSTEMS | settings), "study.yaml")


def test_a_mushra_page_holds_at_most_twelve_signals(make_systems):
    with pytest.raises(InputError, match="13 signals"):
        make_systems(11, 1, seconds=0.2, reference="sys0", steps=["mushra"])


def test_abx_brings_no_source_back_while_others_are_unheard(site, client, make_systems):
    make_systems(4, 12, seconds=0.2, reference="sys0", steps=[{"abx": {"count": 4}}])
    run, sources = Run(client), []
    while run.step["kind"] == "abx":
        content, cells = in_hand(site, run)
        sources.append(cells[content.triad[0]][1])
        run.answer({"choice": "a"})
    assert len(set(sources)) == len(sources) == 12
