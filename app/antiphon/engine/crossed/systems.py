"""Systems as crossed terms: score = system + system × source + system × person (docs/methods.md)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from antiphon.arrays import Floats, Integers
from antiphon.engine.crossed.fitting import CrossedFit, fit_crossed
from antiphon.engine.crossed.tails import tail_factors
from antiphon.engine.crossed.terms import CrossedTerm, design_of
from antiphon.engine.likelihood import NOISE, PRIOR_LIKELIHOODS
from antiphon.engine.observations import AnswerScale, Observations
from antiphon.engine.scales import GradedScale, RatedScale

SYSTEM, BY_SOURCE, BY_PERSON = "system", "system × source", "system × participant"
SOURCE, PERSON, PAGE = "source", "participant", "participant × source"

# Prior variances, in σ². The first two are wide, and stand where none is learnt. The others are medians.
OF_SYSTEMS, _OF_RATED_SYSTEMS, _OF_POOLED_SYSTEMS, OF_OTHERS = 9.0, 1e4, 2.0, 0.3
LEAST_POOLED = 4
"""Fewer systems say too little of their spread, and leave hardly a choice of pairs."""


class Occasions(NamedTuple):
    """Of each answer. The numbers may have gaps."""

    source: Integers
    who: Integers

    @property
    def varied(self) -> list[Integers]:
        return [groups for groups in self if np.ptp(groups)]


def system_terms(n_systems: int, sides: Integers, occasions: Occasions) -> list[CrossedTerm]:
    """`sides` has each answer's winner and loser, (2, answers), or the system that it rates, (1, answers).

    The first term has a weight for every system, heard or not. One source, or one person, cannot be told
    from the systems themselves and gets no term: the scores then hold for that one alone.
    """
    rated, signs = len(sides) == 1, (1.0, -1.0)[: len(sides)]
    own = design_of(sides, signs)
    own = csr_array((own.data, own.indices, own.indptr), (own.shape[0], n_systems))
    terms = [CrossedTerm(SYSTEM, own, _OF_RATED_SYSTEMS if rated else OF_SYSTEMS, False, reported=True)]
    for groups, level, crossed in zip(occasions, (SOURCE, PERSON), (BY_SOURCE, BY_PERSON), strict=True):
        if np.ptp(groups):
            if n_systems > 1:
                terms.append(CrossedTerm(crossed, design_of(sides, signs, groups), OF_OTHERS))
            if rated:
                terms.append(
                    CrossedTerm(level, design_of(0 * groups, within=groups), OF_OTHERS, beside=crossed)
                )
    if rated and len(occasions.varied) == 2:
        page = design_of(occasions.source, within=occasions.who)
        if 2 * page.shape[1] <= page.shape[0]:  # or else it is hardly more than noise
            terms.append(CrossedTerm(PAGE, page, OF_OTHERS))
    return terms


def fit_compared(n_systems: int, pairs: Observations, scale: AnswerScale, occasions: Occasions) -> CrossedFit:
    """`pairs` are of systems. Only differences of the fit's weights mean anything.

    The systems' spread is learnt. Where early winners go on to meet only each other, a wide prior would take
    their luck for a difference.
    """
    sides, likelihood = np.array(pairs.oriented()), PRIOR_LIKELIHOODS[scale]
    own, *others = system_terms(n_systems, sides, occasions)
    if n_systems >= LEAST_POOLED:
        factors = tail_factors(n_systems, pairs, replace(likelihood, noise=NOISE + 4 * OF_OTHERS), OF_SYSTEMS)
        own = replace(own, variance=_OF_POOLED_SYSTEMS, learnt=True, factors=factors)
    fit = fit_crossed([own, *others], GradedScale(likelihood, np.abs(pairs.grades)), occasions.varied)
    # The normal approximation would call four wins in four a difference.
    return replace(fit, most_freedom=np.bincount(sides.ravel(), minlength=n_systems))


def fit_rated(n_systems: int, systems: Integers, ratings: Floats, occasions: Occasions) -> CrossedFit:
    """The fit's weights are the systems' mean ratings."""
    terms = system_terms(n_systems, systems[None], occasions)
    fit = fit_crossed(terms, RatedScale(ratings - ratings.mean()), occasions.varied)
    return replace(fit, mean=fit.mean + ratings.mean())
