"""How long a participant waits between pairs on a slow line, and whether the page's memory grows.

    python -m benchmarks.page [--answers 30]

Drives Chromium through a study of 200 excerpts of 15 s, cut from the music in ANTIPHON_TEST_DATA.
The wait is timed from outside the page's own code: from the click to both next clips being decoded.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import soundfile

from antiphon.formats.audio_sources import list_audio
from antiphon.settings import Settings
from antiphon.storage.site import open_site
from antiphon.studies.authoring.creation import Contents, create_study
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.study_file import parse_design
from tests.browser.chromium import Devices, launch
from tests.browser.taking_part import begin, go_on
from tests.studies.support import serving

EXCERPTS, SECONDS, COMPARISONS = 200, 15, 200
ANSWER_EVERY_SECONDS = 8
LINE = {"offline": False, "latency": 50, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}

ANSWER_AND_TIME = """(side) => new Promise((resolve) => {
  const before = document.querySelector("#stage > section");
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (before.isConnected || document.querySelector('.player[data-state="loading"]')) return;
    observer.disconnect();
    resolve(performance.now() - start);
  }).observe(document.getElementById("stage"), { subtree: true, childList: true, attributes: true });
  before.querySelector(`[data-part="choose-${side}"]`).click();
})"""
WITHOUT_PREFETCH = """{
  const { json } = Response.prototype;
  Response.prototype.json = async function () { return { ...(await json.call(this)), prefetch: [] }; };
}"""


def prepare_study(site, folder):
    pieces = sorted(
        path for path in (Path(os.environ["ANTIPHON_TEST_DATA"]) / "music").iterdir() if path.suffix != ".csv"
    )
    for first, piece in enumerate(pieces):
        samples, rate = soundfile.read(piece, dtype="float32")
        numbers = range(first, EXCERPTS, len(pieces))
        starts = np.linspace(0, len(samples) - SECONDS * rate, len(numbers)).astype(int)
        for number, start in zip(numbers, starts, strict=True):
            soundfile.write(folder / f"{number:03}.wav", samples[start : start + SECONDS * rate], rate)
    settings = {"slug": "page", "dimensions": ["arousal"], "comparisons": COMPARISONS + 1, "listening": 0}
    design = parse_design(settings | {"steps": ["compare"]})
    version = open_study(site, create_study(site, Contents(design, list_audio(folder))))
    return np.mean([site.store.path(each.clip).stat().st_size for each in version.excerpts])


def start(page, url):
    begin(page, f"{url}/s/page")
    go_on(page)
    page.locator('[data-part="choose-A"][aria-disabled="false"]').wait_for()


def waits(page, url, answers):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", LINE)
    start(page, url)
    began, found = time.monotonic(), []
    for number, side in enumerate(np.random.default_rng(1).choice(["A", "B"], answers), 1):
        page.wait_for_timeout(1000 * max(0, began + number * ANSWER_EVERY_SECONDS - time.monotonic()))
        found.append(page.evaluate(ANSWER_AND_TIME, str(side)))
    page.close()
    return np.array(found)


def memory(browser, page, url):
    session, whole = page.context.new_cdp_session(page), browser.new_browser_cdp_session()
    start(page, url)
    processes = whole.send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [psutil.Process(each["id"]) for each in processes if each["type"] == "renderer"]
    resident = []
    print("| Comparisons | Process, median MB | Peak MB | JavaScript heap, MB | DOM nodes | Listeners |")
    print("|---|---|---|---|---|---|")
    for number, side in enumerate(np.random.default_rng(2).choice(["A", "B"], COMPARISONS), 1):
        page.evaluate(ANSWER_AND_TIME, str(side))
        resident.append(max(each.memory_info().rss for each in renderers if each.is_running()) / 1e6)
        if number % 50 == 0:
            page.request_gc()
            heap, dom = session.send("Runtime.getHeapUsage"), session.send("Memory.getDOMCounters")
            print(
                f"| {number - 49}–{number} | {np.median(resident[-50:]):.0f} | {max(resident[-50:]):.0f} "
                f"| {heap['usedSize'] / 1e6:.1f} | {dom['nodes']} | {dom['jsEventListeners']} |",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=30, help="answers on the slow line, 8 s each")
    parser.add_argument("--home", type=Path, help="keep the prepared study here, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = arguments.home or Path(folder) / "home"
        is_prepared = home.exists()
        site = open_site(Settings(home=home))
        if not is_prepared:
            size = prepare_study(site, Path(tempfile.mkdtemp(dir=folder)))
            print(f"{EXCERPTS} excerpts of {size / 1e6:.2f} MB")
        with serving(site) as url, launch() as browser:
            devices = Devices(browser)
            print("| | Answers | Median, ms | 95th percentile, ms | Within 150 ms |\n|---|---|---|---|---|")
            for name, answers in (("With prefetching", arguments.answers), ("Without", 6)):
                page = devices.new_page()
                if name == "Without":
                    page.add_init_script(WITHOUT_PREFETCH)
                found = waits(page, url, answers)
                print(
                    f"| {name} | {answers} | {np.median(found):.0f} | {np.percentile(found, 95):.0f} "
                    f"| {np.mean(found <= 150):.0%} |",
                    flush=True,
                )
            memory(browser, devices.new_page(), url)
            assert not devices.faults, devices.faults


if __name__ == "__main__":
    main()
