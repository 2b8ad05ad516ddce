import re
import zipfile

import pytest
from fastapi.testclient import TestClient

from antiphon.jobs.worker import run_pending
from antiphon.storage.backup import back_up
from antiphon.storage.site import open_site
from antiphon.studies.authoring.lifecycle import delete_study
from antiphon.studies.versions import newest_version
from antiphon.web.app import create_app
from tests.studies.support import Run


def exports(antiphon, folder):
    folder.mkdir()
    for name in ("answers.csv", "answers.json"):
        assert antiphon("export", "test", "--out", folder / name).code == 0
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.both_databases
@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_restored_site_exports_the_same_and_runs_go_on(
    site, client, make_study, antiphon, tmp_path, monkeypatch, cluster, target
):
    make_study()
    for _ in range(3):
        Run(client).finish()
    run_pending(site)
    under_way = Run(client)
    step = under_way.answer({"choice": "b", "response_ms": 1234.5})
    clip = client.get(step["clips"][0]).content
    before = exports(antiphon, tmp_path / "before")
    assert antiphon("backup", tmp_path / "backup.zip").code == 0
    assert "already has" in antiphon("restore", tmp_path / "backup.zip").err

    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("ANTIPHON_DATABASE_URL", cluster.new_database() if target == "postgresql" else "")
    open_site().database.engine.dispose()
    assert antiphon("restore", tmp_path / "backup.zip").code == 0

    assert exports(antiphon, tmp_path / "after") == before
    under_way.client = TestClient(create_app(), base_url="http://localhost")
    assert under_way.reload() == step
    assert under_way.client.get(step["clips"][0]).content == clip
    assert under_way.finish()["kind"] == Run(under_way.client).finish()["kind"] == "finish"


def test_a_backup_without_one_of_its_tables_restores_nothing(
    site, make_study, antiphon, tmp_path, monkeypatch
):
    make_study()
    antiphon("backup", tmp_path / "whole.zip")
    with zipfile.ZipFile(tmp_path / "whole.zip") as whole, zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        for name in set(whole.namelist()) - {"tables/steps.jsonl"}:
            cut.writestr(name, whole.read(name))
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert (
        "cut.zip is not an Antiphon backup, or it is damaged" in antiphon("restore", tmp_path / "cut.zip").err
    )
    assert antiphon("study", "list").out == ""


def test_damaged_files_are_named_and_never_cost_an_answer(
    site, client, make_study, antiphon, tmp_path, monkeypatch
):
    first, second, third, *_ = newest_version(site, make_study()).excerpts
    Run(client).finish()
    before = exports(antiphon, tmp_path / "before")
    clip = site.store.get(first.clip)
    site.store.local_path(first.clip).write_bytes(clip[:1000])
    site.store.local_path(second.original).unlink()
    saved = antiphon("backup", tmp_path / "backup.zip")
    data = (tmp_path / "backup.zip").read_bytes()
    (tmp_path / "backup.zip").write_bytes(data.replace(site.store.get(third.clip)[-200:], bytes(200)))

    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    restored = antiphon("restore", tmp_path / "backup.zip")
    named = ["test: the clip of tone00", "test: tone01.wav"]
    assert (saved.code, re.findall("test: .*", saved.err)) == (0, named)
    assert (restored.code, re.findall("test: .*", restored.err)) == (
        0,
        sorted([*named, "test: the clip of tone02"]),
    )
    assert exports(antiphon, tmp_path / "after") == before
    assert antiphon("study", "open", "test").code == 0
    assert open_site().store.get(first.clip) == clip


def test_a_study_that_is_deleted_meanwhile_stops_no_backup(
    site, client, make_study, antiphon, tmp_path, monkeypatch
):
    make_study()
    Run(client).finish()
    other = make_study(2, slug="other", seconds=1.5)
    before = exports(antiphon, tmp_path / "before")
    lacking = back_up(site, tmp_path / "backup.zip", progress=lambda *_: delete_study(site, other.id))
    assert {name.partition(":")[0] for name in lacking} == {"other"}
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert antiphon("restore", tmp_path / "backup.zip").code == 0
    assert exports(antiphon, tmp_path / "after") == before


@pytest.mark.parametrize("lost", ["the directory", "the last file", "every file"])
def test_a_backup_that_broke_off_gives_back_every_answer(
    client, make_study, antiphon, tmp_path, monkeypatch, lost
):
    make_study()
    Run(client).finish()
    before = exports(antiphon, tmp_path / "before")
    antiphon("backup", path := tmp_path / "backup.zip")
    with zipfile.ZipFile(path) as archive:
        files = [each.header_offset for each in archive.infolist() if each.filename.startswith("store/")]
    end = {"the directory": -30, "the last file": files[-1] + 200, "every file": files[0] + 10}[lost]
    path.write_bytes(path.read_bytes()[:end])

    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    restored = antiphon("restore", path)
    named = {"the directory": 0, "the last file": 1, "every file": len(files)}[lost]
    assert (restored.code, len(re.findall("test: .*", restored.err))) == (0, named)
    assert exports(antiphon, tmp_path / "after") == before
