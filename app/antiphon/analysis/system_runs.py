"""Running a study of systems on simulated listeners, to see how well it would rank them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from scipy.special import stdtrit

from antiphon.analysis.dataset import Dataset
from antiphon.analysis.many_tests import holm
from antiphon.analysis.ranking.abx import group_test
from antiphon.analysis.ranking.answers import SystemAnswers
from antiphon.analysis.ranking.scores import ALPHA, ranking_of
from antiphon.analysis.rehearsal import Rehearsal
from antiphon.analysis.simulation import Listener, listeners_of_systems, standardised
from antiphon.analysis.simulation_runs import POWER, PlanSettings, ordered_right
from antiphon.arrays import Floats, Integers
from antiphon.engine.crossed.fitting import CrossedFit
from antiphon.engine.crossed.systems import BY_PERSON, BY_SOURCE, Occasions, fit_rated
from antiphon.engine.ladder.cells import Cells
from antiphon.engine.likelihood import NOISE
from antiphon.engine.policy import Policy
from antiphon.engine.selection.pairs import all_pairs
from antiphon.judgements.origins import LOW_ANCHOR, MID_ANCHOR
from antiphon.planned_tests import COMPARE

# In points of a five-point scale, as is usual in MOS tests: a listener's noise, and the sd of their bias.
_NOISE_IN_POINTS, _BIAS_IN_POINTS = 0.7, 0.35
_STRONGEST_SIGNAL = 6


def cells_of(dataset: Dataset) -> Cells:
    """Without MUSHRA's anchors, whose place nobody doubts, or trapping clips, which meet no system."""
    origins = [each for each in dataset.origins.values() if each.system not in (LOW_ANCHOR, MID_ANCHOR)]
    versions = Counter(each.source for each in origins)
    meeting = {each.system for each in origins if versions[each.source] > 1}
    origins = [each for each in origins if each.system in meeting] or origins
    system, source = (np.unique(names, return_inverse=True)[1] for names in zip(*origins, strict=True))
    index = np.full((system.max() + 1, source.max() + 1), -1)
    index[system, source] = np.arange(len(origins))
    return Cells(index)


def most_trials(cells: Cells, test: str) -> int:
    """Where one participant's block ends at the latest."""
    return int({COMPARE: cells.pairs.sum(), "rating": cells.present.sum(), "mushra": len(cells.pairs)}[test])


def run_systems(cells: Cells, study: PlanSettings) -> list[tuple[float, ...]]:
    """For each size of panel: the size, and the shares of pairs of systems rightly ordered and told apart.

    Ratings add the smallest difference that a typical pair's own test detects, in their units.
    """
    rng, n = np.random.default_rng(study.seed), len(cells.index)
    truth = standardised(rng.normal(size=n))
    shared, own = study.signal * np.sqrt([study.agreement, 1 - study.agreement])
    listeners = listeners_of_systems(cells, shared * truth, study.source_spread, own, rng)
    fits = (_compared if study.test == COMPARE else _rated)(cells, study, listeners, rng)
    i, j = all_pairs(n)
    rows: list[tuple[float, ...]] = []
    for people, fit in zip(study.participants, fits, strict=True):
        found = fit.contrasts(np.eye(n)[i] - np.eye(n)[j], cautious=True)
        apart = (holm(found.p) < ALPHA) & (found.mean * (truth[i] - truth[j]) > 0)
        rows.append((people, ordered_right(fit.mean, truth), float(apart.mean())))
    if study.test == COMPARE:
        return rows
    # The ends of the simulated scale would hide noise, and a pilot's scale is another.
    exact = _rated(cells, study, listeners, rng, on_scale=False)
    return [
        (*row, _detectable(fit) * rating_noise(study) / _NOISE_IN_POINTS)
        for row, fit in zip(rows, exact, strict=True)
    ]


def _detectable(fit: CrossedFit) -> float:
    """δ = (t(1 − α/2) + t(power)) · se, averaged over neighbouring systems."""
    found = fit.contrasts(np.diff(np.eye(len(fit.mean)), axis=0), cautious=True)
    return float(np.mean((stdtrit(found.freedom, 1 - ALPHA / 2) + stdtrit(found.freedom, POWER)) * found.sd))


def rating_noise(study: PlanSettings) -> float:
    """A pilot's, or else the usual one. MUSHRA's 100 points span the four steps of a five-point scale."""
    return study.rating_noise or _NOISE_IN_POINTS * (25 if study.test == "mushra" else 1)


def rating_range(study: PlanSettings) -> float:
    return study.rating_range or (100 if study.test == "mushra" else 4)


