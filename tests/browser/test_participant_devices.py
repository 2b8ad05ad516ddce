"""Tabs, devices and clocks that are out of step with the run."""

from playwright.sync_api import expect
from sqlalchemy import select

from antiphon.storage.tables import problems
from tests.browser.records import let_time_pass, people, stored_steps
from tests.browser.taking_part import at, begin, choose, complete, confirm, go_on, part
from tests.deployment.processes import eventually

SHORT = {"seconds": 0.5, "dimensions": ["arousal"], "comparisons": 3}


def test_a_booths_second_tab_starts_the_code_that_is_typed_there(site, server, page, make_study):
    make_study(**SHORT, access="booth")
    second = page.context.new_page()
    second.goto(f"{server}/s/test")
    at(second, "welcome")
    begin(page, f"{server}/s/test", code="ANNA")
    choose(page, "a")
    part(second, "code").fill("BERND")
    part(second, "begin").click()
    second.get_by_role("alertdialog").get_by_role("button", name="Next participant").click()
    at(page, "other-tab")
    choose(second, "b")
    names = {each.id: each.label for each in people(site)}
    assert [(names[row.participant_id], row.answer["choice"]) for row in stored_steps(site)] == [
        ("ANNA", "a"),
        ("BERND", "b"),
    ]


def test_forgetting_a_run_opened_by_its_personal_link_leaves_nothing(server, page, make_study):
    make_study(2, steps=["text"])
    begin(page, f"{server}/s/test")
    at(page, "text")
    linked = page.context.new_page()
    linked.goto(page.locator("#copy-own-link").input_value())
    at(linked, "text")
    confirm(linked, "Your data", "Forget me on this device")
    for tab in (linked, page):
        expect(at(tab, "welcome")).to_contain_text("Open your personal link")
    assert linked.evaluate("localStorage.length") == 0 and "#" not in linked.url


def test_a_withdrawal_made_offline_outlives_its_page(site, server, page, make_study):
    make_study(**SHORT)
    begin(page, f"{server}/s/test")
    choose(page)
    eventually(lambda: stored_steps(site))
    page.context.set_offline(True)
    confirm(page, "Your data", "Withdraw and erase my answers")
    expect(page.locator("#status")).to_contain_text("not erased yet")
    # Chromium may let a request through as the page is left.
    page.evaluate("() => { window.fetch = () => new Promise(() => {}); }")
    page.goto("about:blank")
    page.context.set_offline(False)
    assert len(stored_steps(site)) == 1
    page.goto(f"{server}/s/test")
    expect(at(page, "finish")).to_contain_text("You have withdrawn")
    assert stored_steps(site) == []


def test_the_screen_stays_on_while_a_pair_plays_and_not_for_ever(server, page, make_study):
    make_study(2, **SHORT | {"seconds": 100}, listening="full")
    page.clock.install()
    page.add_init_script(
        """window.locks = [];
        navigator.wakeLock.request = async (type) => {
          const lock = { type, release: () => ((lock.released = true), lock.onrelease()) };
          locks.push(lock);
          return lock;
        };"""
    )
    held = "locks.filter((each) => !each.released).map((each) => each.type)"
    begin(page, f"{server}/s/test")
    at(page, "compare")
    page.evaluate("locks[0].release()")  # as the browser does when the tab is hidden
    go_on(page)
    expect(part(page, "player-A")).to_have_attribute("data-state", "playing")
    page.clock.fast_forward(99_000)
    assert page.evaluate(held) == ["screen"]
    page.clock.fast_forward(120_000)
    assert page.evaluate(held) == []


def test_a_device_left_at_the_end_of_a_sitting_catches_up(site, server, new_page, make_study):
    make_study(**SHORT | {"comparisons": 4}, sittings={"comparisons": 2})
    left, other = new_page(), new_page()
    begin(left, f"{server}/s/test")
    complete(left, until="sitting")
    other.goto(part(left, "link").input_value())
    at(other, "sitting")
    go_on(other)
    choose(other)
    go_on(left)
    expect(part(left, "count")).to_have_text("Pair 4 of 4")
    expect(left.locator("#status")).to_contain_text("already answered elsewhere")
    expect(left.locator("#saving")).to_be_empty()


def test_reports_add_up_and_a_clock_set_back_refuses_no_answer(site, server, page, make_study):
    make_study(**SHORT, listening="full")
    begin(page, f"{server}/s/test")
    page.route("**/problem", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_role("button", name="Sound problem?").click()
    for text in ("It crackles", "Now it is silent"):
        page.get_by_label("What is wrong?").fill(text)
        page.get_by_role("button", name="Send report").click()
        expect(page.get_by_text("Your report has been sent")).to_be_visible()
    page.keyboard.press("Escape")
    assert site.database.scalars(select(problems.c.text)) == ["It crackles\nNow it is silent"]

    let_time_pass(site, -3600)
    choose(page)
    assert len(stored_steps(site)) == 1
