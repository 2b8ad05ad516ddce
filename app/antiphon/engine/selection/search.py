"""Searching for the pair to ask next."""

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.engine.gaussians import Dense, Gaussian
from antiphon.engine.likelihood import ROUGH_ERROR, Likelihood
from antiphon.engine.selection.pairs import all_pairs, without

SELECTIONS = ("evoi", "voi", "random")
_TIE = 1e-9
_SHORTLIST, _GRADED_SHORTLIST = 160, 64
_ALIKE = 0.98
_TINY = 1e-300


def log_volume(moments: Floats) -> Floats:
    """VOI: the log-determinant of each pair's 2 × 2 covariance."""
    volume: Floats = np.log(np.maximum(moments[0] * moments[1] - moments[2] ** 2, _TINY))
    return volume


def highest(values: Floats, rng: np.random.Generator) -> int:
    """The position of the highest value, with ties settled by `rng`."""
    best = values.max()
    tied = np.flatnonzero(values >= best - _TIE * abs(best))
    return int(tied[int(rng.random() * len(tied))])


def best_pair(
    belief: Gaussian,
    selection: str,
    a: Integers,
    b: Integers,
    likelihood: Likelihood,
    rng: np.random.Generator,
) -> int:
    """The position of the best of the pairs (a, b)."""
    if selection == "voi":
        return highest(log_volume(belief.pairs(a, b)[1]), rng)
    mean, variance = belief.differences(a, b)
    rough = likelihood.rough_information(mean.astype(np.float32), variance.astype(np.float32))
    if likelihood.cuts:
        close = np.argpartition(-rough, min(_GRADED_SHORTLIST, len(rough) - 1))[:_GRADED_SHORTLIST]
    else:
        close = np.flatnonzero(rough >= rough.max() - 2 * ROUGH_ERROR)
    return int(close[highest(likelihood.information(mean[close], variance[close]), rng)])


def search_catalogue(
    belief: Gaussian,
    selection: str,
    exclude: Integers,
    likelihood: Likelihood,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """A best or nearly best pair of a large catalogue, in time linear in its size.

    The shortlist has the most uncertain excerpts, then ever sparser ones down the order: the most uncertain
    may all be alike, and so teach little about each other.
    """
    n = belief.n_items
    mean, variance = belief.scan()
    # Doubt about the size of all scores is largest at the scale's ends, yet cancels between like excerpts.
    size = mean**2 - np.mean(mean**2)
    doubt = variance - size * max(size @ variance / (size @ size + _TINY), 0)
    order = np.argsort(-doubt * (1 + _TIE * rng.random(n)))
    # Enough excerpts that some pair of them is not excluded.
    top = min(max(_SHORTLIST, int(np.sqrt(2 * len(exclude))) + 2), n)
    items = order[np.union1d(np.arange(top), np.geomspace(top, n, _SHORTLIST).astype(int) - 1)]
    place = np.full(n, -1)
    place[items] = np.arange(len(items))
    excluded = place[exclude]
    i, j = without(*all_pairs(len(items)), excluded[(excluded >= 0).all(1)], len(items))
    chosen = best_pair(Dense(*belief.joint(items)), selection, i, j, likelihood, rng)
    a, b = int(items[i[chosen]]), int(items[j[chosen]])
    if selection == "evoi" and variance[order[n // 2]] > _ALIKE * variance[order[0]]:
        # Before many answers, uncertainty singles out nobody. So each in turn seeks its best partner.
        for _ in range(3):
            shared = belief.covariance_with(np.where(np.arange(n) == b, 1.0, 0.0))
            apart = np.maximum(variance + variance[b] - 2 * shared, 0)
            values = likelihood.rough_information(mean - mean[b], apart)
            values[exclude[(exclude == b).any(1)]] = values[b] = -1
            a, b = b, highest(values, rng)
    return a, b
