import errno
import io
import os
import re
import zipfile
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import insert, text, update

from antiphon.accounts.staff import insert_staff
from antiphon.files import whole_file
from antiphon.jobs.worker import run_pending
from antiphon.storage.backups.members import Members
from antiphon.storage.backups.saving import back_up
from antiphon.storage.backups.spare_tables import SPARE_TABLES, guard_against_loss
from antiphon.storage.site import open_site
from antiphon.storage.tables import judgements, panel_fits
from antiphon.studies.authoring.lifecycle import delete_study
from antiphon.studies.versions import newest_version
from antiphon.web.app import create_app
from tests.studies.support import Run

FROZEN = Path(__file__).parents[1] / "frozen"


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


def test_a_backup_without_a_table_of_answers_restores_nothing(
    site, make_study, antiphon, tmp_path, monkeypatch
):
    make_study()
    antiphon("backup", tmp_path / "whole.zip")
    with zipfile.ZipFile(tmp_path / "whole.zip") as whole, zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        for name in set(whole.namelist()) - {"tables/steps.jsonl"}:
            cut.writestr(name, whole.read(name))
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert "cut short in the table “steps”" in antiphon("restore", tmp_path / "cut.zip").err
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
    _, lacking = back_up(
        site.database, site.store, tmp_path / "backup.zip", progress=lambda *_: delete_study(site, other.id)
    )
    assert {name.partition(":")[0] for name in lacking.files} == {"other"}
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


def tables_named(done):
    assert done.code == 0, done.err
    return set(re.findall(r"^  (\w+): ", done.err, re.MULTILINE)) & SPARE_TABLES.keys()


