import re

from playwright.sync_api import expect

from tests.browser.chromium import PHONE, assert_accessible, swipe
from tests.browser.records import found_out
from tests.browser.taking_part import at, begin, go_on, part, press

MARKUP = "<img src=x onerror=alert(1)></script>"
QUESTIONS = [
    {"name": "device", "text": f"Device {MARKUP}", "options": ["Phone", MARKUP]},
    {"name": "plays", "type": "multiple_choice", "text": "Plays", "options": ["Piano", "Oud", "Voice"]},
    {"name": "easy", "type": "likert", "text": "Easy"},
    {"name": "tired", "type": "slider", "text": "Tired"},
    {"name": "hours", "type": "number", "text": "Hours", "min": 0, "max": 24},
    {"name": "notes", "type": "text", "text": "Notes"},
    {"name": "shy", "text": "Shy", "options": ["Yes", "No"], "required": False},
    {"name": "untouched", "type": "slider", "text": "Untouched", "required": False},
]


def test_every_type_of_question_is_checked_kept_over_a_reload_and_stored(site, server, page, make_study):
    make_study(2, title=MARKUP, steps=[{"questionnaire": {"questions": QUESTIONS, "text": MARKUP}}])
    begin(page, f"{server}/s/test")
    part(page, "continue").click()
    expect(page.get_by_text("Please answer this question.")).to_have_count(6)
    expect(page.get_by_label("Phone")).to_be_focused()
    assert_accessible(page)

    for label in (MARKUP, "Voice", "Piano", "Agree", "Yes"):
        page.get_by_label(label, exact=True).check()
    page.get_by_role("button", name="Clear answer").click()
    page.get_by_role("slider", name="Tired").click()
    page.get_by_role("textbox", name="Notes").fill("Größe, 音乐")
    for typed, complaint in (("25", "24 or less"), ("1,000", "1000 or 1?"), ("two", "enter a number")):
        page.get_by_role("textbox", name="Hours").fill(typed)
        expect(page.get_by_role("group", name="Hours")).to_contain_text(complaint)
    page.get_by_role("textbox", name="Hours").fill("2,5")
    page.reload()
    at(page, "questionnaire")
    assert page.locator("img").count() == 0
    go_on(page)

    at(page, "finish")
    assert found_out(site) == {
        "device": MARKUP,
        "plays": "Piano; Voice",
        "easy": 4,
        "tired": 50,
        "hours": 2.5,
        "notes": "Größe, 音乐",
        "shy": None,
        "untouched": None,
    }


def test_consent_needs_every_statement_and_a_wrong_side_gets_a_hint(site, server, page, make_study):
    consent = {
        "text": "# Form\n\n#### Risks\n\n|a|b|\n|-:|-|\n|1|2|",
        "statements": ["I am 18", "I have read it"],
    }
    make_study(2, words={"consent.agree": "Count me in"}, steps=[{"consent": consent}, "volume"])
    begin(page, f"{server}/s/test")
    page.get_by_label("I am 18").check()
    page.get_by_role("button", name="Count me in").click()
    expect(part(page, "error")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("I have read it").check()
    press(page, part(page, "agree"))

    go_on(page)
    for _ in range(2):
        press(page, page.get_by_role("button", name="Both, or unsure"))
    expect(part(page, "hint")).to_contain_text("one ear only")
    for _ in range(2):
        press(page, page.get_by_role("button", name="Both, or unsure"))
    at(page, "finish")
    assert found_out(site)["sides_correct"] is False

    page.goto(f"{server}/s/test/privacy")
    expect(page.get_by_role("list")).to_contain_text("left and right")
    assert_accessible(page)
    page.goto(f"{server}/s/missing")
    expect(page.get_by_role("main")).to_contain_text("There is no study")
    assert_accessible(page)


def test_a_slider_takes_taps_drags_and_keys_but_not_a_scroll(site, server, new_page, make_study):
    names = ["tapped", "untouched", "dragged", "top", "middle", "keyed", "keyed_in_place"]
    sliders = [{"name": name, "text": name, "type": "slider", "max": 1, "required": False} for name in names]
    sliders[-1]["step"] = 1
    make_study(2, steps=[{"questionnaire": {"questions": sliders}}])
    page = new_page(**PHONE)
    begin(page, f"{server}/s/test")

    def point(name, share):
        slider = page.get_by_role("slider", name=re.compile(f"^{name} "))
        slider.evaluate("each => each.scrollIntoView({ block: 'center' })")
        box = slider.bounding_box()
        return box["x"] + 14 + share * (box["width"] - 28), box["y"] + box["height"] / 2

    page.wait_for_function("() => !document.getAnimations().length")
    page.touchscreen.tap(*point("tapped", 0.2))
    for name, share in (("tapped", 0.9), ("tapped", 0.2), ("untouched", 0.88)):
        x, y = point(name, share)
        before = page.evaluate("scrollY")
        swipe(page, (x, y), (x + 25, y - 150))
        assert page.evaluate("scrollY") > before + 50
    swipe(page, point("dragged", 0.1), point("dragged", 0.7))
    page.touchscreen.tap(*point("top", 1))
    page.touchscreen.tap(*point("middle", 0.5))
    page.get_by_role("slider", name="keyed optional").press("ArrowRight")
    page.get_by_role("slider", name="keyed_in_place").press("End")
    page.reload()
    at(page, "questionnaire")
    go_on(page)
    assert found_out(site) == dict(zip(names, [0.2, None, 0.7, 1, 0.5, 0.51, 1], strict=True))


def test_enter_sends_nothing_and_numbers_follow_the_language(site, server, page, make_study):
    typed = {"a": "2,125", "b": "1.000.000", "c": "1 000", "d": "1.234,5", "e": "-0.125"}
    questions = [{"name": name, "text": name, "type": "number", "required": False} for name in typed]
    make_study(2, language="de", steps=[{"questionnaire": {"questions": questions}}])
    begin(page, f"{server}/s/test")
    first = page.get_by_role("textbox").first
    first.fill("1.000")
    part(page, "continue").click()
    for text, meanings in (
        ("1.000", "1000 oder 1?"),
        ("2.125", "2125 oder 2,125?"),
        ("1,500", "1500 oder 1,5?"),
    ):
        first.fill(text)
        expect(page.locator("#question-0-error")).to_contain_text(meanings)
    first.clear()
    for text in typed.values():
        page.keyboard.type(f"{text}\n")
    page.get_by_role("textbox").last.focus()
    for _ in range(4):
        page.keyboard.down("Enter")  # held, so that it repeats
    page.keyboard.up("Enter")
    page.wait_for_timeout(300)
    expect(part(page, "continue")).to_be_focused()
    assert found_out(site) == {}
    go_on(page)
    assert found_out(site) == {"a": 2.125, "b": 1_000_000, "c": 1000, "d": 1234.5, "e": -0.125}
