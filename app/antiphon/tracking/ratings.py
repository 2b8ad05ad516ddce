"""Raters' curves: putting them on the 2 Hz grid, their mean, and how well they agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from antiphon.arrays import Floats, ratio
from antiphon.tracking.frames import FRAME_SECONDS, frame_times
from antiphon.tracking.metrics import song_correlation

_BRIDGED_SECONDS = 5.0


def on_grid(times: Floats, values: Floats) -> Floats:
    """Samples at any times, interpolated to every half second from 0. Long gaps stay unrated (NaN)."""
    order = np.argsort(times)
    order = order[~np.isnan(values[order])]
    times, values = times[order], values[order]
    grid = frame_times(round(times[-1] / FRAME_SECONDS) + 1)
    curve: Floats = np.interp(grid, times, values)
    edges = np.r_[-np.inf, times, np.inf]
    after = np.searchsorted(edges, grid)
    since, until = grid - edges[after - 1], edges[after] - grid
    bridged = max(_BRIDGED_SECONDS, 3 * np.median(np.diff(times))) if len(times) > 1 else 0
    curve[(np.minimum(since, until) > FRAME_SECONDS / 2) & (since + until > bridged)] = np.nan
    return curve


def stacked(curves: Sequence[Floats]) -> Floats:
    """(raters, frames), padded with NaN."""
    rows = np.full((len(curves), max(map(len, curves))), np.nan)
    for row, curve in zip(rows, curves, strict=True):
        row[: len(curve)] = curve
    return rows


def mean_curve(curves: Sequence[Floats]) -> Floats:
    rows = stacked(curves)
    return ratio(np.nansum(rows, axis=0), (~np.isnan(rows)).sum(axis=0))


@dataclass(frozen=True)
class RaterAgreement:
    """Among the raters of one excerpt. NaN where there are too few raters, or nothing moves."""

    with_others: Floats  # each rater's correlation with the mean of the others
    alpha: float  # Cronbach's α, with raters as items: how reliable the mean's shape is
    spread: float  # the standard deviation between raters, averaged over time


def agreement(curves: Sequence[Floats]) -> RaterAgreement:
    rows, raters = stacked(curves), len(curves)
    rated = ~np.isnan(rows)
    shared = rated.sum(axis=0) > 1
    if not shared.any():
        return RaterAgreement(np.full(raters, np.nan), np.nan, np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        others = (np.nansum(rows, axis=0) - rows) / (rated.sum(axis=0) - 1)
    with_others = np.array(
        [song_correlation(own[shared], rest[shared]) for own, rest in zip(rows, others, strict=True)]
    )
    complete = rows[:, rated.all(axis=0)]
    total = complete.sum(axis=0).var() if complete.size else 0
    alpha = raters / (raters - 1) * (1 - complete.var(axis=1).sum() / total) if total > 1e-18 else np.nan
    return RaterAgreement(with_others, float(alpha), float(np.nanstd(rows[:, shared], axis=0, ddof=1).mean()))