def run_abx(n_sources: int, study: PlanSettings) -> list[tuple[int, float, float]]:
    """For each size of panel: the size, whether a pair was told apart, and an identical one shown alike."""
    rng, [count] = np.random.default_rng(study.seed), study.comparisons
    who, turn = np.indices((max(study.participants), count)).reshape(2, -1)
    source = (who * count + turn) % n_sources
    # Listeners and sources vary as widely as keeps every chance between a half and one.
    varying = sum(rng.uniform(-0.5, 0.5, each.max() + 1)[each] for each in (who, source))
    chance = study.correct + min(study.correct - 0.5, 1 - study.correct) * varying
    right = 1.0 * (rng.random((2, len(who))) < [chance, np.full(len(who), 0.5)])
    rows = []
    for people in study.participants:
        kept = who < people
        heard, unheard = (group_test(each[kept], Occasions(source[kept], who[kept])) for each in right)
        rows.append((people, float(heard["p"] < ALPHA), float(unheard["high_95"] < study.correct)))
    return rows


def _compared(
    cells: Cells, study: PlanSettings, listeners: Iterator[Listener], rng: np.random.Generator
) -> Iterator[CrossedFit]:
    run, policy = Rehearsal(cells, study.answers, rng), Policy(study.selection, study.random_share)
    for arrival in range(max(study.participants)):
        randoms = (policy.is_random(turn, arrival, study.seed) for turn in range(*study.comparisons))
        grade = partial(next(listeners).grade, rng=rng, scale=study.answers)
        run.take_part(grade, ("random" if each else "ranking" for each in randoms))
        if arrival + 1 in study.participants:
            yield run.refit()


def _rated(
    cells: Cells,
    study: PlanSettings,
    listeners: Iterator[Listener],
    rng: np.random.Generator,
    *,
    on_scale: bool = True,
) -> Iterator[CrossedFit]:
    [count] = study.comparisons
    turns = rate_in_turn(cells, study.test, count, listeners, rng, on_scale=on_scale)
    for people, (excerpts, who, ratings) in enumerate(islice(turns, max(study.participants)), 1):
        if people in study.participants:
            occasions = Occasions(cells.source_of[excerpts], who)
            yield fit_rated(len(cells.index), cells.system_of[excerpts], ratings, occasions)


def rate_in_turn(
    cells: Cells,
    test: str,
    count: int,
    listeners: Iterator[Listener],
    rng: np.random.Generator,
    *,
    on_scale: bool = True,
) -> Iterator[tuple[Integers, Integers, Floats]]:
    """After each listener, the excerpt, listener and value of every rating so far.

    Everybody gets the excerpts, or in MUSHRA the sources, that have been rated least. Unless `on_scale`,
    ratings are neither bounded nor rounded.
    """
    trial_of = cells.source_of if test == "mushra" else np.arange(len(cells.source_of))
    dealt = np.zeros(trial_of.max() + 1)
    heard: list[Integers] = []
    ratings = []
    while True:
        trials = np.argsort(dealt + rng.random(len(dealt)))[:count]
        dealt[trials] += 1
        heard.append(np.flatnonzero(np.isin(trial_of, trials)))
        scores = next(listeners).scores[heard[-1]] + rng.normal(size=len(heard[-1]))
        points = 3 + _NOISE_IN_POINTS * scores + rng.normal(0, _BIAS_IN_POINTS)
        if on_scale:
            points = np.clip(points if test == "mushra" else points.round(), 1, 5)
        ratings.append(points)
        who = np.repeat(np.arange(len(heard)), list(map(len, heard)))
        yield np.concatenate(heard), who, np.concatenate(ratings)


def like_pilot(settings: PlanSettings, pilot: SystemAnswers) -> PlanSettings:
    """With simulated listeners who resemble these."""
    ranking = ranking_of(pilot)
    fit = ranking.fits[0][1]
    if len(fit.mean) < 2 or not fit.variances:
        return settings
    noise = NOISE / fit.gaps[0] ** 2 if pilot.form == "ratings" else 1
    doubt = fit.covariance.diagonal().mean() - fit.covariance.mean()
    # Pooling has taken the noise out already. Where no answer errs, the prior alone sizes the scores.
    spread = max(fit.mean.var() - doubt * (not ranking.is_pooled), doubt) / noise
    shared = min(spread, _STRONGEST_SIGNAL**2) if pilot.form == "comparisons" else spread
    by_source, own = (fit.variances.get(name, 0) / noise for name in (BY_SOURCE, BY_PERSON))
    return replace(
        settings,
        rating_noise=noise**0.5 if pilot.form == "ratings" else None,
        rating_range=_range_of(pilot) if pilot.form == "ratings" else None,
        agreement=round(shared / (shared + own), 2),
        signal=max(round((shared + own) ** 0.5, 2), 0.01),
        source_spread=round(by_source**0.5, 2) if BY_SOURCE in fit.variances else settings.source_spread,
    )


def _range_of(pilot: SystemAnswers) -> float:
    return float(np.ptp(pilot.ends if np.isfinite(pilot.ends).all() else pilot.table.score))
