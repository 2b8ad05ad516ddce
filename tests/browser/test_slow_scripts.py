"""On a slow line, no click is lost: not to a script that is yet to come, nor to a page that renews itself."""

import pytest
from playwright.sync_api import expect

from antiphon.studies.lookup import find_study
from tests.browser.chromium import hold
from tests.studies.support import Run

CONTROLS = "button, input, select, textarea, label, a[download]"


def open_without(page, url, script):
    """Open a page as far as it goes without this script. Returns the request for it, unanswered."""
    held = hold(page, f"**/static/{script}")
    page.goto(url, wait_until="commit")
    page.wait_for_function("() => document.readyState === 'interactive'")
    # Nothing is painted before the styles have come, though the controls already count as visible.
    page.wait_for_function("() => [...document.querySelectorAll('[rel=stylesheet]')].every((s) => s.sheet)")
    return held()


def offered(page):
    return page.locator(CONTROLS).filter(visible=True).count()


@pytest.mark.parametrize(
    ("path", "script"),
    [
        ("/admin/studies/test/analysis", "admin/results.js"),
        ("/admin/studies/test/design", "admin/builder/merge.js"),
        ("/s/test", "participant/run.js"),
    ],
)
def test_controls_wait_for_the_pages_own_script(admin_page, server, make_study, path, script):
    make_study(2)
    held = open_without(admin_page, server + path, script)
    assert not offered(admin_page)
    held.continue_()
    expect(admin_page.get_by_role("button").first).to_be_visible()


def test_the_first_click_that_can_be_made_opens_the_study(admin_page, site, server, make_study):
    make_study(2, open=False)
    held = open_without(admin_page, f"{server}/admin/studies/test", "admin/ui.js")
    expect(admin_page.get_by_role("heading", name="Overview")).to_be_visible()
    assert not offered(admin_page)
    held.continue_()
    admin_page.get_by_role("button", name="Open the study").click()
    expect(admin_page.locator(".copyable code", has_text="/s/test")).to_be_visible()
    assert find_study(site, "test").state == "open"


def test_no_password_is_asked_for_before_it_can_be_sent(page, admin, server):
    held = open_without(page, f"{server}/admin/sign-in", "admin/shell.js")
    assert not offered(page)
    held.continue_()
    expect(page.get_by_label("Name")).to_be_focused()
    expect(page.get_by_text("still loading")).to_have_css("display", "none")


def test_a_page_whose_script_is_lost_says_so(admin_page, server, make_study):
    make_study(2, open=False)
    open_without(admin_page, f"{server}/admin/studies/test/design", "admin/builder/merge.js").abort()
    expect(admin_page.get_by_text("still loading")).to_be_visible()
    assert not offered(admin_page)


def test_files_that_are_being_chosen_outlive_the_measuring_of_others(admin_page, server, make_study):
    make_study(2, open=False)
    page, job = admin_page, hold(admin_page, "**/jobs/*")
    page.goto(f"{server}/admin/studies/test/audio")
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Add details").click()
    job().continue_()
    expect(page.locator("[data-entry] polygon")).to_have_count(2)
    chooser.value.set_files({"name": "t.csv", "mimeType": "text/csv", "buffer": b"item,mode\ntone00,minor\n"})
    expect(page.get_by_role("dialog")).to_contain_text("describes: 1")


def test_results_that_arrive_call_off_neither_a_link_nor_a_choice(
    admin_page, client, server, make_study, monkeypatch
):
    monkeypatch.setattr("antiphon.studies.results.cache._is_small", lambda _: False)
    make_study()
    Run(client).finish()
    page, job = admin_page, hold(admin_page, "**/jobs/*")
    page.goto(f"{server}/admin/studies/test/models")
    page.get_by_label("Dimension").select_option("valence")
    job().continue_()
    expect(page.get_by_text("Newer results are ready")).to_be_visible()
    expect(page.get_by_label("Dimension")).to_have_value("valence")

    job, onward = hold(page, "**/jobs/*"), hold(page, "**/team")
    page.goto(f"{server}/admin/studies/test/participants")
    page.get_by_role("link", name="Team").click(no_wait_after=True)
    link = onward()
    job().fulfill(json={"state": "done"})
    page.wait_for_timeout(200)  # time for a reload to begin
    link.continue_()
    expect(page.get_by_role("heading", name="Team", level=1)).to_be_visible()
