import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from antiphon.accounts import sign_in
from antiphon.accounts.setup import set_up, setup_path
from antiphon.accounts.staff import all_staff
from antiphon.errors import AntiphonError
from antiphon.storage import tables
from antiphon.storage.audit import read_log
from antiphon.web.admin.access import cookie_name

PASSWORD = "four quiet bassoons"
ADA = {"name": "ada", "password": PASSWORD}


def browser(client, address="http://localhost"):
    return TestClient(client.app, base_url=address)


def secret_of(link):
    return link.strip().partition("#")[2]


def csrf(site, client):
    return {"X-CSRF-Token": site.sign("csrf", client.cookies[cookie_name(site)])}


def is_signed_in(client, **options):
    return client.get("/api/admin/studies", **options).status_code == 200


def later(monkeypatch, seconds):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


@pytest.fixture
def ada(site, client):
    assert (
        client.post("/api/admin/setup", json=ADA | {"secret": secret_of(setup_path(site))}).status_code == 200
    )
    client.headers.update(csrf(site, client))
    return client


@pytest.mark.both_databases
def test_the_setup_link_makes_one_account_however_many_race_for_it(site, client):
    secret = secret_of(setup_path(site))
    assert client.post("/api/admin/setup", json=ADA | {"secret": "guess"}).status_code == 403
    assert secret not in client.get("/admin/setup").text + client.get("/admin/sign-in").text

    def claim(number):
        try:
            return set_up(site, secret, f"claimant {number}", PASSWORD)
        except AntiphonError:
            return None

    with ThreadPoolExecutor(6) as pool:
        winners = list(filter(None, pool.map(claim, range(6))))
    assert winners == all_staff(site) and len(winners) == 1 and winners[0].manages_site
    assert setup_path(site) is None


@pytest.mark.parametrize("password", ["short", "aaaaaaaaaaaa", ""])
def test_a_weak_password_is_refused_and_leaves_the_link_usable(site, client, password):
    body = {"name": "ada", "password": password, "secret": secret_of(setup_path(site))}
    assert client.post("/api/admin/setup", json=body).status_code == 422
    assert setup_path(site)


def test_signing_in_and_out(site, ada):
    other = browser(ada, "https://localhost")
    wrong = other.post("/api/admin/sign-in", json=ADA | {"password": "not her password"})
    unknown = other.post("/api/admin/sign-in", json=ADA | {"name": "nobody"})
    assert (wrong.status_code, wrong.json()) == (401, unknown.json())
    assert (
        other.post("/api/admin/sign-in", json=ADA, headers={"Sec-Fetch-Site": "cross-site"}).status_code
        == 403
    )
    reply = other.post("/api/admin/sign-in", json=ADA | {"name": " ADA "})
    assert all(flag in reply.headers["set-cookie"] for flag in ("HttpOnly", "Secure", "SameSite=lax"))
    token = other.cookies[cookie_name(site)]
    assert is_signed_in(other)
    other.post("/api/admin/sign-out", headers=csrf(site, other))
    assert not is_signed_in(other, headers={"Cookie": f"{cookie_name(site)}={token}"})
    assert is_signed_in(ada)


def test_a_sign_in_expires(site, ada, monkeypatch):
    cookie = {"Cookie": f"{cookie_name(site)}={ada.cookies[cookie_name(site)]}"}
    assert is_signed_in(browser(ada), headers=cookie)
    later(monkeypatch, 15 * 24 * 3600)
    assert not is_signed_in(browser(ada), headers=cookie)


@pytest.mark.parametrize("wanted", ["//elsewhere.test", "https://elsewhere.test", "/admin/../..//x", "/\\x"])
def test_signing_in_leads_only_to_admin_pages(ada, wanted):
    assert 'data-then="/admin"' in ada.get("/admin/sign-in", params={"next": wanted}).text
    assert (
        'data-then="/admin/studies/a-1/team"' in ada.get("/admin/sign-in?next=/admin/studies/a-1/team").text
    )


@pytest.mark.both_databases
def test_guessing_is_throttled_without_locking_out_a_known_browser(site, ada, monkeypatch):
    stranger = browser(ada)
    guesses = [stranger.post("/api/admin/sign-in", json=ADA | {"password": f"guess {n}"}) for n in range(10)]
    assert [guess.status_code for guess in guesses] == [401] * sign_in.GUESSES + [429] * 2
    assert stranger.post("/api/admin/sign-in", json=ADA).status_code == 429
    assert ada.post("/api/admin/sign-in", json=ADA).status_code == 200
    with site.database.read() as connection:
        stored = str([connection.execute(select(table)).all() for table in tables.metadata.sorted_tables])
    assert not [text for text in ("testclient", PASSWORD, "guess 1", *ada.cookies.values()) if text in stored]
    later(monkeypatch, sign_in.WINDOW_SECONDS + 1)
    assert stranger.post("/api/admin/sign-in", json=ADA).status_code == 200