@pytest.mark.parametrize(
    ("damaged", "with_them", "state"),
    [
        ({"audit_log", "staff"}, {"roles", "staff_tokens"}, "open"),
        (SPARE_TABLES.keys(), set(), "paused"),
    ],
)
def test_tables_that_are_damaged_in_a_backup_cost_no_answer(
    site, client, make_study, antiphon, tmp_path, monkeypatch, damaged, with_them, state
):
    make_study()
    Run(client).finish()
    with site.database.write() as connection:
        insert_staff(connection, "ada", "", manages_site=True)
    antiphon("user", "token", "ada")
    before = antiphon("export", "test").out
    antiphon("backup", path := tmp_path / "backup.zip")
    data = bytearray(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        for each in (archive.getinfo(f"tables/{name}.jsonl") for name in damaged):
            # The middle of its rows, after a header of 50 bytes and the name. If it has none, that name.
            at = 50 + len(each.filename) + each.compress_size // 2 if each.file_size else 31
            data[each.header_offset + at] ^= 0x55
    path.write_bytes(data)

    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert tables_named(antiphon("restore", path)) == {*damaged, *with_them}
    assert antiphon("export", "test").out == before
    assert f"is {state}" in antiphon("study", "status", "test").out
    assert "has accounts already" in antiphon("user", "setup").err
    assert antiphon("user", "list").out == "manager\tmanager\tno password yet\n"
    assert "/admin/welcome#" in antiphon("user", "reset", "manager").out


@pytest.mark.both_databases
def test_new_fits_do_not_take_the_ids_of_lost_ones(site, client, make_study):
    version = newest_version(site, make_study())
    Run(client).finish()
    fit = {"dimension": "d", "members": [], "n_comparisons": 0, "panel": b"", "created_at": 0}
    with site.database.write() as connection:
        connection.execute(update(judgements).values(panel_fit_id=7))
        guard_against_loss(connection, {"panel_fits"})
        new = insert(panel_fits).values(version_id=version.id, **fit)
        assert connection.scalar(new.returning(panel_fits.c.id)) > 7


def zero_first_pages(site, *tables):
    with site.database.read() as connection:
        pages = dict(connection.exec_driver_sql("SELECT name, rootpage FROM sqlite_master").all())
        size = connection.exec_driver_sql("PRAGMA page_size").scalar()
    site.database.scrub()
    site.database.engine.dispose()
    with Path(site.database.address).open("r+b") as file:
        for name in tables:
            file.seek((pages[name] - 1) * size)
            file.write(bytes(size))


def test_tables_that_are_damaged_in_the_database_cost_no_answer(
    site, client, make_study, antiphon, tmp_path, monkeypatch
):
    make_study()
    Run(client).finish()
    before, damaged = antiphon("export", "test").out, {"audit_log", "jobs", "originals"}
    antiphon("backup", path := tmp_path / "backup.zip")
    whole = path.read_bytes()
    zero_first_pages(site, *damaged)
    assert tables_named(antiphon("backup", path)) == damaged
    assert "is kept as" not in antiphon("backup", path).err
    [beside] = tmp_path.glob("backup-before-*.zip")
    assert beside.read_bytes() == whole
    zero_first_pages(site, "judgements")
    assert "“judgements”, which cannot be read" in antiphon("backup", path).err

    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert tables_named(antiphon("restore", path)) == damaged
    assert antiphon("export", "test").out == before


@pytest.mark.parametrize(("table", "named"), [("secrets", {"secrets"}), ("alembic_version", set())])
def test_a_site_that_no_longer_opens_is_backed_up_without_its_indexes(
    site, client, make_study, antiphon, tmp_path, monkeypatch, table, named
):
    make_study()
    Run(client).finish()
    before = antiphon("export", "test").out
    with site.database.read() as connection:
        indexes = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE type = 'index'").all()
    zero_first_pages(site, table, *(name for (name,) in indexes))
    assert "If `antiphon backup` can still save" in antiphon("export", "test").err
    assert tables_named(antiphon("backup", path := tmp_path / "backup.zip")) == named

    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert tables_named(antiphon("restore", path)) == named
    assert antiphon("export", "test").out == before


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
@pytest.mark.parametrize("written_by", ["this release", "the first release"])
def test_a_backup_whose_manifest_is_damaged_is_restored_whole(
    client, make_study, antiphon, tmp_path, monkeypatch, cluster, written_by, target
):
    make_study(slug="frozen")
    Run(client, "frozen").finish()
    antiphon("backup", whole := tmp_path / "whole.zip")
    if written_by == "the first release":
        whole = FROZEN / "backup-1.zip"
    (damaged := tmp_path / "damaged.zip").write_bytes(bytes(60) + whole.read_bytes()[60:])
    exported = []
    for path in (whole, damaged):
        monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / path.stem))
        monkeypatch.setenv("ANTIPHON_DATABASE_URL", cluster.new_database() if target == "postgresql" else "")
        assert tables_named(antiphon("restore", path)) == set()
        exported.append(antiphon("export", "frozen").out)
    assert exported[0] == exported[1] and exported[0].count("\n") > 3


@pytest.mark.parametrize("newer", ["tables/later.jsonl", "tables/workers.jsonl"])
def test_without_a_manifest_no_later_table_or_column_is_dropped(
    make_study, antiphon, tmp_path, monkeypatch, newer
):
    make_study()
    antiphon("backup", tmp_path / "whole.zip")
    with zipfile.ZipFile(tmp_path / "whole.zip") as whole, zipfile.ZipFile(tmp_path / "new.zip", "w") as new:
        for name in set(whole.namelist()) - {"backup.json", newer}:
            new.writestr(name, whole.read(name))
        new.writestr(newer, '{"name": "a", "seen_at": 0, "starved": false, "later": 1}\n')
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert "Nothing was restored" in antiphon("restore", tmp_path / "new.zip").err


def test_no_changed_byte_in_the_directory_costs_a_table():
    data = (FROZEN / "backup-1.zip").read_bytes()
    steps = Members(io.BytesIO(data)).table("steps").read()
    entry = data.rindex(b"tables/steps.jsonl")
    for at, flip in product([*range(entry - 46, entry + 18), *range(len(data) - 22, len(data))], (1, 6, 128)):
        changed = io.BytesIO(data[:at] + bytes([data[at] ^ flip]) + data[at + 1 :])
        assert Members(changed).table("steps").read() == steps


