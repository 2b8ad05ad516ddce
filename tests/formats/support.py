from collections import Counter

import numpy as np
import pandas as pd

from antiphon.formats.comparisons import read_comparisons
from antiphon.formats.layout import Layout
from antiphon.formats.tables import Upload


def upload(text):
    return Upload("t.csv", text.replace(" / ", "\n").encode())


def read(text, **layout):
    return read_comparisons(upload(text), Layout(**layout))


def wins(dataset):
    rows = dataset.comparisons.dropna(subset="chosen")
    return Counter(zip(rows.chosen, rows.item_b.where(rows.chosen == rows.item_a, rows.item_a), strict=True))


def scores(dataset):
    judgements = dataset.judgements
    return pd.Series(judgements.score, np.array(judgements.items)[judgements.a])


def ties(dataset):
    return (dataset.judgements.grade == 0).sum()
