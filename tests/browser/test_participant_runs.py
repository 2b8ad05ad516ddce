"""Whole runs: on real music, from a recruiter's link, over two sittings, and in a booth."""

import csv
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from antiphon.studies.authoring.lifecycle import prepare, set_state
from antiphon.studies.running.enrolment import enrol_outside_data
from antiphon.studies.running.invitations import invite
from tests.browser.chromium import LAN_HOST, PHONE, assert_accessible, assert_fits, catch_redirects
from tests.browser.records import (
    found_out,
    huggins_answers,
    let_time_pass,
    people,
    stored_steps,
    with_ears,
)
from tests.browser.taking_part import at, begin, choose, complete, go_on, listen, part, press

EXITS = {
    "completed": "DONE42",
    "no_consent": "NOCONSENT",
    "failed_check": "FAILED",
    "device_problem": "DEVICE",
    "withdrawn": "GONE",
}
SHORT = {"seconds": 0.5, "dimensions": ["arousal"], "comparisons": 2}
RETURN = "https://app.prolific.com/submissions/complete?cc="


def test_a_study_of_real_music_survives_a_reload_and_dropped_requests(
    server, page, real_data, antiphon, tmp_path
):
    study = tmp_path / "study.yaml"
    study.write_text(
        f"slug: real\naudio: {real_data / 'music'}\nexcerpt: 0.6\ncomparisons: 3\nfeatures: none"
    )
    assert antiphon("study", "create", study, "--open").code == 0
    begin(with_ears(page), f"{server}/s/real")
    complete(page, until="compare")
    choose(page, "a")

    step = at(page, "compare").get_attribute("data-step")
    page.reload()
    assert at(page, "compare", "pair").get_attribute("data-step") == step
    expect(part(page, "prompt")).to_have_text("Press play to listen.")
    page.route("**/api/participant/steps/*", lambda route: route.abort(), times=1)
    choose(page, "b")
    # This time the answer arrives, and the reply is lost.
    page.route("**/api/participant/steps/*", lambda route: (route.fetch(), route.abort()), times=1)
    choose(page, "b")
    expect(complete(page)).to_contain_text("all your answers are saved")

    played = page.evaluate("played")
    assert len(played) == 10 and page.evaluate("contexts.length") == 1
    assert all(each["end"] - each["start"] == pytest.approx(0.6, abs=0.02) for each in played)
    assert all(first["end"] < second["start"] for first, second in pairwise(played))
    assert page.evaluate("loudest") > 0.01
    assert antiphon("export", "real", "--out", tmp_path / "out.csv").code == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert "".join("a" if row["chosen"] == row["item_a"] else "b" for row in rows) == "abbaaa"
    assert len({(row["dimension"], *sorted([row["item_a"], row["item_b"]])) for row in rows}) == 6


def test_from_a_prolific_link_to_the_redirect_on_a_phone_with_every_step_accessible(
    site, server, new_page, make_study
):
    steps = ["consent", "text", "volume", {"headphones": {"trials": 2}}, "instructions"]
    steps += [{"practice": {"pairs": 1}}, {"compare": {"break_every": 1}}, {"rating": {"count": 1}}]
    make_study(
        **SHORT, recruiter={"name": "prolific", "exits": EXITS}, steps=[*steps, "questionnaire", "debrief"]
    )
    page = with_ears(new_page(**PHONE))
    caught = catch_redirects(page, "app.prolific.com")

    def check(kind, screen=None):
        at(page, kind, screen)
        assert_accessible(page)
        assert_fits(page)

    page.goto(f"{server}/s/test?PROLIFIC_PID=5f3a&STUDY_ID=s&SESSION_ID=x")
    check("welcome")
    press(page, part(page, "begin"))
    check("consent")
    press(page, part(page, "agree"))
    for kind in ("text", "volume"):
        check(kind)
        go_on(page)
    check("volume", "side")
    for heard in (1, 2):
        page.wait_for_function("count => played.length === count", arg=heard)
        chime = page.evaluate("played.at(-1)")
        press(page, page.get_by_role("button", name="Left" if chime["left"] > chime["right"] else "Right"))
    check("headphones")
    go_on(page)
    check("headphones", "trial")
    for answer in huggins_answers(site):
        press(page, page.get_by_role("button", name=str(answer), exact=True))
    for kind in ("instructions", "practice"):
        check(kind)
        go_on(page)
    check("practice", "pair")
    choose(page)
    check("compare")
    go_on(page)
    check("compare", "pair")
    choose(page)
    check("break")
    complete(page, until="rating")
    check("rating")
    for group in page.locator("fieldset").all():
        group.get_by_role("radio", name="3").check()
    go_on(page)
    for kind in ("questionnaire", "debrief"):
        check(kind)
        go_on(page)
    expect(part(page, "code")).to_have_value("DONE42")
    page.wait_for_url(f"{RETURN}DONE42")
    assert caught == [f"{RETURN}DONE42"]

    # Back on the last page there is no error, and no second redirect.
    page.goto(f"{server}/s/test?PROLIFIC_PID=5f3a")
    check("finish")
    expect(part(page, "code")).to_have_value("DONE42")
    expect(part(page, "redirecting")).to_be_hidden()
    expected = {"consent": True, "sides_correct": True, "headphones_passed": True, "liking": 3}
    assert expected.items() <= found_out(site).items()
    assert [each.outcome for each in people(site)] == ["completed"]