def test_a_damaged_table_of_a_streamed_zip_is_not_taken_for_an_empty_one():
    written = io.BytesIO()
    with zipfile.ZipFile(SimpleNamespace(write=written.write, flush=written.flush), "w") as streamed:
        streamed.writestr("tables/steps.jsonl", "answer")
    assert Members(written).table("steps").read() == b"answer"
    assert Members(io.BytesIO(written.getvalue().replace(b"answer", b"Answer"))).table("steps") is None


@pytest.mark.parametrize(
    "damage", ["DELETE FROM alembic_version", "UPDATE alembic_version SET version_num = '0p'"]
)
def test_a_garbled_revision_stops_no_backup(site, make_study, antiphon, tmp_path, monkeypatch, damage):
    make_study()
    site.database.change(text(damage))
    assert tables_named(antiphon("backup", path := tmp_path / "backup.zip")) == set()
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert tables_named(antiphon("restore", path)) == set()
    assert "is open" in antiphon("study", "status", "test").out


def test_a_backup_that_fails_at_the_last_leaves_the_earlier_one_in_place(
    site, make_study, tmp_path, monkeypatch
):
    clip = newest_version(site, make_study()).excerpts[0].clip
    back_up(site.database, site.store, path := tmp_path / "backups" / "backup.zip")
    earlier = path.read_bytes()
    site.store.local_path(clip).unlink()
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(OSError, match="No space"):
        back_up(site.database, site.store, path)
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == {path: earlier}


@pytest.mark.parametrize("end", [None, -200])
def test_the_last_copy_of_a_lost_file_is_not_overwritten(site, make_study, tmp_path, end):
    clip, path = newest_version(site, make_study()).excerpts[0].clip, tmp_path / "backup.zip"
    assert [back_up(site.database, site.store, path)[0] for _ in range(2)] == [None, None]
    path.write_bytes(whole := path.read_bytes()[:end])
    site.store.local_path(clip).unlink()
    kept, again = (back_up(site.database, site.store, path)[0] for _ in range(2))
    assert kept.read_bytes() == whole and again is None


@pytest.mark.both_databases
def test_a_table_that_cannot_be_read_stops_no_later_one(site, make_study, tmp_path):
    make_study()
    with site.database.write() as connection:
        connection.exec_driver_sql("DROP TABLE audit_log")
    assert back_up(site.database, site.store, tmp_path / "backup.zip")[1] == (
        [f"audit_log: {SPARE_TABLES['audit_log']}"],
        [],
    )


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_a_backup_that_was_zipped_again_in_a_folder(make_study, antiphon, tmp_path, monkeypatch, slash):
    make_study()
    (tmp_path / "first.zip").write_text("an earlier one, which a whole backup replaces")
    antiphon("backup", tmp_path / "first.zip")
    with (
        zipfile.ZipFile(tmp_path / "first.zip") as first,
        zipfile.ZipFile(tmp_path / "again.zip", "w") as again,
    ):
        again.writestr("__MACOSX/März/._backup.json", b"fork")
        for name in first.namelist():
            again.writestr(f"März/{name}".replace("/", slash), first.read(name))
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    restored = antiphon("restore", tmp_path / "again.zip")
    assert restored.code == 0 and "could not" not in restored.err
    assert "is open" in antiphon("study", "status", "test").out


def test_a_mistyped_home_or_target_saves_nothing(antiphon, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTIPHON_HOME", str(home := tmp_path / "typo"))
    assert "is a directory" in antiphon("backup", tmp_path).err
    assert "nothing to back up" in antiphon("backup", path := tmp_path / "backup.zip").err
    assert not home.exists()
    antiphon("study", "list")
    assert "nothing to back up" in antiphon("backup", path).err
    assert not path.exists()
    with pytest.raises(OSError) as failure, whole_file(home):
        pass
    assert failure.value.filename == str(home)
