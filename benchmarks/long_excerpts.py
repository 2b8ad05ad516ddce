"""Memory with excerpts at the limit of length: a server whose data is capped at 1 GB, and a browser's tab.

python -m benchmarks.long_excerpts
"""

import os
import re
import resource
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil
import soundfile

from antiphon import limits
from antiphon.audio import RATE
from antiphon.formats.audio_sources import list_audio
from antiphon.storage.site import open_site
from antiphon.studies.authoring.creation import Contents, create_study
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.study_file import parse_design
from tests.browser.chromium import launch
from tests.browser.taking_part import begin, listen
from tests.deployment.processes import Server
from tests.studies.support import Run

CAP_BYTES = 10**9


def open_long_study(folder):
    rng = np.random.default_rng(0)
    for name in "ab":
        with soundfile.SoundFile(folder / f"{name}.wav", "w", RATE, 2) as file:
            for _ in range(limits.EXCERPT_SECONDS):
                file.write(rng.normal(0, 0.05, (RATE, 2)))
    settings = {"slug": "long", "excerpt": "whole", "features": "none", "listening": 0, "steps": ["compare"]}
    site = open_site()
    return site, open_study(site, create_study(site, Contents(parse_design(settings), list_audio(folder))))


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 // 10**6


def fetch_six(client, links):
    def size(link):
        with client.stream("GET", link) as reply:
            return sum(map(len, reply.raise_for_status().iter_bytes()))

    began = time.monotonic()
    with ThreadPoolExecutor(6) as pool:
        sizes = list(pool.map(size, links * 3))
    return f"{min(sizes) // 10**6} MB each in {time.monotonic() - began:.1f} s"


def tab_megabytes(url):
    with launch() as browser:
        page = browser.new_page()
        begin(page, url)
        listen(page)
        page.locator('.player[data-state="playing"]').wait_for()
        page.wait_for_timeout(5000)
        family = psutil.Process().children(recursive=True)
        return max(
            peak_megabytes(each.pid) for each in family if "--type=renderer" in " ".join(each.cmdline())
        )


def main(folder):
    os.environ |= {"ANTIPHON_HOME": str(folder / ".home"), "ANTIPHON_CORES": "1"}
    site, version = open_long_study(folder)
    with Server("--no-jobs") as server:
        pid = server.process.pid
        resource.prlimit(pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        client = httpx.Client(base_url=server.ready().url, trust_env=False, timeout=300)
        links = Run(client, "long").step["clips"]
        as_wav = [f"{link}?format=wav" for link in links]
        for label in ("the first time", "again"):
            print(f"Six WAV requests, {label}: {fetch_six(client, as_wav)}, peak {peak_megabytes(pid)} MB")
        print(f"A tab that plays a pair: peak {tab_megabytes(f'{server.url}/s/long')} MB")
        for key in version.by_clip:
            site.store.delete(key)
        print(f"Six requests for lost clips: {fetch_six(client, links)}, peak {peak_megabytes(pid)} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
