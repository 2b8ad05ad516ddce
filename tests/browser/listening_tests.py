"""Taking the five listening tests by mouse, by touch or by keyboard, with a reload in each."""

import io
from dataclasses import dataclass

import pandas as pd
from playwright.sync_api import expect

from antiphon.studies.exports.formats import export
from tests.browser.chromium import PHONE
from tests.browser.taking_part import at, part

DEVICES = {"mouse": {}, "touch": PHONE, "keyboard": {}}
TESTS = {
    "preference": {"steps": [{"compare": {"offer_reference": True}}], "comparisons": 2, "answers": "ties"},
    "cmos": {"steps": [{"compare": {"switching": True}}], "comparisons": 2, "answers": "graded"},
    "mos": {"steps": [{"rating": {"count": 2, "training": 1}}]},
    "dmos": {"steps": [{"rating": {"questions": ["dmos"], "count": 2, "training": 0}}]},
    "mushra": {"steps": [{"mushra": {"count": 1}}]},
    "abx": {"steps": [{"abx": {"count": 2, "feedback": True}}]},
}
_THUMB_PIXELS = 28


@dataclass
class Visitor:
    page: object
    by: str
    look: object = lambda name: None
    """Called with a name whenever there is something worth a screenshot."""

    def use(self, control, *keys, position=None):
        """Press a control once it is unlocked or, on a keyboard, these keys. With none, Tab leads to it."""
        expect(control).to_be_enabled(timeout=30_000)
        if self.by != "keyboard":
            (control.tap if self.by == "touch" else control.click)(position=position)
            return
        for _ in range(0 if keys else 40):
            if control.evaluate("each => each === document.activeElement"):
                break
            self.page.keyboard.press("Tab")
        for key in keys or ["Enter"]:
            self.page.keyboard.press(key)

    def go_on(self, control, *keys):
        screen = self.page.locator("#stage > section").element_handle()
        self.use(control, *keys)
        self.page.wait_for_function("screen => !screen.isConnected", arg=screen)

    def loaded(self, kind, screen=None):
        at(self.page, kind, screen)
        expect(self.page.locator('#stage [data-state="loading"]')).to_have_count(0, timeout=30_000)

    def hear(self, element, key):
        """A press just as the clip starts by itself stops it, so it may take another."""
        for _ in range(300):
            if element.get_attribute("data-state") != "playing":
                self.use(element.locator("button"), key)
            self.page.wait_for_timeout(100)
            if element.get_attribute("data-heard") is not None:
                return
        raise AssertionError("The clip never counted as heard.")

    def slide(self, slider, score):
        """Return the score that is shown, which a pointer reaches only to a pixel."""
        box = slider.bounding_box()
        x = _THUMB_PIXELS / 2 + (box["width"] - _THUMB_PIXELS) * score / 100
        keys = ["Home", *["PageUp"] * (score // 10), *["ArrowRight"] * (score % 10)]
        self.use(slider, *keys, position={"x": x, "y": box["height"] / 2})
        shown = int(slider.locator("+ .score").inner_text())
        assert abs(shown - score) <= 1
        return shown


def take(name, visitor, site, study, url):
    """Go through a study with the settings of a test. Return what was entered, and what the export holds."""
    page = visitor.page
    page.goto(f"{url}/s/{study.slug}")
    at(page, "welcome")
    visitor.go_on(part(page, "begin"))
    page.wait_for_timeout(600)  # or a tap on the same spot is the second half of a double tap
    answer, column = _WAYS[name]
    entered = answer(visitor)
    at(page, "finish")
    table = pd.read_csv(io.BytesIO(b"".join(export(site, study, actor="test").chunks)))
    return entered, table[column][table["participant"] == table["participant"].iloc[-1]].tolist()


def _pairs(visitor, answers):
    page = visitor.page
    visitor.go_on(part(page, "continue"))
    for number, (value, *keys) in enumerate(answers):
        if number:
            expect(part(page, "count")).to_contain_text("2 of 2")
            page.reload()
        visitor.loaded("compare", "pair")
        for name, key in (("reference", "r"), ("A", "1"), ("B", "2")):
            if part(page, f"player-{name}").count():
                visitor.hear(part(page, f"player-{name}"), key)
        visitor.look("pair")
        visitor.go_on(page.locator(f'#stage button[value="{value}"]'), *keys)


def _preference(visitor):
    _pairs(visitor, [("b", "b"), ("tie", "0")])
    return [1, 0]


def _cmos(visitor):
    _pairs(visitor, [(-2, "ArrowLeft", "ArrowLeft", "Enter"), (1, "ArrowRight", "Enter")])
    return [-2, 1]


def _ratings(visitor, scores):
    page = visitor.page
    for number, score in enumerate(scores):
        visitor.loaded("rating")
        point = part(page, "questions").locator("input").nth(score - 1)
        visitor.use(point, str(score))
        if number == 1:
            page.reload()
            visitor.loaded("rating")
            expect(point).to_be_checked()
        for name, key in (("player-reference", "r"), ("player", "p")):
            if part(page, name).count():
                visitor.hear(part(page, name), key)
        visitor.look("clip")
        visitor.go_on(part(page, "continue"))
    return scores[-2:]


def _mushra(visitor):
    page = visitor.page
    at(page, "mushra")
    visitor.look("start")
    visitor.go_on(part(page, "continue"))
    rows = page.locator(".signals .signal")
    for is_training in (True, False):
        visitor.loaded("mushra", "trial")
        entered = []
        for place, row in enumerate(rows.all()):
            if place == 2 and not is_training:
                page.reload()
                visitor.loaded("mushra", "trial")
                assert rows.locator(".score").all_inner_texts()[:3] == [*map(str, entered), "–"]
            expect(row.locator("input")).to_be_disabled()
            visitor.hear(row, "ArrowDown" if place > 2 else str(place + 1))
            expect(rows.locator("input:enabled")).to_have_count(1)
            expect(row.locator(".score")).to_have_text("–")
            expect(part(page, "continue")).to_be_disabled()
            entered.append(visitor.slide(row.locator("input"), (100 + 31 * place) % 101))
            if place == 3:
                visitor.look("training" if is_training else "page")
        visitor.hear(part(page, "player-reference"), "r")
        expect(rows.locator("input:enabled")).to_have_count(0)
        visitor.go_on(part(page, "continue"))
    return entered


def _abx(visitor):
    page = visitor.page
    visitor.go_on(part(page, "continue"))
    for side, key in (("B", "ArrowRight"), ("A", "ArrowLeft")):
        visitor.loaded("abx", "trial")
        for name in "AXB":
            visitor.hear(part(page, f"player-{name}"), name.lower())
        visitor.look("trial")
        visitor.go_on(part(page, f"choose-{side}"), key)
        page.reload()
        at(page, "abx", "feedback")
        visitor.look("feedback")
        visitor.go_on(part(page, "continue"))
    return ["b", "a"]


_WAYS = {
    "preference": (_preference, "grade"),
    "cmos": (_cmos, "grade"),
    "mos": (lambda visitor: _ratings(visitor, [3, 5, 2]), "score"),
    "dmos": (lambda visitor: _ratings(visitor, [1, 4]), "score"),
    "mushra": (_mushra, "score"),
    "abx": (_abx, "answer"),
}