def test_guesses_at_many_names_are_throttled_together(ada):
    stranger = browser(ada)
    statuses = [
        stranger.post("/api/admin/sign-in", json=ADA | {"name": f"n{n}"}).status_code for n in range(32)
    ]
    assert statuses[-1] == 429
    assert ada.post("/api/admin/sign-in", json=ADA).status_code == 200


def test_changing_the_password_signs_out_other_browsers(ada):
    other, new = browser(ada), "five loud ophicle\u00efdes"
    other.post("/api/admin/sign-in", json=ADA)
    assert ada.put("/api/admin/account/password", json={"present": "wrong", "new": new}).status_code == 401
    assert ada.put("/api/admin/account/password", json={"present": PASSWORD, "new": new}).status_code == 200
    assert is_signed_in(ada) and not is_signed_in(other)
    assert other.post("/api/admin/sign-in", json=ADA).status_code == 401
    assert (
        other.post("/api/admin/sign-in", json=ADA | {"password": "five loud ophiclei\u0308des"}).status_code
        == 200
    )


def test_an_api_token_works_until_revoked_and_makes_no_more(site, ada):
    token = ada.post("/api/admin/account/tokens", json={"name": "nightly"}).json()["show_once"]["secret"]
    script, bearer = browser(ada), {"Authorization": f"Bearer {token}"}
    assert is_signed_in(script, headers=bearer)
    assert token not in ada.get("/admin/account").text
    assert not is_signed_in(script, headers={"Cookie": f"{cookie_name(site)}={token}"})
    for path in ("/api/admin/account/tokens", "/api/admin/staff"):
        assert script.post(path, json={"name": "more"}, headers=bearer).status_code == 401
    assert ada.delete("/api/admin/account/tokens/2").status_code == 200
    assert not is_signed_in(script, headers=bearer)


def test_a_new_colleague_chooses_a_password_by_a_link_that_works_once(site, ada):
    link = ada.post("/api/admin/staff", json={"name": "Grace@example.org"}).json()["show_once"]["secret"]
    grace, chosen = browser(ada), {"secret": secret_of(link), "password": PASSWORD}
    assert (
        grace.post("/api/admin/sign-in", json={"name": "grace@example.org", "password": ""}).status_code
        == 401
    )
    assert grace.post("/api/admin/welcome", json=chosen | {"password": "short"}).status_code == 422
    assert grace.post("/api/admin/welcome", json=chosen).status_code == 200
    assert is_signed_in(grace) and grace.get("/admin/staff").status_code == 403
    assert browser(ada).post("/api/admin/welcome", json=chosen).status_code == 403
    assert ada.post("/api/admin/staff", json={"name": "GRACE@example.org"}).status_code == 409
    assert ada.post("/api/admin/staff/remove", json={"name": "grace@example.org"}).status_code == 200
    assert not is_signed_in(grace)
    actions = [entry.action for entry in read_log(site.database).entries]
    assert actions == ["removed an account", "chose a password", "added an account", "set up the site"]


def test_the_last_manager_stays(site, ada, antiphon):
    assert (
        ada.post("/api/admin/staff/manager", json={"name": "ada", "manages_site": False}).status_code == 409
    )
    assert "only manager" in antiphon("user", "remove", "ada").err
    assert [staff.manages_site for staff in all_staff(site)] == [True]


def test_a_reset_by_command_ends_every_way_in(site, ada, antiphon):
    bearer = {"Authorization": f"Bearer {antiphon('user', 'token', 'ada').out.strip()}"}
    assert is_signed_in(browser(ada), headers=bearer)
    first, second = (secret_of(antiphon("user", "reset", "Ada").out) for _ in range(2))
    assert not is_signed_in(ada) and not is_signed_in(browser(ada), headers=bearer)
    assert ada.post("/api/admin/sign-in", json=ADA).status_code == 401
    assert ada.post("/api/admin/welcome", json={"secret": first, "password": PASSWORD}).status_code == 403
    assert ada.post("/api/admin/welcome", json={"secret": second, "password": PASSWORD}).status_code == 200
    assert "no account “bob”" in antiphon("user", "reset", "bob").err


def test_accounts_and_roles_by_command(site, client, antiphon, make_study, monkeypatch):
    make_study(2, open=False)
    assert secret_of(antiphon("user", "setup").out) == secret_of(setup_path(site))
    antiphon("user", "add", "first")
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\r\n"))
    assert antiphon("user", "add", "ada", "--password").out == ""
    assert antiphon("user", "list").out == "ada\nfirst\tmanager\tno password yet\n"
    assert antiphon("user", "setup").code == 1
    client.post("/api/admin/sign-in", json=ADA)
    assert client.get("/api/admin/studies").json() == []
    assert "Choose from" in antiphon("user", "role", "ada", "test", "boss").err
    antiphon("user", "role", "ada", "test", "Owner")
    assert [study["role"] for study in client.get("/api/admin/studies").json()] == ["owner"]
    assert "only owner" in antiphon("user", "role", "ada", "test", "none").err
