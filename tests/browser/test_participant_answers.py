"""Ties and grades, from the builder's menu to the stored judgement."""

from typing import get_args

from playwright.sync_api import expect

from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.design.words import Language, words_in
from tests.browser.chromium import SMALL_PHONE, assert_accessible, assert_fits
from tests.browser.records import stored_steps
from tests.browser.taking_part import at, begin, go_on, listen, part, press

SHORT = {"seconds": 0.5, "dimensions": ["arousal"]}
ANSWERS = "**/api/participant/steps/*"


def test_every_grade_by_touch_and_by_keys_with_the_next_pair_fetched_ahead(
    admin_page, site, server, new_page, make_study
):
    steps = ["instructions", {"practice": {"pairs": 1}}, "compare"]
    study = make_study(12, **SHORT, open=False, comparisons=7, checks="none", steps=steps)
    admin_page.goto(f"{server}/admin/studies/test/design")
    admin_page.locator("#f-answers").select_option(index=2)
    admin_page.get_by_role("button", name="Save").click()
    expect(admin_page.locator("#state")).to_have_text("Saved")
    open_study(site, study.id)

    page, fetched = new_page(**SMALL_PHONE), set()
    page.on("requestfinished", lambda request: fetched.add(request.url.removeprefix(server)))
    begin(page, f"{server}/s/test")
    expect(at(page, "instructions")).to_contain_text("slightly, clearly or by far")
    go_on(page)
    listen(page)
    assert_accessible(page)
    with page.expect_response(ANSWERS) as reply:
        press(page, page.get_by_role("button", name="B clearly"))
    taps = ["A by far", "A clearly", "A slightly", "B by far"]
    keys = [["0"], ["ArrowRight", "Enter"], ["a", "b", "b", "b", "Space"]]
    for number, answer in enumerate([*taps, *keys], 1):
        step = reply.value.json()
        assert number == 1 or set(step["clips"]) <= fetched
        listen(page)
        expect(part(page, "count")).to_have_text(f"Pair {number} of 7")
        expect(page.get_by_role("button", name="About the same")).to_be_enabled()
        while not set(step["prefetch"]) <= fetched:
            page.wait_for_timeout(20)
        with page.expect_response(ANSWERS) as reply:
            if answer in taps:
                page.get_by_role("button", name=answer).tap()
            else:
                for key in answer:
                    page.keyboard.press(key)
    at(page, "finish")
    assert [row.answer["grade"] for row in stored_steps(site, "practice")] == [2]
    assert [row.grade for row in stored_steps(site)] == [-3, -2, -1, 3, 0, 1, 2]


def test_a_tie_is_locked_until_both_are_heard_and_a_catch_trial_is_answered(site, server, page, make_study):
    steps = ["instructions", "compare"]
    make_study(**SHORT, answers="ties", comparisons=3, listening="full", checks={"catch": 1}, steps=steps)
    begin(page, f"{server}/s/test")
    expect(at(page, "instructions")).to_contain_text("or “About the same”")
    go_on(page)
    for number in (1, 2, 3):
        listen(page)
        expect(part(page, "count")).to_have_text(f"Pair {number} of 3")
        page.keyboard.press("0")
        if page.locator(".catch").count():
            press(page, part(page, "choose-B"))
        else:
            assert_accessible(page)
            press(page, part(page, "tie"))
    rows = stored_steps(site)
    assert sorted((row.reason == "catch", row.grade) for row in rows) == [(False, 0), (False, 0), (True, 1)]
    assert all(row.answer["plays_b"] == 1 for row in rows)


def test_the_grades_fit_a_small_phone_and_a_desktop_in_every_language(server, new_page, make_study):
    page = new_page(**SMALL_PHONE)
    for language in get_args(Language):
        make_study(2, **SHORT, slug=language, language=language, answers="graded")
        begin(page, f"{server}/s/{language}")
        listen(page)
        grades = page.locator(".grades button")
        expect(grades.nth(3)).to_have_text(words_in(language)["compare.tie"])
        for size in ({"width": 700, "height": 720}, SMALL_PHONE["viewport"]):
            page.set_viewport_size(size)
            assert_fits(page)
            assert grades.evaluate_all(
                """all => all.length === 7 && all.every((each) => each.scrollWidth <= each.clientWidth
                  && each.offsetHeight >= 44 && each.getBoundingClientRect().bottom <= innerHeight)"""
            ), (language, size)
