"""Training, gold and trapping clips: they are evidence, and no part of what is tested."""

from collections import Counter

import numpy as np
import pytest
from sqlalchemy import select

from antiphon.analysis.simulation import Listener
from antiphon.errors import InputError
from antiphon.judgements.facets import Cohort
from antiphon.storage.tables import judgements
from antiphon.studies.authoring.grid_view import grid_view
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.collected.uses import what_it_uses
from antiphon.studies.running.runs import step_in_hand
from antiphon.studies.running.simulated import run_simulated
from antiphon.studies.status import study_status
from antiphon.studies.versions import newest_version
from tests.studies.listening import exported, flags, in_hand, rate
from tests.studies.support import Run, write_systems


def test_training_gold_and_traps_are_evidence_and_no_results(site, client, make_systems):
    rating = {
        "count": 10,
        "training": 3,
        "gold_systems": {"sys0": 5},
        "traps": {"sys3/src0": 2},
        "check_every": 5,
    }
    study = make_systems(4, 3, seconds=0.2, reference="sys0", steps=[{"rating": rating}])

    def careful(content, system):
        return 2 if content.reason == "trap" else 4 - int(system[-1])

    first = Run(client)
    assert first.step["questions"][0]["options"] == ["Bad", "Poor", "Fair", "Good", "Excellent"]
    met = rate(site, first, careful)
    assert [each[0] for each in met[:3]] == ["training"] * 3 and met[0][1] == "sys0"
    assert len({each[1] for each in met[:3]}) == 3
    for block in (met[3:10], met[10:]):
        assert Counter(each[0] for each in block) == {"rating": 5, "gold": 1, "trap": 1}
    rate(site, Run(client), careful)
    rate(site, Run(client), careful)
    rate(site, Run(client))
    rate(site, Run(client), lambda content, system: 2 if content.reason == "trap" else 1 + int(system[-1]))
    assert flags(site, study) == [set(), set(), set(), {"gold", "trap", "sameness"}, {"gold", "agreement"}]

    ratings = exported(site, study)
    assert list(ratings)[:5] == ["participant", "system", "source", "score", "dimension"]
    assert ratings[["system", "source"]][:10].values.tolist() == [
        [*each[1:]] for each in met if each[0] == "rating"
    ]
    assert "sys3/src0" not in set(ratings["item"]) and study_dataset(site, study).judgements.rated.sum() == 50
    aside = exported(site, study, "ratings_set_aside")
    assert aside["reason"].value_counts().to_dict() == {"training": 15, "gold": 10, "trap": 10}
    assert not what_it_uses(site, study).comparisons


def test_training_spans_the_ratings_so_far(site, client, make_systems):
    study = make_systems(5, 2, seconds=0.2, steps=[{"rating": {"count": 5, "training": 3}}])
    for number in range(4):
        met = rate(site, Run(client), lambda content, system: [2, 5, 3, 1, 4][int(system[-1])])
        assert number == 0 or {each[1] for each in met[:3]} == {"sys1", "sys2", "sys3"}
    assert set(exported(site, study, "participants")["n_ratings"]) == {8}


def test_a_trapping_clip_needs_no_other_version(site, client, make_systems, tmp_path):
    write_systems(tmp_path / "systems" / "test", 1, 1, 0.5, name="traps/two.wav")
    steps = [{"rating": {"questions": ["dmos"], "traps": {"two": 2}}}, "compare", "mushra", "abx"]
    study = make_systems(2, 2, seconds=0.2, reference="sys0", steps=steps)
    version = newest_version(site, study)
    assert version.cut().lengths["sys0/src0"] == 0.2 and version.cut().lengths["two"] == 0.5
    run_simulated(site, version, {"quality": Listener.guesser(len(version.items))}, np.random.default_rng(0))
    tables = ("comparisons", "ratings", "abx", "ratings_set_aside")
    found = [exported(site, study, each, cohort=Cohort(simulated=True)).to_csv() for each in tables]
    assert [each.count("two") for each in found] == [0, 0, 0, 1]


@pytest.mark.parametrize(
    "clips",
    [["traps/two"], ["traps/src0"], ["traps/src0", "traps/src1"], ["traps/1", "gold/1"], ["sys0/src0"]],
    ids="+".join,
)
def test_checks_count_as_no_system_and_no_source(site, make_systems, tmp_path, clips):
    for number, clip in enumerate(each for each in clips if not each.startswith("sys")):
        write_systems(tmp_path / "systems" / "test", 1, 1, 0.4 + number / 20, name=f"{clip}.wav")
    traps = {clip.replace("traps/two", "two"): 2 for clip in clips}
    study = make_systems(3, 2, seconds=0.4, steps=[{"rating": {"traps": traps}}, "compare"])
    status, shown, grid = study_status(site, study), grid_view(site, study), newest_version(site, study).grid
    assert (status.systems, status.sources) == (["sys0", "sys1", "sys2"], 2)
    assert shown.grid.index.shape == (3, 2) and (shown.grid.index < 0).sum() == ("sys0/src0" in clips)
    assert [grid.systems[each] for each in grid.tested] == status.systems


