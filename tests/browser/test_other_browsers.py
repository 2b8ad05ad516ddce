"""A participant's run in Firefox and WebKit, on a screen and a sound card that exist only for the test."""

import os
import subprocess
import time

import pytest

from antiphon.studies.collected.answers import included
from antiphon.studies.collected.curves import takes
from antiphon.web.participant import clips
from tests.browser.records import people, stored_steps
from tests.browser.webdriver import driving, running

pytestmark = pytest.mark.other_browsers


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    """The environment of a program that has them."""
    folder = tmp_path_factory.mktemp("desktop")
    environment = os.environ | dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder))
    modules = ("module-null-sink", f"module-native-protocol-unix auth-anonymous=1 socket={folder}/sound")
    sound = ("pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules))
    screen = ("Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset")
    with running(*sound, env=environment), running(*screen, stdout=subprocess.PIPE, text=True) as display:
        number = display.stdout.readline().strip()
        yield environment | {"DISPLAY": f":{number}", "PULSE_SERVER": f"unix:{folder}/sound"}


def on(kind, name):
    return f'#stage > [data-kind="{kind}"] [data-part="{name}"]'


@pytest.mark.parametrize("clips_are", ["decoded", "streamed"])
@pytest.mark.parametrize("browser", ["firefox", "webkit"])
def test_a_run_with_a_pair_and_a_track(site, server, make_study, desktop, monkeypatch, browser, clips_are):
    if clips_are == "streamed":
        monkeypatch.setattr(clips, "STREAMED_FROM_SECONDS", 1)
    track = {"input": "plane", "length": 8, "warm_up": 0.5, "count": 1}
    steps = ["consent", "compare", {"track": track}]
    study = make_study(
        2,
        seconds=8,
        excerpt=2,
        listening="full",
        dimensions=["arousal", "valence"],
        comparisons=1,
        steps=steps,
    )

    def seconds_rated():
        return sum(take.values.shape[1] for take in takes(site, included(study.id))) // 10

    with driving(browser, desktop) as window:
        window.send("url", url=f"{server}/s/test")
        window.click(on("welcome", "begin"))
        window.click(on("consent", "agree"))
        for side in "AB":
            window.click(on("compare", "continue"))
            window.click(on("compare", f"choose-{side}"))
        window.drag(on("track", "pad"), 60, -60)
        window.click(on("track", "play"))
        deadline = time.monotonic() + 60
        while seconds_rated() < 4:
            assert time.monotonic() < deadline, window.text()
            time.sleep(0.05)
        window.send("refresh")
        window.drag(on("track", "pad"), -60, 60)
        window.click(on("track", "play"))
        window.find('#stage > [data-kind="finish"]')

    pairs = [step for step in stored_steps(site) if step.kind == "compare"]
    assert [step.answer["choice"] for step in pairs] == ["a", "b"]
    assert all(step.answered_at - step.issued_at > 4 for step in pairs)
    [take] = takes(site, included(study.id))
    [resumed] = take.resumed
    assert take.values.shape == (2, 80)
    assert (take.values[:, : 10 * resumed] > 0.1).all() and (take.values[:, 10 * resumed :] < -0.1).all()
    assert [person.outcome for person in people(site)] == ["completed"]
