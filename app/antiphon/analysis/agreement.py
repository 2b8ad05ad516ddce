"""Agreement between participants, and consistency within one, from the answers alone.

No model is involved, so neither the panel nor the features can make people look alike.
Only an answer's direction counts, and a tie is half alike to any answer, so chance stays at 0.5.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from antiphon.analysis.dataset import Dataset
from antiphon.arrays import Floats, ratio
from antiphon.judgements.table import CHECKS, Judgements

MOST_IN_MATRIX = 80
LEAST_TO_MEASURE = 10
"""Fewer shared answers or complete triads than this give no share for a whole dimension."""


@dataclass(frozen=True)
class Agreement:
    dimension: str
    share: float
    """How often two participants answer a random pair alike: 0.5 by chance, NaN if too few are shared."""
    shared_answers: int
    """How often two participants were dealt the same random pair."""
    participants: pd.DataFrame
    """participant, agreement (with all others) and shared_answers (the number behind it)."""
    matrix: Floats | None
    """The share for every two participants, unless there are too many to show."""

    @property
    def kendall_u(self) -> float:
        """Kendall and Babington Smith's coefficient of agreement: 1 if all agree, 0 by chance."""
        return 2 * self.share - 1


def _by_pair(answers: Judgements, values: Floats) -> csr_array:
    """Participants × pairs that anyone was asked, with the mean of the values where a pair was repeated."""
    pairs, pair = np.unique(answers.pair, return_inverse=True)
    _, cell, repeats = np.unique(answers.who * len(pairs) + pair, return_inverse=True, return_counts=True)
    return csr_array((values / repeats[cell], (answers.who, pair)), (len(answers.participants), len(pairs)))


def _weights(answers: Judgements) -> Floats:
    """What makes each participant's answers a fair sample of all pairs (after Des Raj's ordered estimator).

    A random pair is drawn from those that the model has left, which are the easier ones. So it stands for
    that share of all pairs, and each pair that was chosen before it stands for itself.
    """
    n_pairs = len(answers.heard) * (len(answers.heard) - 1) / 2
    random = pd.Series(answers.asked_for("random"))
    chosen_before = (~random).groupby(answers.who).cumsum()
    random_after = random[::-1].groupby(answers.who[::-1]).cumsum()[::-1]
    return np.asarray(np.where(random, np.maximum(n_pairs - chosen_before, 0), random_after) / n_pairs)


def agreement(dataset: Dataset, dimension: str) -> Agreement:
    answers = dataset.with_reasons(dimension)
    answers = answers.take(~answers.asked_for(*CHECKS))
    weights = _weights(answers)
    tables = [
        _by_pair(answers, at)
        for at in (weights * answers.lean, weights, answers.asked_for("random").astype(float))
    ]
    alike, weight, met = (table @ table.sum(axis=0) - table.multiply(table).sum(axis=1) for table in tables)
    met = met.round().astype(int)
    matrix = None
    if len(met) <= MOST_IN_MATRIX:
        both_alike, both_weight, both_met = ((table @ table.T).toarray() for table in tables)
        matrix = (1 + ratio(both_alike, both_weight * (both_met > 0))) / 2
        np.fill_diagonal(matrix, np.nan)
    each = {"agreement": (1 + ratio(alike, weight * (met > 0))) / 2, "shared_answers": met}
    shared = int(met.sum()) // 2
    share = (1 + alike.sum() / weight.sum()) / 2 if shared >= LEAST_TO_MEASURE else np.nan
    people = pd.DataFrame({"participant": answers.participants, **each})
    return Agreement(dimension, float(share), shared, people, matrix)


def triads(dataset: Dataset, dimension: str) -> pd.DataFrame:
    """Per participant: triads whose three pairs were all decided, and how many go round in a circle.

    A repeated pair counts by its majority. A guesser's share is 0.25, a consistent listener's 0.
    """
    answers, n = dataset.on(dimension), len(dataset.items)
    cells, cell = np.unique(answers.who * n * n + answers.pair, return_inverse=True)
    lean = np.bincount(cell, answers.lean)
    who, low, high = np.unravel_index(cells, (len(answers.participants), n, n))
    ends = np.array([np.where(lean > 0, low, high), np.where(lean > 0, high, low)])
    # One graph holds everybody, with a node for each participant and excerpt.
    nodes, edges = np.unique(who * n + ends, return_inverse=True)
    winners, losers = edges.reshape(ends.shape)[:, lean != 0]
    beats = csr_array((np.ones(len(winners)), (winners, losers)), shape=(len(nodes), len(nodes)))
    two_steps, owner = beats @ beats, nodes // n
    circular = np.bincount(owner, two_steps.multiply(beats.T).sum(axis=1)) / 3
    complete = circular + np.bincount(owner, two_steps.multiply(beats).sum(axis=1))
    return pd.DataFrame(
        {
            "participant": answers.participants,
            "triads": complete.astype(int),
            "circular": circular.astype(int),
            "circular_share": ratio(circular, complete),
        }
    )