def test_a_source_of_checks_is_never_compared_but_a_reference_of_gold_is(site, make_systems):
    gold = {"sys0/src1": 5, "sys0/src2": 5}
    rating = {"training_excerpts": ["sys0/src0", "sys1/src0", "sys2/src0"], "gold": gold}
    steps = [{"rating": rating}, "compare", {"mushra": {"training": 0}}, "abx"]
    study = make_systems(3, 3, seconds=0.2, reference="sys0", steps=steps)
    version = newest_version(site, study)
    run_simulated(site, version, {"quality": Listener.guesser(len(version.items))}, np.random.default_rng(0))
    for table in ("comparisons", "ratings", "abx"):
        found = exported(site, study, table, cohort=Cohort(simulated=True)).to_csv()
        assert "src0" not in found and "src1" in found and "sys0" in found


def test_practice_plays_no_checks(site, client, make_systems):
    rating = {"traps": {"sys0/src0": 2, "sys1/src0": 2}}
    make_systems(2, 2, seconds=0.2, steps=["practice", {"rating": rating}, "compare"])
    for _ in range(8):
        assert set(step_in_hand(site, Run(client).token)[1].content.items) == {"sys0/src1", "sys1/src1"}


def test_a_step_cannot_name_a_system_that_is_all_checks(make_systems):
    steps = [{"rating": {"gold": {"sys2/src0": 5, "sys2/src1": 5}}}, {"abx": {"systems": ["sys1", "sys2"]}}]
    with pytest.raises(InputError, match="every file of “sys2” is named for"):
        make_systems(3, 2, seconds=0.2, reference="sys0", steps=steps)


def test_comparing_needs_two_systems_beside_the_checks(make_systems, tmp_path):
    write_systems(tmp_path / "systems" / "test", 1, 1, 0.3, name="traps/src0.wav")
    write_systems(tmp_path / "systems" / "test", 1, 1, 0.4, name="gold/src1.wav")
    rating = {"traps": {"traps/src0": 2}, "gold": {"gold/src1": 5}}
    with pytest.raises(InputError, match="no two systems are left"):
        make_systems(1, 2, seconds=0.2, steps=[{"rating": rating}, "compare"])


TRAPPED = {"rating": {"count": 2, "training": 0, "traps": {"sys2/src0": 2}, "gold_systems": {"sys2": 3}}}


def test_a_trapping_clip_among_real_ones_is_played_as_nothing_else(site, make_systems):
    again = {"rating": {"count": "all", "questions": ["dmos"]}}
    steps = [TRAPPED, again, "compare", {"mushra": {"training": 2}}, "abx"]
    study = make_systems(3, 2, seconds=0.2, reference="sys0", steps=steps)
    version = newest_version(site, study)
    for seed in range(4):
        listeners = {"quality": Listener.guesser(len(version.items))}
        run_simulated(site, version, listeners, np.random.default_rng(seed))
    rows = site.database.all(select(judgements.c.item_a, judgements.c.item_b, judgements.c.reason))
    assert {reason for *items, reason in rows if "sys2/src0" in items} == {"trap"}
    assert {reason for *items, reason in rows if "sys2/src1" in items} > {"gold", "rating", "mushra", "abx"}
    assert {reason for *items, reason in rows if "sys1/src0" in items} > {"rating", "mushra", "abx"}


@pytest.mark.parametrize("first", ["volume", "practice"])
def test_nobody_warms_up_on_a_trapping_clip(site, client, make_systems, first):
    study = make_systems(3, 1, seconds=0.2, steps=[first, {"rating": {"traps": {"sys2/src0": 2}}}])
    version = newest_version(site, study)
    for _ in range(12):
        context, step = step_in_hand(site, Run(client).token)
        played = step.content.pair if first == "practice" else [context.design.steps[0]._index(context)]
        assert version.index_of["sys2/src0"] not in played


def test_mushra_deals_evenly_the_source_that_holds_a_trap(site, client, make_systems):
    make_systems(
        3, 3, seconds=0.2, reference="sys0", steps=[{"mushra": {"count": 1, "training": 0}}, TRAPPED]
    )
    met = Counter()
    for _ in range(6):
        run = Run(client)
        content, cells = in_hand(site, run)
        met[cells[content.signals[0]][1]] += 1
        run.answer({"scores": [50] * len(content.signals)})
    assert set(met.values()) == {2}


def test_a_reference_is_no_trapping_clip(make_systems):
    with pytest.raises(InputError, match="the reference of “src1” cannot be a trapping clip"):
        make_systems(3, 2, seconds=0.2, reference="sys0", steps=[{"rating": {"traps": {"sys0/src1": 2}}}])


def test_practice_needs_two_systems_beside_the_checks(make_systems):
    steps = ["practice", {"rating": {"traps": {"sys1/src0": 2, "sys1/src1": 2}}}]
    with pytest.raises(InputError, match="practice: no two systems are left"):
        make_systems(2, 2, seconds=0.2, steps=steps)
