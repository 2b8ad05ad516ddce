"""Walks every admin route that the app has, as everyone who should get nothing from it."""

import re
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from antiphon.accounts.tokens import new_api_token
from antiphon.jobs.worker import run_pending
from antiphon.storage import tables
from antiphon.storage.queue import enqueue
from antiphon.web.admin.access import cookie_name
from tests.studies.support import Run
from tests.web.admin.support import account, signed_in_client

OPEN_TO_ALL = {
    ("GET", "/admin/sign-in"),
    ("GET", "/admin/setup"),
    ("GET", "/admin/welcome"),
    ("POST", "/api/admin/sign-in"),
    ("POST", "/api/admin/setup"),
    ("POST", "/api/admin/welcome"),
    ("POST", "/api/admin/link"),
}
TITLE, CODE, RECRUIT, PERSON = "Planted title", "PLANTED-CODE", "planted-recruit", "planted-person"
PLANTED = (TITLE, CODE, RECRUIT, PERSON)
# Enough to pass most routes' validation, so that only a missing check could let the call through.
BODY = {"name": "reader", "role": "owner", "reason": "x", "state": "closed", "confirm": "target", "count": 1}
QUERY = {"name": "file.csv", "item": "tone00"}
HTML = {"Accept": "text/html"}


def is_admin(path):
    return path.startswith(("/admin", "/api/admin"))


@pytest.fixture
def world(site, client, make_study):
    """Every row with the id 1 belongs to the study `target`."""
    recruiter = {"exits": {"completed": CODE}}
    target = make_study(
        3, slug="target", title=TITLE, recruiter=recruiter, dimensions=["arousal"], comparisons=2
    )
    with site.database.write() as connection:
        enqueue(site.database, connection, "refit", study_id=target.id)
    run = Run(client, "target", params={"id": RECRUIT})
    run.finish()
    with site.database.write() as connection:
        connection.execute(update(tables.participants).values(label=PERSON))
        music = {"study_id": target.id, "item": "new", "file_name": "new.wav", "sha256": site.store.put(b"x")}
        connection.execute(tables.new_music.insert(), music)
    other = make_study(2, slug="other", comparisons=1)
    run_pending(site)
    routes = [
        (method, route.path)
        for route in iter_route_contexts(client.app.routes)
        for method in route.methods or ()
        if is_admin(route.path)
    ]
    assert len(routes) > 40 and set(routes) >= OPEN_TO_ALL
    return SimpleNamespace(
        routes=[route for route in routes if route not in OPEN_TO_ALL],
        participant=run.token,
        reader=account(site, "reader", target, "read-only"),
        editor=account(site, "editor", target, "editor"),
        outsider=account(site, "outsider", other, "owner"),
    )


def call(caller, method, path, slug="target", headers=None):
    url = re.sub(r"\{[^}]+\}", "1", path.replace("{slug}", slug))
    body = None if method in ("GET", "HEAD") else BODY
    return caller.request(method, url, params=QUERY, json=body, headers=headers, follow_redirects=False)


def everything(site, without=()):
    with site.database.read() as connection:
        kept = (table for table in tables.metadata.sorted_tables if table.name not in without)
        return {table.name: connection.execute(select(table)).all() for table in kept}, site.store.keys()


def with_bearer(client, token):
    return TestClient(client.app, base_url="http://localhost", headers={"Authorization": f"Bearer {token}"})


def both_ways(client, site, staff):
    return signed_in_client(client, site, staff), with_bearer(client, new_api_token(site, staff, "walk"))


def assert_nothing_planted(reply, route, planted=PLANTED):
    assert not [secret for secret in planted if secret.encode() in reply.content], route


def test_admin_modules_serve_nothing_outside_the_admin(client):
    paths = [
        route.path
        for route in iter_route_contexts(client.app.routes)
        if getattr(route.endpoint, "__module__", "").startswith("antiphon.web.admin")
    ]
    assert len(paths) > 40
    assert [path for path in paths if not is_admin(path)] == []


def test_anonymous_callers_and_participants_get_nothing(world, site, client):
    as_cookie = TestClient(
        client.app, base_url="http://localhost", cookies={cookie_name(site): world.participant}
    )
    before = everything(site)
    for caller in (client, with_bearer(client, world.participant), as_cookie):
        for route in world.routes:
            reply = call(caller, *route)
            assert reply.status_code == 401, route
            assert_nothing_planted(reply, route)
    for method, path in world.routes:
        if method == "GET":
            assert call(client, method, path, headers=HTML).headers["location"].startswith("/admin/sign-in?")
    assert everything(site) == before


def test_staff_of_another_study_get_nothing(world, site, client):
    callers = both_ways(client, site, world.outsider)
    before = everything(site)
    for caller in callers:
        for method, path in world.routes:
            if "{slug}" in path:
                reply = call(caller, method, path)
                assert reply.status_code == 404, path
                assert reply.content == call(caller, method, path, "no-such-study").content, path
            elif path.startswith(("/admin/staff", "/api/admin/staff")):
                assert call(caller, method, path).status_code in (401, 403), path
            elif method == "GET":
                assert_nothing_planted(call(caller, method, path), path)
    assert everything(site) == before


def test_a_study_of_ones_own_is_no_way_to_anothers_rows(world, site, client):
    caller = signed_in_client(client, site, world.outsider)
    before = everything(site, ["audit_log"])
    with_ids = [route for route in world.routes if "{slug}" in route[1] and re.search(r"_id\}", route[1])]
    assert with_ids
    for route in with_ids:
        reply = call(caller, *route, "other")
        assert reply.status_code in ((404, 204) if route[0] == "DELETE" else (404,)), route
        assert_nothing_planted(reply, route)
    assert everything(site, ["audit_log"]) == before


def test_read_only_staff_see_the_study_and_change_nothing(world, site, client):
    callers = both_ways(client, site, world.reader)
    caches = ("jobs", "results", "audit_log")
    before, seen = everything(site, caches), b""
    for caller in callers:
        for method, path in (route for route in world.routes if "{slug}" in route[1]):
            reply = call(caller, method, path)
            if method in ("GET", "HEAD"):
                assert reply.status_code < 500 and reply.status_code != 401, path
                assert_nothing_planted(reply, path, (CODE, RECRUIT))
                seen += reply.content
            else:
                assert reply.status_code == 403, path
    assert everything(site, caches) == before
    assert TITLE.encode() in seen, "the walk must be able to see what was planted"


def test_no_change_goes_through_without_the_csrf_token(world, site, client, admin):
    anothers = signed_in_client(client, site, world.editor).headers["X-CSRF-Token"]
    before = everything(site)
    for method, path in (route for route in world.routes if route[0] not in ("GET", "HEAD")):
        for token in ("", anothers):
            reply = call(admin, method, path, headers={"X-CSRF-Token": token})
            assert (reply.status_code, reply.json()["code"]) == (403, "csrf"), path
    assert everything(site) == before


def test_only_an_owner_deletes_the_study_or_changes_its_team(world, site, client):
    editor = signed_in_client(client, site, world.editor)
    assert call(editor, "POST", "/api/admin/studies/{slug}/delete").status_code == 403
    assert call(editor, "PUT", "/api/admin/studies/{slug}/team").status_code == 403
    assert call(editor, "PUT", "/api/admin/studies/{slug}/state").status_code == 200
