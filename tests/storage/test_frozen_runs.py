"""A site of release 0.1 with runs under way at every kind of step, a panel fit and imported answers.

The sample holds the site's database, a backup, the release's exports, and what the release showed each run.
"""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pandas as pd
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import Engine, event

import antiphon
from antiphon.jobs.worker import run_pending
from antiphon.judgements.facets import Cohort
from antiphon.settings import load_settings
from antiphon.storage.backups.restoring import restore
from antiphon.storage.site import open_site
from antiphon.studies.authoring.material import material_of
from antiphon.studies.authoring.readiness import draft_changes
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.exports import export
from antiphon.studies.lookup import find_study
from antiphon.studies.results.cache import stored
from antiphon.studies.results.model import MODEL
from antiphon.studies.results.request import ResultScope
from antiphon.studies.versions import opened_versions
from tests.storage.test_frozen import FROZEN
from tests.studies.support import Run, app_for

SAMPLE = zipfile.ZipFile(io.BytesIO((FROZEN / "runs-1.zip").read_bytes()))
ANSWER_TO_ANY = {"agree": True, "choice": "a", "choices": [1]}
# A model's estimates are worked out anew, and may improve.
ESTIMATED = ["mean", "sd", "low_90", "high_90", "quality_own_model"]


@pytest.fixture(params=["home", "backup", "backup on postgresql"])
def site(request, home, tmp_path, monkeypatch):
    backup = SAMPLE.extract("backup.zip", tmp_path)
    if request.param == "home":
        SAMPLE.extract("antiphon.sqlite", home)
        with zipfile.ZipFile(backup) as files:
            for key in (
                name.removeprefix("store/") for name in files.namelist() if name.startswith("store/")
            ):
                (home / "store" / key[:2]).mkdir(parents=True, exist_ok=True)
                (home / "store" / key[:2] / key).write_bytes(files.read(f"store/{key}"))
    else:
        if "postgresql" in request.param:
            monkeypatch.setenv("ANTIPHON_DATABASE_URL", request.getfixturevalue("cluster").new_database())
        restore(load_settings(), tmp_path / "backup.zip")
    site = open_site()
    yield site
    site.database.engine.dispose()


def test_exports_keep_their_columns_and_values(site):
    def cells(content):
        return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)

    names = [name for name in SAMPLE.namelist() if name.startswith("exports/")]
    assert len(names) == 16
    for name in names:
        what = name.removeprefix("exports/runs-").removeprefix("simulated-").removesuffix(".csv")
        asked = (what,) if what in ("pwcmp", "win-counts", "payment") else ("csv", what)
        made = export(
            site, find_study(site, "runs"), *asked, actor="test", cohort=Cohort(simulated="simulated" in name)
        )
        then, now = cells(SAMPLE.read(name)), cells(b"".join(made.chunks))
        assert list(now.columns[: len(then.columns)]) == list(then.columns), name
        kept = then.columns.difference(ESTIMATED)
        pd.testing.assert_frame_equal(now[kept], then[kept], obj=name)


@pytest.mark.filterwarnings("ignore:No sources are told apart")
def test_ratings_of_the_release_reach_the_results(site):
    then = pd.read_csv(io.BytesIO(SAMPLE.read("exports/runs-responses.csv"))).query(
        "step == 'rating' and not excluded"
    )
    dataset = study_dataset(site, find_study(site, "runs"))
    assert sorted(dataset.judgements.score[dataset.judgements.rated]) == sorted(then["value"].astype(float))
    assert set(then["name"]) <= set(antiphon.rank(dataset).table()["dimension"]) and len(then)


def without_new_keys(now, then):
    if isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in then}
    if isinstance(then, list):
        return [without_new_keys(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_every_run_resumes_where_it_was_and_can_be_finished(site):
    study, client = find_study(site, "runs"), TestClient(app_for(site), base_url="http://localhost")
    changes = draft_changes(site, material_of(site, study), opened_versions(site, study.id)[0])
    assert changes == ["Antiphon's version"], "the draft must not look edited"
    run_pending(site)
    queued = {"dimension": "arousal", "participant": None, "basis": "best"}
    assert stored(MODEL.of(ResultScope(site, study), **queued)).content.blocks
    for key, released in json.loads(SAMPLE.read("runs.json")).items():
        run = Run(client, "runs", enrolment_key=key)
        assert without_new_keys(run.step, released["step"]) == released["step"], key
        if released.get("next_clips"):
            while run.answer({"choice": "b"})["kind"] == "break":
                pass
            assert run.step["clips"] == released["next_clips"], key
        while run.step["kind"] not in ("track", "finish"):
            run.answer(
                ANSWER_TO_ANY
                | {"answers": {"familiarity": 1, "liking": 1} if run.step["kind"] == "rating" else {}}
            )
    made = export(site, study, "csv", "participants", actor="test")
    assert (pd.read_csv(io.BytesIO(b"".join(made.chunks)))["n_answers"] == 16).sum() == 18


def test_the_row_that_an_erased_import_left_behind_goes(home):
    with closing(sqlite3.connect(SAMPLE.extract("antiphon.sqlite", home))) as old, old:
        first = "SELECT min(id) FROM participants WHERE outcome = 'imported'"
        old.execute(f"UPDATE participants SET outcome = 'withdrawn' WHERE id = ({first})")
    site = open_site()
    paid = b"".join(export(site, find_study(site, "runs"), "payment", actor="test").chunks)
    site.database.engine.dispose()
    assert len(paid.splitlines()) == len(SAMPLE.read("exports/runs-payment.csv").splitlines())


@pytest.mark.parametrize("failing", ["ALTER TABLE steps DROP COLUMN choice", "ADD COLUMN stops"])
def test_an_upgrade_that_breaks_off_changes_nothing(home, failing):
    path = SAMPLE.extract("antiphon.sqlite", home)

    def contents():
        with closing(sqlite3.connect(path)) as database:
            return list(database.iterdump())

    def break_off(connection, cursor, statement, *_):
        if failing in statement:
            raise KeyboardInterrupt

    before = contents()
    event.listen(Engine, "after_cursor_execute", break_off)
    try:
        with pytest.raises(KeyboardInterrupt):
            open_site()
    finally:
        event.remove(Engine, "after_cursor_execute", break_off)
    assert contents() == before
