"""A missing or starved worker, and a database that is down or frozen, are noticed."""

import itertools
import mimetypes
import os
import shutil
import signal
import socket
import threading
from contextlib import ExitStack
from types import SimpleNamespace
from unittest.mock import Mock

import httpx
import pytest
from fastapi.testclient import TestClient
from sqlalchemy.exc import OperationalError

from antiphon.jobs import presence
from antiphon.storage import workers
from antiphon.storage.database import Database
from antiphon.storage.site import open_site
from antiphon.web import health
from antiphon.web.app import create_app
from tests.deployment.processes import Process, Server, eventually
from tests.storage.postgres import Cluster
from tests.studies.support import Run


@pytest.mark.both_databases
def test_pages_and_readyz_tell_of_the_workers(site, client, admin, make_study, monkeypatch):
    def told():
        pages = [admin.get(page).text for page in ("/admin", "/admin/studies/test/audio")]
        shown = {words for words in ("has stopped", "is very slow") if all(words in page for page in pages)}
        return client.get("/readyz").raise_for_status().json(), shown

    make_study(2)
    missing = ({"status": "degraded", "worker": "missing"}, {"has stopped"})
    assert told() == missing
    workers.report_alive(site.database, "one", starved=True)
    assert told() == ({"status": "degraded", "worker": "starved"}, {"is very slow"})
    workers.report_alive(site.database, "two")
    assert told() == ({"status": "ok", "worker": "ok"}, set())
    monkeypatch.setattr(workers, "LEASE_SECONDS", 0)
    assert told() == missing


@pytest.mark.parametrize(
    ("ran", "waited", "expected"), [(0.01, 0.99, "starved"), (0.25, 0.75, "ok"), (0, 0.1, "ok")]
)
def test_a_worker_that_only_waits_for_the_processor_is_starved(site, monkeypatch, ran, waited, expected):
    assert sum(ran for ran, _ in presence._thread_times().values()) > 0
    ticks, stop, seen = itertools.count(), threading.Event(), []
    monkeypatch.setattr(presence, "REPORT_SECONDS", 1)
    monkeypatch.setattr(presence, "_thread_times", lambda: {"lane": (ran * (n := next(ticks)), waited * n)})
    monkeypatch.setattr(
        stop, "wait", lambda _: seen.append(workers.worker_health(site.database)) or len(seen) > 1
    )
    presence.keep_reporting(site.database, stop)
    assert [*seen, workers.worker_health(site.database)] == ["ok", expected, "missing"]


def test_a_worker_waits_for_its_database(monkeypatch, capfd):
    cluster = Cluster()
    try:
        monkeypatch.setenv("ANTIPHON_DATABASE_URL", cluster.new_database())
        cluster.crash()
        with Process("worker"):
            try:
                eventually(lambda: "Waiting for the database" in capfd.readouterr().err)
            finally:
                cluster.start()
            database = open_site().database
            eventually(lambda: workers.worker_health(database) == "ok")
        assert workers.worker_health(database) == "missing"
    finally:
        cluster.remove()


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_readyz_does_not_hang_on_a_frozen_database(site, client, monkeypatch):
    monkeypatch.setattr(health, "_PATIENCE_SECONDS", 0.5)
    with site.database.read() as connection:
        backend = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
    assert site.database.engine.pool.checkedin() == 1
    os.kill(backend, signal.SIGSTOP)
    try:
        assert client.get("/readyz").status_code == 503
    finally:
        os.kill(backend, signal.SIGCONT)


def test_a_server_started_with_the_open_files_of_a_mac_takes_a_crowd():
    with Server("--no-jobs", open_files=256) as server, ExitStack() as crowd:
        address = httpx.URL(server.ready().url)
        for _ in range(400):
            crowd.enter_context(socket.create_connection((address.host, address.port)))
        assert httpx.get(f"{server.url}/static/base.css", trust_env=False).status_code == 200


def test_scripts_are_scripts_whatever_the_system_says(site):
    mimetypes.add_type("text/plain", ".js")
    reply = TestClient(create_app(site), base_url="http://localhost").get("/static/dom.js")
    assert reply.headers["content-type"].startswith("text/javascript")


def test_a_full_disk_is_named_and_keeps_no_answer_in(site, client, make_study, antiphon, monkeypatch, caplog):
    make_study()
    Run(client).finish()
    answers = antiphon("export", "test").out
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    monkeypatch.setattr(
        Database, "change", Mock(side_effect=OperationalError("", {}, OSError("disk is full")))
    )
    assert client.get("/readyz").json()["disk"] == "full"
    assert antiphon("export", "test").out == answers
    assert "could not record that (command line) exported" in caplog.text