def test_two_sittings_on_two_devices(site, server, new_page, make_study):
    steps = [{"volume": {"sides": False}}, "instructions", "compare"]
    make_study(**SHORT, sittings={"comparisons": 1, "gap_hours": 20}, steps=steps)
    laptop, phone = new_page(), new_page(**PHONE)
    begin(laptop, f"{server}/s/test")
    expect(complete(laptop, until="sitting")).to_contain_text("The next sitting opens on")
    assert_accessible(laptop)
    phone.goto(part(laptop, "link").input_value())
    expect(part(phone, "continue")).to_be_disabled()

    let_time_pass(site, 20 * 3600)
    phone.reload()
    at(phone, "sitting")
    go_on(phone)
    for kind in ("volume", "instructions"):
        expect(at(phone, kind)).to_contain_text("Welcome back")
        go_on(phone)
    complete(phone)
    assert [row.sitting for row in stored_steps(site)] == [1, 2]
    assert len(people(site)) == 1 and phone.evaluate("localStorage.length") == 0


def test_a_booth_on_plain_http_keeps_nothing_of_the_last_participant(site, server, page, make_study):
    make_study(**SHORT, access="booth", language="da")
    url = f"{server.replace('127.0.0.1', LAN_HOST)}/s/test"
    begin(page, url, code="P01")
    assert page.evaluate("isSecureContext") is False
    complete(page)
    page.get_by_role("button", name="Næste deltager").click()

    at(page, "welcome")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    assert page.context.cookies() == [] and page.url == url and "P01" not in page.content()
    expect(part(page, "code")).to_have_value("")
    part(page, "code").fill("P01")
    page.keyboard.press("Enter")
    expect(part(page, "error")).to_have_text("Denne kode er allerede brugt.")
    assert_accessible(page)
    part(page, "code").fill("P02")
    press(page, part(page, "begin"))
    choose(page)
    page.get_by_role("button", name="Næste deltager").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Næste deltager").click()
    at(page, "welcome")
    assert [(each.label, each.n_comparisons) for each in people(site)] == [("P01", 2), ("P02", 1)]


def test_opening_a_link_creates_nothing_and_says_why_it_admits_nobody(site, server, page, make_study):
    study = make_study(**SHORT, access="invitation", places=1)
    first, second = (f"{server}/s/test#invitation={token}" for token in invite(site, study.id, 2))
    page.goto(f"{server}/s/test")
    expect(at(page, "halt")).to_contain_text("needs an invitation")
    assert_accessible(page)
    page.goto(first)
    at(page, "welcome")
    assert people(site) == [] and page.context.cookies() == []

    press(page, part(page, "begin"))
    page.goto(second)
    at(page, "welcome")
    press(page, part(page, "begin"))
    expect(at(page, "halt")).to_contain_text("All places")
    set_state(site, study.id, "paused")
    page.reload()
    expect(at(page, "halt")).to_contain_text("paused")
    page.goto(first)
    listen(page)
    set_state(site, study.id, "closed")
    choose(page)
    expect(at(page, "halt")).to_contain_text("has closed, so your last answer was not saved")


def test_a_preview_of_a_draft_is_marked_and_may_skip_listening(site, server, page, make_study):
    study = make_study(3, open=False, title="Secret", **SHORT | {"seconds": 20, "listening": "full"})
    page.goto(f"{server}/s/test")
    expect(at(page, "halt")).to_contain_text("not opened yet")
    assert "Secret" not in page.content()
    page.goto(f"{server}/s/test#token={enrol_outside_data(site, prepare(site, study.id), 'preview')}")
    listen(page)
    expect(page.locator("#preview")).to_be_visible()
    expect(page).to_have_title("Secret")
    expect(part(page, "choose-A")).to_be_disabled()
    pair = at(page, "compare", "pair").element_handle()
    page.get_by_label("Skip listening").check()
    pair.wait_for_element_state("hidden")
    complete(page)
    assert [(each.kind, each.outcome) for each in people(site)] == [("preview", "completed")]
