"""Emotion tracking: accuracy on VGMIDI, and how the CCNF's cost grows with a song's length.

    python -m benchmarks.tracking                 # timings, the baselines and the default tracker
    python -m benchmarks.tracking --methods all   # the paper's four rows too

The accuracy table needs vgmidi/frames.npz under ANTIPHON_TEST_DATA. It uses that file's five folds, halves
the ratings into the paper's -0.5..0.5, and scores from 15 s.
"""

import argparse
import os
import time
import timeit
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from antiphon.tracking.chain import Chains, NeuralField
from antiphon.tracking.table import format_table
from antiphon.tracking.validation import METHODS, cross_validate


def seconds(work):
    return min(timeit.repeat(work, timer=time.process_time, number=3, repeat=7)) / 3


def dense_likelihood(song, curve, field):
    """The likelihood alone, without its gradient, by the textbook formula."""
    steps = np.diff(np.eye(len(song)), axis=0)
    precision = 2 * (field.alpha.sum() * np.eye(len(song)) + field.beta * steps.T @ steps)
    neurons = 1 / (1 + np.exp(-song @ field.theta[:-1] - field.theta[-1]))
    residual = curve - np.linalg.solve(precision, 2 * neurons @ field.alpha)
    return np.linalg.slogdet(precision)[1] / 2 - residual @ precision @ residual / 2


def scaling():
    rng = np.random.default_rng(0)
    field = NeuralField(rng.normal(0, 0.1, (151, 10)), np.ones(10), 100.0)
    print("CCNF likelihood and gradient, 150 features, 10 neurons, one song")
    times = {}
    for frames in (100, 1_000, 2_880, 10_000, 28_800, 100_000):  # the longest song allowed has 28,800
        song, curve = rng.normal(size=(frames, 150)), rng.random(frames)
        chains = Chains([song], np.float32)
        took = seconds(lambda chains=chains, curve=curve: chains.log_likelihood(field, curve))
        line = f"{frames:>8,} frames {took * 1e3:8.2f} ms"
        if before := times.get(frames // 10):
            line += f"  {took / before:4.1f} times a tenth of the frames"
        if frames == 1_000:
            dense = seconds(lambda song=song, curve=curve: dense_likelihood(song, curve, field))
            line += f"  ({dense / took:.0f} times faster than dense matrices)"
        print(line)
        times[frames] = took


def accuracy(folder, methods):
    data = dict(np.load(folder / "vgmidi" / "frames.npz"))
    ends = data["offsets"][1:-1]
    songs = np.split(data["features"].astype(float), ends)
    for dimension in ("arousal", "valence"):
        curves = np.split(data[dimension].astype(float) / 2, ends)
        started = time.process_time()
        rows = cross_validate(songs, curves, data["fold"], methods=methods, score_from=15)
        print(f"\n{format_table(dimension, rows)}")
        print(f"{time.process_time() - started:.0f} s of this process's CPU", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--methods", nargs="*", default=["blend"], choices=[*METHODS, "all"])
    chosen = parser.parse_args().methods
    with threadpool_limits(1):
        scaling()
    if not os.environ.get("ANTIPHON_TEST_DATA"):
        print("\nSet ANTIPHON_TEST_DATA for the accuracy table.")
    elif chosen:
        accuracy(Path(os.environ["ANTIPHON_TEST_DATA"]), METHODS if "all" in chosen else chosen)
