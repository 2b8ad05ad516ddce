"""Agreement between participants, and consistency within one, from the answers alone.

No model is involved, so neither the panel nor the features can make people look alike.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from antiphon.analysis.dataset import Dataset
from antiphon.arrays import Floats

MOST_IN_MATRIX = 80
LEAST_TO_MEASURE = 10
"""Fewer shared answers or complete triads than this give no share for a whole dimension."""


@dataclass(frozen=True)
class Agreement:
    dimension: str
    share: float
    """How often two participants answered the same pair alike: 0.5 by chance, NaN if too few are shared."""
    participants: pd.DataFrame
    """participant, agreement (with all others) and shared_answers (the number behind it)."""
    matrix: Floats | None
    """The share for every two participants, unless there are too many to show."""

    @property
    def kendall_u(self) -> float:
        """Kendall and Babington Smith's coefficient of agreement: 1 if all agree, 0 by chance."""
        return 2 * self.share - 1


def _leanings(dataset: Dataset, dimension: str) -> pd.DataFrame:
    """For each participant and pair (low < high), from 1 if low always won to -1 if it always lost."""
    given = dataset.on(dimension)
    low, high = np.divmod(given.pair, len(given.items))
    names = np.array(given.participants, object)[given.who]
    answers = pd.DataFrame({"participant": names, "low": low, "high": high, "lean": given.lean})
    return answers.groupby(["participant", "low", "high"], as_index=False)["lean"].mean()


def _ratio(part: Floats, whole: Floats) -> Floats:
    ratio: Floats = np.divide(part, whole, out=np.full(np.shape(whole), np.nan), where=whole > 0)
    return ratio


def agreement(dataset: Dataset, dimension: str) -> Agreement:
    leanings = _leanings(dataset, dimension)
    who, names = pd.factorize(leanings["participant"], sort=True)
    pair = leanings.groupby(["low", "high"]).ngroup().to_numpy()
    lean = leanings["lean"].to_numpy()
    alike = np.bincount(who, lean * (np.bincount(pair, lean)[pair] - lean)).astype(float)
    shared = np.bincount(who, np.bincount(pair)[pair] - 1).astype(float)
    matrix = None
    if len(names) <= MOST_IN_MATRIX:
        leans, asked = csr_array((lean, (who, pair))), csr_array((np.ones(len(lean)), (who, pair)))
        matrix = (1 + _ratio((leans @ leans.T).toarray(), (asked @ asked.T).toarray())) / 2
        np.fill_diagonal(matrix, np.nan)
    each = {"agreement": (1 + _ratio(alike, shared)) / 2, "shared_answers": shared.astype(int)}
    share = (1 + alike.sum() / shared.sum()) / 2 if shared.sum() >= 2 * LEAST_TO_MEASURE else np.nan
    return Agreement(dimension, float(share), pd.DataFrame({"participant": names, **each}), matrix)


def triads(dataset: Dataset, dimension: str) -> pd.DataFrame:
    """Per participant: triads whose three pairs were all decided, and how many go round in a circle.

    A repeated pair counts by its majority. A guesser's share is 0.25, a consistent listener's 0.
    """
    leanings = _leanings(dataset, dimension)
    who, names = pd.factorize(leanings["participant"], sort=True)
    lean, low, high = (leanings[column].to_numpy() for column in ("lean", "low", "high"))
    ends = np.array([np.where(lean > 0, low, high), np.where(lean > 0, high, low)])
    # One graph holds everybody, with a node for each participant and excerpt.
    nodes, edges = np.unique(who * len(dataset.items) + ends, return_inverse=True)
    winners, losers = edges.reshape(ends.shape)[:, lean != 0]
    beats = csr_array((np.ones(len(winners)), (winners, losers)), shape=(len(nodes), len(nodes)))
    two_steps, owner = beats @ beats, nodes // len(dataset.items)
    circular = np.bincount(owner, two_steps.multiply(beats.T).sum(axis=1)) / 3
    complete = circular + np.bincount(owner, two_steps.multiply(beats).sum(axis=1))
    return pd.DataFrame(
        {
            "participant": names,
            "triads": complete.astype(int),
            "circular": circular.astype(int),
            "circular_share": _ratio(circular, complete),
        }
    )
