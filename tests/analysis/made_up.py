"""Small datasets with a known truth."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from antiphon.analysis.dataset import Dataset
from antiphon.judgements.table import Judgements
from antiphon.judgements.tasks import TASKS

COLUMNS = ["participant", "dimension", "item_a", "item_b", "chosen"]


def table_of(rows, items=None):
    table = Judgements.from_columns(pd.DataFrame(rows, columns=COLUMNS))
    return table.over(tuple(items or table.items))


def with_rows(dataset, comparisons, **fields):
    """The dataset with another DataFrame of comparisons."""
    return replace(dataset, judgements=Judgements.from_columns(comparisons).over(dataset.items), **fields)


def of_wins(wins, items=None, **fields):
    """`wins` maps a participant to text such as "ab bc": a beat b, and b beat c."""
    rows = [(who, "warmth", a, b, a) for who, pairs in wins.items() for a, b in pairs.split()]
    return Dataset("made up", table_of(rows, items), **fields)


def listened(n_items=12, people=6, answers=30, *, unheard=0, signal=2.0, seed=0, names=None):
    """Simulated listeners whose arousal is the first feature and whose valence is the second."""
    rng = np.random.default_rng(seed)
    items = names or [f"s{number:03}" for number in range(n_items)]
    features = pd.DataFrame(
        rng.normal(size=(len(items), 3)), index=items, columns=["arousal", "valence", "x"]
    )
    rows = []
    for dimension in ("arousal", "valence"):
        for person in range(people):
            felt = signal * (features[dimension].to_numpy() + 0.3 * rng.normal(size=len(items)))
            for _ in range(answers):
                a, b = rng.choice(len(items) - unheard, 2, replace=False)
                chosen = a if felt[a] - felt[b] > np.sqrt(2) * rng.normal() else b
                rows.append((f"p{person}", dimension, items[a], items[b], items[chosen]))
    return Dataset("made up", table_of(rows, items), features)


def panel_of(loadings, scale="binary", items=None, dimension="d"):
    """Every pair from simulated listeners, each of whom takes one rising order times their loading."""
    rng, rows, items = np.random.default_rng(0), [], items or [f"e{n}" for n in range(8)]
    for who, loading in enumerate(loadings):
        scores = loading * np.linspace(-2.5, 2.5, len(items)) + 0.3 * rng.normal(size=len(items))
        for a, b in rng.permuted(list(combinations(range(len(items)), 2)), axis=1):
            rows.append(
                (
                    f"p{who:02}",
                    dimension,
                    items[a],
                    items[b],
                    TASKS[scale].simulate(scores[b] - scores[a], rng),
                )
            )
    return pd.DataFrame(rows, columns=[*COLUMNS[:4], "grade"]).astype({"grade": int})
