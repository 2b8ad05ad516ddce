"""A machine that is not set up as Antiphon needs gets a message that says what to change."""

import sqlite3
from contextlib import closing

import psycopg
import pytest
from s3fs import S3FileSystem

from antiphon.storage.site import open_site


def run_as_owner(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


def test_an_old_sqlite(antiphon, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs 3.35 or later" in antiphon("study", "list").err


def test_a_user_without_rights_on_the_schema(cluster, antiphon, monkeypatch):
    url = cluster.new_database()
    run_as_owner(url, "CREATE ROLE guest LOGIN", "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    monkeypatch.setenv("ANTIPHON_DATABASE_URL", url.replace("antiphon@", "guest@"))
    for command in (("study", "list"), ("restore", "tests/frozen/backup-1.zip")):
        assert "GRANT ALL ON SCHEMA public" in antiphon(*command).err
    run_as_owner(url, "GRANT ALL ON SCHEMA public TO guest")
    assert antiphon("study", "list").code == 0


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_every_language(cluster, antiphon, monkeypatch, encoding):
    url, name = cluster.new_database(), encoding.lower()
    run_as_owner(url, f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    monkeypatch.setenv("ANTIPHON_DATABASE_URL", f"{url.rpartition('/')[0]}/{name}")
    assert f"encoding is {encoding}" in antiphon("study", "list").err


@pytest.mark.parametrize("name", ["100%", "a%20b", "why?", "a?mode=ro", "#1 [x]*", "a::b", "Søren’s 音"])
def test_everything_stays_in_a_home_of_any_name(tmp_path, monkeypatch, name):
    home = tmp_path / "homes" / name
    monkeypatch.setenv("ANTIPHON_HOME", str(home))
    site = open_site()
    key = site.store.put(b"sound")
    assert (site.store.keys(), site.store.get(key)) == ([key], b"sound")
    assert list(home.parent.iterdir()) == [home]
    assert (home / "antiphon.sqlite").is_file() and site.store.path(key).is_relative_to(home)


def test_a_database_that_the_first_release_put_beside_such_a_home_is_moved_in(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "why?"))
    monkeypatch.setenv("ANTIPHON_DATABASE_URL", f"sqlite:///{tmp_path / 'why?' / 'antiphon.sqlite'}")
    before = open_site()
    before.database.engine.dispose()
    assert (tmp_path / "why").is_file()
    monkeypatch.delenv("ANTIPHON_DATABASE_URL")
    assert open_site().secret == before.secret
    assert not (tmp_path / "why").exists()


def test_a_file_that_is_not_a_database(home, antiphon):
    home.mkdir()
    (home / "antiphon.sqlite").write_bytes(b"words" * 1000)
    assert "file is not a database" in antiphon("study", "list").err


def test_a_user_with_rights_on_the_tables_but_not_their_sequences(cluster, antiphon, monkeypatch):
    url = cluster.new_database()
    monkeypatch.setenv("ANTIPHON_DATABASE_URL", url)
    assert antiphon("study", "list").code == 0
    run_as_owner(url, "CREATE ROLE clerk LOGIN", "GRANT ALL ON ALL TABLES IN SCHEMA public TO clerk")
    monkeypatch.setenv("ANTIPHON_DATABASE_URL", url.replace("antiphon@", "clerk@"))
    assert "permission denied for sequence" in antiphon("user", "add", "ada").err


def test_an_endpoint_without_a_scheme(antiphon, monkeypatch):
    monkeypatch.setenv("ANTIPHON_STORE_URL", "s3://bucket/prefix")
    monkeypatch.setenv("AWS_ENDPOINT_URL", "127.0.0.1:9000")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    S3FileSystem.clear_instance_cache()
    assert "Invalid endpoint: 127.0.0.1:9000" in antiphon("restore", "tests/frozen/backup-1.zip").err
    S3FileSystem.clear_instance_cache()


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("STORE_URL", "s3:/bucket/prefix", "s3://BUCKET/PREFIX"),
        ("STORE_URL", "http://127.0.0.1:9000/bucket", "AWS_ENDPOINT_URL"),
        ("STORE_URL", "memory://audio", "must be a folder"),
        ("DATABASE_URL", "sqlite://folder/site.db", "must name a file"),
        ("DATABASE_URL", "sqlite:///:memory:", "must name a file"),
        ("DATABASE_URL", "postgresql://127.0.0.1/site?port=x", "ANTIPHON_DATABASE_URL"),
        ("HOME", "~.antiphon", "ANTIPHON_HOME: ~.antiphon cannot be followed"),
    ],
)
def test_a_mistyped_setting_is_named(antiphon, monkeypatch, name, value, said):
    monkeypatch.setenv(f"ANTIPHON_{name}", value)
    assert said in antiphon("study", "list").err


def test_another_programs_database(home, antiphon):
    home.mkdir()
    with closing(sqlite3.connect(home / "antiphon.sqlite")) as other:
        other.executescript("CREATE TABLE alembic_version AS SELECT '1975ea83b712' AS version_num")
    assert "another program's tables" in antiphon("study", "list").err
