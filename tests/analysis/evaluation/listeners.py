"""Simulated listeners whose truth the tests know."""

from itertools import combinations

import numpy as np
import pandas as pd

from antiphon.analysis.dataset import Dataset
from antiphon.judgements.facets import Cohort
from tests.analysis.made_up import table_of, with_rows


def simulated(people=4, excerpts=8, strength=3.0, seed=0, dimensions=("arousal",), signs=None, repeats=1):
    """A full design. Comparisons follow `signal.x` alone; `signs` turns some participants round."""
    rng = np.random.default_rng(seed)
    items = [f"e{i:02}" for i in range(excerpts)]
    truth = rng.permutation(np.linspace(-1.5, 1.5, excerpts))
    noise = rng.normal(size=(2, excerpts))
    features = pd.DataFrame({"hiss.x": noise[0], "signal.x": truth, "hum.x": noise[1]}, index=items)
    rows = []
    for dimension in dimensions:
        for person in range(people):
            scores = truth * strength * (1 if signs is None else signs[person])
            for pair in rng.permutation(list(combinations(range(excerpts), 2)) * repeats):
                a, b = rng.permutation(pair)
                chosen = a if scores[a] - scores[b] > rng.normal(scale=2**0.5) else b
                rows.append((f"p{person:02}", dimension, items[a], items[b], items[chosen]))
    return Dataset("simulated", table_of(rows, items), features, cohort=Cohort(simulated=True))


def typed(*rows):
    """A dataset from (participant, a, b, chosen) rows."""
    return Dataset("typed", table_of([(who, "arousal", *rest) for who, *rest in rows]))


def shuffled(dataset, seed=0):
    """Every answer replaced by the toss of a coin."""
    rows = dataset.comparisons
    heads = np.random.default_rng(seed).random(len(rows)) < 0.5
    return with_rows(dataset, rows.assign(chosen=rows["item_a"].where(heads, rows["item_b"])))
