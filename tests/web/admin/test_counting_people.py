# ruff: noqa: F811
"""Who is counted, paid and named, after people decline, rate, withdraw or are imported."""

import io
import json
import re
import zipfile

import pytest
from sqlalchemy import update

from antiphon.formats.tables import Upload
from antiphon.storage.tables import steps
from antiphon.studies.collected.importing import import_answers
from antiphon.studies.collected.roster import find_participant
from antiphon.studies.collected.turnout import turnouts
from antiphon.studies.running.enrolment import Arrival, enrol
from antiphon.studies.running.erasure import withdraw
from antiphon.studies.running.flow import answer_step, current_step, give_up
from tests.studies.results_support import answered, as_text, exported, take_part  # noqa: F401
from tests.studies.tracking_support import rate_all
from tests.web.admin.support import admin  # noqa: F401
from tests.web.admin.test_results import API, page

LAB = Upload("lab.csv", b"subject,winner,loser\nAnna,tone03,tone01\nBernd,tone03,tone02\n")


def description(site, study):
    archive = zipfile.ZipFile(io.BytesIO(exported(site, study, "psych-ds")))
    return json.loads(archive.read("test/dataset_description.json"))["description"]


def test_an_archive_counts_those_whose_answers_count(site, answered):
    declines, _ = (enrol(site, "test", Arrival({"PROLIFIC_PID": name})) for name in ("declines", "idles"))
    answer_step(site, declines, current_step(site, declines)["id"], {"agree": False})
    assert description(site, answered.study).startswith(
        "Pairwise comparisons of 6 excerpts on arousal and valence, from 4 participants. "
        "The table of participants lists 4 more,"
    )


def test_ratings_count_as_answers(site, client, admin, make_study):
    study = make_study(3, seconds=2.0, steps=[{"track": {"length": 2, "dimensions": ["arousal"]}}])
    for _ in range(2):
        rate_all(client)
    live = page(admin, "participants")
    assert "<dt>Answers</dt><dd>6</dd>" in live
    assert re.findall(r'<td class="number roomy">(\d+)<', live) == ["3", "3"]
    assert "Nobody matches" not in page(admin, "participants?page=2")
    assert "<dt>Answers</dt><dd>3 ratings</dd>" in page(admin, "participants/1")
    assert re.match("Ratings of 3 excerpts .* from 2 participants. Exported", description(site, study))


@pytest.mark.both_databases
def test_imported_people_are_explained_and_leave_no_trace(site, admin, make_study):
    study = make_study(dimensions=["arousal"])
    assert "keep their names" not in page(admin, "export")
    import_answers(site, study, LAB, dimension="arousal")
    assert "keep their names" in page(admin, "export")
    assert "keep the names that they came with" in description(site, study)
    anna = find_participant(site, study.id, "Anna")
    assert admin.delete(f"{API}/participants/{anna.id}").status_code == 204
    assert as_text(exported(site, study, "payment")).empty
    assert list(as_text(exported(site, study, table="participants"))["participant"]) == ["Bernd"]
    turnout = turnouts(site, [study.id])[study.id]
    assert (turnout.started, turnout.imported) == (0, 1)


@pytest.mark.both_databases
def test_someone_who_withdraws_can_still_be_paid(site, admin, make_study):
    exits = {"withdrawn": "LEFT", "completed": "DONE", "device_problem": "DEAF"}
    study = make_study(dimensions=["arousal"], recruiter={"exits": exits})
    tokens = [enrol(site, "test", Arrival({"id": name})) for name in ("Midway", "Done", "Deaf")]
    runs = [take_part(site, token, count) for token, count in zip(tokens, (2, None, 2), strict=True)]
    give_up(site, tokens[2])
    with site.database.write() as connection:
        connection.execute(update(steps).values(issued_at=steps.c.issued_at - 90))
    midway = as_text(exported(site, study, "payment"))["progress_percent"][0]
    for token in tokens:
        withdraw(site, token)
    payment = as_text(exported(site, study, "payment"))
    assert payment[
        ["recruiter_id", "completion_code", "progress_percent", "active_min"]
    ].to_numpy().tolist() == [
        ["", "LEFT", midway, "3.0"],
        ["", "DONE", "100", "7.5"],
        ["", "DEAF", midway, "3.0"],
    ]
    assert re.findall(">(withdrawn-.*?)<", page(admin, "participants", search="midway")) == [
        payment["participant"][0]
    ]
    assert f"{midway}% of the study, in 3.0 min" in page(admin, f"participants/{runs[0].id}")
