"""How well curves are predicted. Songs are the unit: every standard error is over songs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from antiphon.arrays import Floats

BAND_DEVIATIONS = 1.6449  # a band holds 90% of a normal distribution


@dataclass(frozen=True)
class MeanOverSongs:
    """A mean over songs, their standard deviation (the paper's "range") and the mean's standard error."""

    mean: float
    sd: float
    se: float


def estimate(values: Floats) -> MeanOverSongs | None:
    """Summarise the values that are not NaN; None if there are under two."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return None
    sd = float(known.std(ddof=1))
    return MeanOverSongs(float(known.mean()), sd, sd / len(known) ** 0.5)


def song_rmse(curve: Floats, predicted: Floats) -> float:
    return float(np.sqrt(np.nanmean((curve - predicted) ** 2)))


def song_correlation(curve: Floats, predicted: Floats) -> float:
    """Pearson's ρ over the frames that both have.

    NaN if the ratings never move. A flat prediction of ratings that do move scores 0, so that a method
    cannot shed its hard songs.
    """
    both = ~np.isnan(curve + predicted)
    curve, predicted = curve[both], predicted[both]
    if len(curve) < 2 or _is_flat(curve):
        return np.nan
    return 0.0 if _is_flat(predicted) else float(np.corrcoef(curve, predicted)[0, 1])


def _is_flat(values: Floats) -> bool:
    return bool(np.ptp(values) <= 1e-12 * np.abs(values).max())


def concordance(curves: Sequence[Floats], predictions: Sequence[Floats]) -> tuple[float, float]:
    """Lin's concordance over all rated frames together, and its jackknife standard error."""
    pairs = [(c[~np.isnan(c)], p[~np.isnan(c)]) for c, p in zip(curves, predictions, strict=True)]
    sums = np.array([[len(c), c.sum(), p.sum(), c @ c + p @ p, c @ p] for c, p in pairs])
    # The first row has every song; each later row leaves one out.
    count, truth, guess, squares, products = (sums.sum(axis=0) - np.vstack([np.zeros(5), sums])).T
    cross = truth * guess / np.maximum(count, 1)
    scatter = squares - 2 * cross
    values = np.divide(2 * (products - cross), scatter, out=np.zeros_like(cross), where=scatter > 0)
    return float(values[0]), float(np.sqrt((len(pairs) - 1) * values[1:].var()))
