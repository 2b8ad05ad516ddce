"""Workbooks and imports are made by a worker, never by the server."""

import io

import openpyxl
import pytest

from antiphon.jobs.worker import run_pending
from antiphon.storage import queue
from antiphon.storage.results import load_result
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.collected.importing import list_imports, remove_import
from tests.web.admin.support import finished, workbook

BUTTONS = b"subject,sound1,sound2,response\np,tone00,tone01,0\np,tone00,tone02,1\np,tone01,tone02,2\n"
MEANINGS = {"means_a": "0", "means_b": "1", "means_tie": "2"}


def send(admin, content, **options):
    given = {"name": "lab.csv", "dimension": "arousal", **options}
    return admin.post("/api/admin/studies/test/imports/upload", params=given, content=content)


def test_an_import_waits_for_the_worker_and_leaves_no_file(admin, site, make_study):
    study = make_study(answers="ties")
    files = set(site.store.keys())
    assert "Say which values" in finished(admin, site, send(admin, BUTTONS))["error"]
    reply = send(admin, BUTTONS, **MEANINGS)
    assert not list_imports(site, study.id)
    assert finished(admin, site, reply)["result"]["comparisons"] == 3
    assert study_dataset(site, study).judgements.grade.tolist() == [-1, 1, 0]
    assert set(site.store.keys()) == files


def test_a_cancelled_import_adds_nothing(admin, site, make_study):
    study = make_study(answers="ties")
    files = set(site.store.keys())
    admin.post(f"/api/admin/studies/test/jobs/{send(admin, BUTTONS, **MEANINGS).json()['job']}/cancel")
    run_pending(site)
    assert not list_imports(site, study.id)
    assert set(site.store.keys()) == files


@pytest.mark.parametrize("answers", ["binary", "graded"])
def test_answers_of_another_kind_than_the_studys_are_refused(admin, site, make_study, answers):
    make_study(answers=answers)
    assert "whose answers are “ties”" in finished(admin, site, send(admin, BUTTONS, **MEANINGS))["error"]


def test_a_workbook_comes_from_a_job_and_goes_with_an_erasure(admin, site, make_study):
    study = make_study(answers="graded")
    finished(admin, site, send(admin, BUTTONS, grade="response", scale="0..6"))
    reply = workbook(admin, site, table="comparisons")
    header, *rows = openpyxl.load_workbook(io.BytesIO(reply.content))["comparisons"].values
    assert [row[header.index("grade")] for row in rows] == [-3, -2, -1]
    assert [job.state for job in queue.jobs_of(site.database, study.id, "make_workbook")] == ["done"]
    assert load_result(site.database, study.id, "test-comparisons.xlsx")
    remove_import(site, study.id, list_imports(site, study.id)[0].batch)
    assert not load_result(site.database, study.id, "test-comparisons.xlsx")
    assert "There is no table" in workbook(admin, site, table="nonsense").text


def test_a_workbook_is_not_waited_for_without_a_worker(admin, site, make_study, monkeypatch):
    queue.submit(site.database, "check_audio", make_study().id, {}, "slow")
    monkeypatch.setattr(queue, "LEASE_SECONDS", 0.1)
    assert queue.claim(site.database, "slow")  # by a worker that then dies
    reply = admin.get("/api/admin/studies/test/export?format=xlsx")
    assert (reply.status_code, "antiphon worker" in reply.text) == (409, True)


@pytest.mark.both_databases
def test_what_an_import_said_of_names_goes_with_an_erasure(admin, site, make_study):
    study = make_study()
    table = b"subject,winner,loser\nAnna,tone00,tone01\nAnna,tone00,tone02\nANNA,tone01,tone02\n"
    added, refused = (finished(admin, site, send(admin, table)) for _ in range(2))
    assert "Anna" in str(added["result"]) and "Anna" in refused["error"]
    assert admin.delete("/api/admin/studies/test/participants/1").status_code == 204
    assert "anna" not in str(queue.jobs_of(site.database, study.id, "import_file")).lower()
