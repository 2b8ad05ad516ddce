"""A target in studies that rate systems."""

import numpy as np
import pytest

from antiphon.formats.audio_sources import list_audio
from antiphon.jobs.worker import run_pending
from antiphon.studies.authoring.library import add_audio
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.lookup import study_by_id
from antiphon.studies.running.erasure import erase
from antiphon.studies.standing import standing_of
from tests.studies.listening import in_hand
from tests.studies.support import Run, write_systems

MOS = {"rating": {"count": 6, "training": 1}}
MUSHRA = {"mushra": {"count": 2}}


def take_part(site, client, study, points, people=1):
    """Each system gets its points out of five, give or take. Returns the study's state after each person."""
    rng, states = np.random.default_rng(0), []
    for _ in range(people):
        run = Run(client)
        while run.step["kind"] != "finish":
            content, cells = in_hand(site, run)
            heard = content.signals if run.step["kind"] == "mushra" else [content.index]
            scores = [np.clip(points.get(cells[each][0], 1) + rng.normal(0, 0.4), 1, 5) for each in heard]
            is_mos = run.step["kind"] == "rating"
            run.answer(
                {"answers": {"mos": round(scores[0])}}
                if is_mos
                else {"scores": [round(20 * s) for s in scores]}
            )
        run_pending(site)
        states.append(study_by_id(site, study.id).state)
    return states


def standing(site, study):
    return standing_of(site, study_by_id(site, study.id))


@pytest.mark.parametrize(("step", "each"), [(MOS, 6), (MUSHRA, 10)])
def test_a_sure_order_pauses_the_study_from_the_sixth_person(site, client, make_systems, step, each):
    study = make_systems(3, 6, seconds=0.2, reference="sys0", steps=[step], target=0.9)
    assert take_part(site, client, study, {"sys0": 5, "sys1": 3.5, "sys2": 2}, 6) == ["open"] * 5 + ["paused"]
    [found] = standing(site, study).dimensions
    assert (found.answers, found.coverage, found.answers_needed) == (6 * each, 1, 0)
    erase(site, 1)
    run_pending(site)
    assert standing(site, study).certainty is None
    assert "once 6 participants' ratings" in standing(site, study).outlook(is_open=False)


def test_anchors_and_the_hidden_reference_do_not_make_equal_systems_look_sure(site, client, make_systems):
    study = make_systems(3, 6, seconds=0.2, reference="sys0", steps=[MUSHRA], target=0.8)
    assert set(take_part(site, client, study, {"sys0": 5, "sys1": 3, "sys2": 3}, 6)) == {"open"}
    assert standing(site, study).certainty < 0.8


@pytest.mark.both_databases
def test_a_system_that_joins_is_rated_before_the_study_pauses_again(site, client, make_systems, tmp_path):
    study = make_systems(3, 6, seconds=0.2, steps=[MOS], target=0.7)
    points = {"sys0": 5, "sys1": 3.5, "sys2": 2, "sys3": 1}
    assert take_part(site, client, study, points, 6)[-1] == "paused"
    more = list_audio(write_systems(tmp_path / "more", 4, 6, seconds=0.2))
    add_audio(site, study.id, [each for each in more if "sys3" in each.id])
    open_study(site, study.id)
    assert take_part(site, client, study, points) == ["open"]
    now = standing(site, study)
    assert now.certainty > 0.7 and now.awaiting_exposure == 1 and now.participants_needed > 0


@pytest.mark.parametrize(("step", "each"), [(MOS, 1.5), (MUSHRA, 2)])
def test_a_system_that_joins_is_waited_for_although_it_undid_the_target(
    site, client, make_systems, tmp_path, step, each
):
    study = make_systems(3, 6, seconds=0.2, reference="sys0", steps=[step], target=0.9)
    points = {"sys0": 5, "sys1": 4, "sys2": 2.5, "sys3": 1}
    assert take_part(site, client, study, points, 6)[-1] == "paused"
    more = list_audio(write_systems(tmp_path / "more", 4, 6, seconds=0.2))
    add_audio(site, study.id, [each for each in more if "sys3" in each.id])
    open_study(site, study.id)
    run_pending(site)
    assert standing(site, study).certainty < 0.88
    assert take_part(site, client, study, points, 2) == ["open"] * 2
    now = standing(site, study)
    assert now.certainty > 0.9 and now.participants_needed == pytest.approx(20 / each - 2, abs=1.5)


@pytest.mark.parametrize("before", [3, 6])
def test_six_people_hear_a_system_that_joins_however_much_each_answers(
    site, client, make_systems, tmp_path, before
):
    study = make_systems(2, 8, seconds=0.2, steps=[{"rating": {"count": 15, "training": 1}}], target=0.7)
    points = {"sys0": 5, "sys1": 3, "sys2": 1}
    take_part(site, client, study, points, before)
    more = list_audio(write_systems(tmp_path / "more", 3, 8, seconds=0.2))
    add_audio(site, study.id, [each for each in more if "sys2" in each.id])
    open_study(site, study.id)
    for _ in range(2):  # they leave after the training
        Run(client).answer({"answers": {"mos": 3}})
    assert take_part(site, client, study, points, 4) == ["open"] * 4
    assert standing(site, study).participants_needed == 2
    assert take_part(site, client, study, points, 2) == ["open", "paused"]
