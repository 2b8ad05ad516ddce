"""Taking part in a study, as a person does."""

from playwright.sync_api import expect

_SCREEN = "#stage > section[data-kind]"


def at(page, kind, screen=None):
    """Wait for a kind of step, or one of its screens, and return it."""
    found = page.locator(f'#stage > [data-kind="{kind}"]' + (f'[data-screen="{screen}"]' if screen else ""))
    found.wait_for()
    return found


def part(page, name):
    return page.locator(f'#stage [data-part="{name}"]')


def press(page, button):
    """Press a button once it is unlocked, and wait for the screen that it brings."""
    before = page.locator(_SCREEN).element_handle()
    expect(button).to_be_enabled()
    button.click()
    page.wait_for_function("screen => !screen.isConnected", arg=before)
    before.dispose()


def begin(page, url, code=None):
    page.goto(url)
    at(page, "welcome")
    if code:
        part(page, "code").fill(code)
    press(page, part(page, "begin"))


def go_on(page):
    press(page, part(page, "continue"))


def confirm(page, link, action):
    """Do something in a dialog from the foot of the page, and say yes when asked again."""
    page.get_by_role("button", name=link).click()
    page.get_by_role("button", name=action).click()
    page.get_by_role("alertdialog").get_by_role("button", name=action).click()


def listen(page):
    """Get past a block's introduction, or press play if the page has had no tap yet."""
    page.locator('#stage :is([data-kind="compare"], [data-kind="practice"])').wait_for()
    if part(page, "continue").count():
        go_on(page)
    _play_if_silent(page)


def _play_if_silent(page):
    expect(page.locator('.player[data-state="loading"]')).to_have_count(0)
    if not page.locator('.player:is([data-state="playing"], [data-heard])').count():
        page.locator(".player button").first.click()


def choose(page, side="a"):
    listen(page)
    press(page, part(page, f"choose-{side.upper()}"))


def kind_in_view(page):
    return page.locator(_SCREEN).get_attribute("data-kind")


def complete(page, until="finish"):
    """Agree, read on and choose A until a kind of step comes. Left and right are not told apart."""
    while (kind := kind_in_view(page)) != until:
        if kind in ("compare", "practice"):
            choose(page)
        elif kind == "consent":
            press(page, part(page, "agree"))
        elif kind == "volume":
            _play_if_silent(page)
            press(page, page.locator('#stage :is([data-part="continue"], [value="both"])'))
        else:
            go_on(page)
    return at(page, until)
