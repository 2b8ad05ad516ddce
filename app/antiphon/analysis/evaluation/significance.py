"""Intervals and paired tests of error rates.

A *loss* has one value per comparison: the share of its tests that a method got wrong, or NaN if untested.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from antiphon.arrays import Floats, ratio
from antiphon.judgements.table import Judgements

LEAST_PARTICIPANTS = 8
"""With fewer, the spread among participants says too little, and intervals are taken over excerpts."""
_RESAMPLES = 2000

Unit = Literal["participants", "excerpts"]


@dataclass(frozen=True)
class Estimate:
    """A mean over participants with its 95% interval, which is None when nothing can vary."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Difference(Estimate):
    p: float | None
    """Two-sided, against no difference."""

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < 0.05


@dataclass(frozen=True)
class McNemar:
    """The paper's test. It counts each repeat and fold as a new observation, so its p is too small."""

    only_first_wrong: int
    only_second_wrong: int
    p: float


def mcnemar(only_first_wrong: float, only_second_wrong: float) -> McNemar:
    """The exact test. Coin tosses enter the counts by their expectation, which is rounded here."""
    first, second = round(only_first_wrong), round(only_second_wrong)
    p = 2 * special.bdtr(min(first, second), first + second, 0.5) if first + second else 1.0
    return McNemar(first, second, min(float(p), 1.0))


def by_participant(answers: Judgements, loss: Floats) -> Floats:
    """Each participant's error, or NaN for one who was not tested."""
    tested, n = ~np.isnan(loss), len(answers.participants)
    counts = np.bincount(answers.who[tested], minlength=n)
    totals = np.bincount(answers.who[tested], loss[tested], minlength=n)
    return ratio(totals, counts)


def mean_error(answers: Judgements, loss: Floats) -> float:
    """Every participant counts the same, however much they answered."""
    return float(np.nanmean(by_participant(answers, loss)))


def unit_of(answers: Judgements, loss: Floats) -> Unit:
    enough = len(np.unique(answers.who[~np.isnan(loss)])) >= LEAST_PARTICIPANTS
    return "participants" if enough else "excerpts"


def estimate(answers: Judgements, loss: Floats) -> Estimate:
    found = _summarise(answers, loss)
    if found.low is None or found.high is None:
        return Estimate(found.value, None, None)
    return Estimate(found.value, max(found.low, 0.0), min(found.high, 1.0))


def difference(answers: Judgements, first: Floats, second: Floats) -> Difference:
    """The first error less the second, paired on the comparisons that both were tested on."""
    return _summarise(answers, first - second)


def _summarise(answers: Judgements, values: Floats) -> Difference:
    own = by_participant(answers, values)
    means = own[~np.isnan(own)]
    mean = float(means.mean())
    if unit_of(answers, values) == "participants":
        resampled = np.random.default_rng(0).choice(means, (_RESAMPLES, len(means))).mean(axis=1)
        low, high = np.quantile(resampled, [0.025, 0.975])
        error = float(means.std(ddof=1) / np.sqrt(len(means)))
        return Difference(mean, float(low), float(high), _t_test(mean, error, len(means) - 1))
    error, freedom = _error_over_excerpts(answers, values, own)
    if freedom < 2 or (error == 0 and mean != 0):
        return Difference(mean, None, None, None)
    reach = float(special.stdtrit(freedom, 0.975)) * error
    return Difference(mean, mean - reach, mean + reach, _t_test(mean, error, freedom))


def _error_over_excerpts(answers: Judgements, values: Floats, own: Floats) -> tuple[float, int]:
    """The standard error of the mean when comparisons that share an excerpt are correlated.

    This is the dyadic cluster-robust variance, never taken below what clustering on pairs alone gives.
    """
    tested = ~np.isnan(values)
    kept = answers.take(tested)
    counts = np.bincount(kept.who)[kept.who]
    weights = 1 / (counts * len(np.unique(kept.who)))
    # A participant's own mean uses up one of their tests, and a single test leaves no spread around it.
    centres = np.where(counts > 1, own[kept.who], np.nanmean(own))
    residuals = weights * (values[tested] - centres) * np.sqrt(counts / np.maximum(counts - 1, 1))
    sides = np.concatenate([kept.a, kept.b])
    by_excerpt = np.bincount(sides, np.tile(residuals, 2))
    by_pair = np.bincount(np.unique(kept.pair, return_inverse=True)[1], residuals)
    n = len(np.unique(sides))
    variance = max(by_excerpt @ by_excerpt - by_pair @ by_pair, by_pair @ by_pair) * n / max(n - 2, 1)
    return float(np.sqrt(variance)), n - 2


def _t_test(mean: float, error: float, freedom: int) -> float:
    if error == 0:
        return float(mean == 0)
    return float(2 * special.stdtr(freedom, -abs(mean) / error))
