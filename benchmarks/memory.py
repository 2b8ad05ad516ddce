"""The server's peak memory while simulated participants label a large catalogue. Linux only.

python -m benchmarks.memory [--excerpts 2000] [--people 200]
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from tests.deployment.crowd import Crowd
from tests.deployment.processes import Server

AT_ONCE, FEATURES = 4, 130
STUDY = "slug: large\naudio: audio\nfeatures: features.csv\nlistening: 0\nsteps: [compare]\n"


def write_study(folder, n_excerpts):
    rng, names = np.random.default_rng(0), [f"e{number}" for number in range(n_excerpts)]
    (folder / "audio").mkdir()
    for name in names:
        soundfile.write(folder / "audio" / f"{name}.wav", rng.normal(0, 0.1, 8000), 16_000)
    features = pd.DataFrame(rng.normal(size=(n_excerpts, FEATURES)), pd.Index(names, name="item"))
    features.add_prefix("f").to_csv(folder / "features.csv")
    (folder / "large.yaml").write_text(STUDY + "excerpt: {seconds: whole}\n")
    return folder / "large.yaml"


async def take_part(crowd, people):
    """A few at a time, so that the panel is refitted again and again as it would be over a day."""
    everyone = asyncio.gather(*(crowd.take_part(number, number) for number in range(AT_ONCE)))
    while len(crowd.enrolments) < people + AT_ONCE and not everyone.done():
        await asyncio.sleep(0.2)
    crowd.over = True
    await everyone


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--excerpts", type=int, default=2000)
    parser.add_argument("--people", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANTIPHON_HOME"] = f"{folder}/home"
        create = ["study", "create", write_study(Path(folder), options.excerpts), "--open"]
        subprocess.run([sys.executable, "-m", "antiphon", *create], check=True, capture_output=True)
        with Server().ready() as server:
            crowd = Crowd([server.url], "large")
            asyncio.run(take_part(crowd, options.people))
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())
    print(f"{len(crowd.acknowledged):,} answers; the server peaked at {int(peak[1]) / 1024:.0f} MB")


if __name__ == "__main__":
    main()
