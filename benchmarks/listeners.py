"""The real and simulated panels that the engine is judged on. Needs ANTIPHON_TEST_DATA."""

import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from antiphon.analysis.replay import Case
from antiphon.analysis.simulation import simulate_listeners
from antiphon.formats.layout import Layout
from antiphon.workflows.load import load_dataset
from antiphon.workflows.replay import case_of


def data():
    return Path(os.environ.get("ANTIPHON_TEST_DATA") or sys.exit("Set ANTIPHON_TEST_DATA."))


@cache
def real_cases(name):
    """By label, each case and the number of pairs that its participants answered."""
    split = {"soundquality": "programme", "lightfield": "scene"}.get(name)
    features = data() / name / "items.csv" if name == "envirosound" else None
    dataset = load_dataset(data() / name / "comparisons.csv", features, layout=Layout(split=split))
    return {f"{name}/{d.split('/')[-1]}" if split else name: case_of(dataset, d) for d in dataset.dimensions}


@cache
def _deam():
    features = pd.read_csv(data() / "deam" / "items.csv", index_col="item")
    ratings = pd.read_csv(data() / "deam" / "song_means.csv", index_col="item").loc[features.index]
    return features.to_numpy(float), ratings[["arousal", "valence"]].to_numpy()


def songs(n_songs, seed):
    """Random DEAM songs' features, their mean arousal or valence by turns, and a generator to go on with."""
    rng = np.random.default_rng([seed, n_songs])
    features, ratings = _deam()
    chosen = rng.choice(len(features), n_songs, replace=False)
    return features[chosen], ratings[chosen, seed % 2], rng


def every_answer(listener, rng, scale="binary"):
    return listener.answer(np.column_stack(np.triu_indices(len(listener.scores), 1)), rng, scale)


def simulated_case(n_songs, seed, scale="binary"):
    features, rating, rng = songs(n_songs, seed)
    listeners = simulate_listeners(12, rng=rng, features=features, consensus=rating)
    return Case(
        n_songs, [every_answer(listener, rng, scale) for listener in listeners], features, scale=scale
    )
