"""What the page tells people fits the study that they are in."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from antiphon.storage.queue import UNFINISHED
from antiphon.storage.tables import jobs
from antiphon.studies.authoring.lifecycle import set_state
from tests.browser.chromium import SMALL_PHONE, assert_accessible, assert_fits
from tests.browser.taking_part import at, begin, complete, go_on, part, press
from tests.deployment.processes import eventually


def test_the_duration_follows_the_lengths_of_the_files(admin, site, server, page, make_study):
    # 2 dimensions of 30 pairs, each 2 s of sound and 3 s to decide, and 45 s for consent.
    settings = {"comparisons": 30, "listening": "full", "steps": ["consent", "compare"]}
    for slug, length in (("whole", "whole"), ("short", 15)):
        make_study(10, slug=slug, excerpt={"seconds": length}, **settings)
        begin(page, f"{server}/s/{slug}")
        expect(at(page, "consent")).to_contain_text("about 6 minutes")

    api = "/api/admin/studies/short/design"
    draft = admin.get(api).json()["settings"] | {"excerpt": {"seconds": 20}}
    assert admin.post(f"{api}/check", json={"settings": draft}).json()["minutes"] == 6
    admin.get("/admin/studies/short/audio")
    measuring = select(jobs.c.id).where(jobs.c.state.in_(UNFINISHED))
    eventually(lambda: not site.database.scalars(measuring))
    draft["excerpt"]["start"] = 0.5
    assert admin.post(f"{api}/check", json={"settings": draft}).json()["minutes"] == 5


def test_a_study_without_pairs_on_a_small_phone(site, server, new_page, make_study):
    table = f"|{'Institution|' * 9}\n|{'-|' * 9}\n|{'x|' * 9}"
    statement = f"I am 18, and have read https://example.org/{'x' * 60}"
    steps = [{"consent": {"text": table, "statements": [statement]}}, "debrief", {"track": {"length": 20}}]
    dimensions = [{"name": "warmth_v2", "question": "Which sounds warmer?"}]
    study = make_study(2, seconds=20, dimensions=dimensions, steps=steps)
    page = new_page(**SMALL_PHONE)
    begin(page, f"{server}/s/test")
    page.get_by_label("I am 18").check()
    assert_fits(page)
    assert_accessible(page)
    page.reload()
    expect(page.get_by_label("I am 18")).to_be_checked()
    press(page, part(page, "agree"))
    expect(at(page, "debrief")).to_contain_text("how people hear")
    expect(at(page, "debrief")).not_to_contain_text("two clips")
    go_on(page)

    expect(complete(page, until="track")).to_contain_text("Which sounds warmer?")
    assert "warmth_v2" not in page.content()
    expect(part(page, "play")).to_have_text("Start")
    page.wait_for_timeout(600)  # until then the page ignores every second click
    with page.expect_response("**/parts/0"):
        part(page, "play").dblclick(delay=50)
    set_state(site, study.id, "closed")
    expect(at(page, "halt")).to_contain_text("last answer was not saved")


def test_someone_back_without_their_run_is_told_of_their_personal_link(server, page, make_study):
    make_study(2, access="invitation")
    page.goto(f"{server}/s/test")
    expect(at(page, "halt").get_by_text("Open your personal link")).to_be_visible()


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_plane_and_its_start_button_fit_a_small_phone(server, new_page, make_study, language):
    make_study(2, seconds=20, language=language, steps=[{"track": {"input": "plane", "length": 20}}])
    page = new_page(**SMALL_PHONE)
    begin(page, f"{server}/s/test")
    at(page, "track")
    for name in ("y-high", "pad", "y-low", "play"):
        expect(part(page, name)).to_be_in_viewport(ratio=1)
