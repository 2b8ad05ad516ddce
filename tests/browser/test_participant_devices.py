"""Tabs, devices and clocks that are out of step with the run."""

from playwright.sync_api import expect

from tests.browser.records import people, stored_steps
from tests.browser.taking_part import at, begin, choose, confirm, go_on, part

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
    page.context.set_offline(True)
    confirm(page, "Your data", "Withdraw and erase my answers")
    expect(page.locator("#status")).to_contain_text("not erased yet")
    later = page.context.new_page()
    page.close()
    later.context.set_offline(False)
    assert len(stored_steps(site)) == 1
    later.goto(f"{server}/s/test")
    expect(at(later, "finish")).to_contain_text("You have withdrawn")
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
