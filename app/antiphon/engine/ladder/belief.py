"""What a running study knows of its systems: a full fit now and then, and a cheap update in between."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, ndtr, softmax

from antiphon.arrays import Floats, Integers
from antiphon.engine.certainty import expected_order
from antiphon.engine.crossed.fitting import CrossedFit
from antiphon.engine.crossed.systems import (
    BY_PERSON,
    BY_SOURCE,
    OF_OTHERS,
    OF_SYSTEMS,
    SYSTEM,
    Occasions,
    fit_compared,
)
from antiphon.engine.gaussians import Dense
from antiphon.engine.inference.approximations import propagate
from antiphon.engine.inference.linalg import symmetric
from antiphon.engine.inference.systems import ExcerptSystem
from antiphon.engine.ladder.cells import Cells
from antiphon.engine.likelihood import NOISE, PRIOR_LIKELIHOODS, Likelihood
from antiphon.engine.observations import AnswerScale, Observations
from antiphon.engine.selection.pairs import all_pairs

LEAST_PEOPLE = 6
"""For a full fit, and so for a target. Fewer say too little of how people differ, and stop on luck."""
_OF_DIFFERENCES = 4.0
"""The variance beforehand, in σ², of two systems' difference if there is any."""
_SD_OF_SPREAD, _NODES = 3.0, np.linspace(-3, 3, 37)
"""The doubt about that variance's logarithm, and the z-scores at which it is weighed."""
_TOLERANCE = 0.02


@dataclass(frozen=True, eq=False)
class Ladder:
    """Takes excerpts' numbers, and holds the systems' scores."""

    cells: Cells
    scale: AnswerScale
    mean: Floats
    covariance: Floats
    """Of the scores on the study's own sources, which is what more answers can remove."""
    gaps: Floats
    by_source: float
    by_person: float
    heard: Integers
    """The answers about each [system, source]."""
    of_systems: float = OF_SYSTEMS
    """The variance of their prior."""

    @classmethod
    def unfitted(cls, cells: Cells, scale: AnswerScale) -> Self:
        """Many systems start out as alike. Or else first winners would meet only each other, as in a cup."""
        n, gaps = len(cells.index), np.diff([0, *PRIOR_LIKELIHOODS[scale].cuts])
        prior, heard = OF_SYSTEMS / cells.crowding**2, 0 * cells.index
        return cls(cells, scale, np.zeros(n), prior * np.eye(n), gaps, OF_OTHERS, OF_OTHERS, heard, prior)

    def fitted(self, people: Sequence[Observations]) -> tuple[Self, CrossedFit]:
        """To these answers alone, by the model that reports the ranking."""
        cells, answers = self.cells, Observations.joined(people)
        who = np.repeat(np.arange(len(people)), [len(theirs.a) for theirs in people])
        occasions = Occasions(cells.source_of[answers.a], who)
        fit = fit_compared(len(self.mean), cells.of_systems(answers), self.scale, occasions)
        made = replace(
            self,
            mean=fit.mean,
            gaps=fit.gaps,
            of_systems=fit.variances[SYSTEM],
            by_source=fit.variances.get(BY_SOURCE, 0.0),
            by_person=fit.variances.get(BY_PERSON, 0.0),
            heard=cells.tally(answers.pairs),
        )
        values, vectors = np.linalg.eigh(fit.covariance - np.diag(made.floor))
        return replace(made, covariance=(vectors * np.maximum(values, 1e-6)) @ vectors.T), fit

    def after(self, answers: Observations) -> Self:
        """With further answers, each taken as from a new listener on a new source."""
        if not len(answers.a):
            return self
        winners, losers = self.cells.of_systems(answers).oriented()
        system = ExcerptSystem(winners[None], losers[None], self.mean[None], self.covariance[None])
        propagate(system, self.likelihood.bounds(np.abs(answers.grades)[None]), tolerance=_TOLERANCE)
        update, prior = system.update().row(0), self.covariance
        return replace(
            self,
            mean=self.mean + prior @ update.pull,
            covariance=symmetric(prior - prior @ update.shrink @ prior),
            heard=self.heard + self.cells.tally(answers.pairs),
        )

    @cached_property
    def likelihood(self) -> Likelihood:
        return _likelihood(
            tuple(np.cumsum(self.gaps).tolist()), NOISE + 2 * (self.by_source + self.by_person)
        )

    @cached_property
    def floor(self) -> Floats:
        """The variance that a score keeps for new sources, however many people answer."""
        own = self.by_source / np.maximum(self.cells.present.sum(1), 1)
        return np.asarray(own * self.of_systems / (own + self.of_systems))

    def differences(self, a: Integers, b: Integers) -> tuple[Floats, Floats]:
        """The mean and variance of the lead of a's system over b's."""
        return Dense(self.mean, self.covariance).differences(self.cells.system_of[a], self.cells.system_of[b])

    def certainty(self, more: float = 0.0) -> float:
        """Now, or after `more` answers."""
        i, j = all_pairs(len(self.mean))
        lead, removable = Dense(self.mean, self.covariance).differences(i, j)
        return Leads(lead, removable, self.floor[i] + self.floor[j], self.heard.sum() // 2).certainty(more)


class Leads(NamedTuple):
    """Of one system over the other in every pair, in σ."""

    mean: Floats
    removable: Floats
    floor: Floats
    """The parts of their variance that more answers remove, and that stay for new sources."""
    answers: int

    def certainty(self, more: float = 0.0) -> float:
        """The expected share of pairs of systems in the right order, for new listeners and new sources.

        `more` answers make it a forecast. Beforehand about one pair is taken to be truly equal, and so in no
        order. That Bayes factor seldom grows by chance, however often it is looked at.
        """
        mean, variance = self.mean, self.removable + self.floor
        left = 1 / (1 + more / max(self.answers, 0.5))
        wide = variance + _OF_DIFFERENCES
        equal = expit((np.log(wide / variance) + mean**2 * (1 / wide - 1 / variance)) / 2 - np.log(len(mean)))
        doubt = np.mean(equal * (ndtr(np.abs(mean) / np.sqrt(variance)) - 0.5))
        return expected_order(mean, variance, variance - (1 - left) * self.removable) - float(left * doubt)

    def shrunk(self) -> "Leads":
        """From a fit with a flat prior, to the posterior under the variance that the true leads seem to have.

        Among systems that are much alike, the leads are mostly noise. All pairs of n count as n − 1 leads.
        """
        spreads, variance = _OF_DIFFERENCES * np.exp(_SD_OF_SPREAD * _NODES), self.removable + self.floor
        total, independent = spreads[:, None] + variance, (np.sqrt(1 + 8 * len(variance)) - 1) / 2
        misfit = independent * (np.log(total) + self.mean**2 / total).mean(1)
        spread = np.exp(softmax((misfit + _NODES**2) / -2) @ np.log(spreads))
        now, floor = (each * spread / (each + spread) for each in (variance, self.floor))
        return Leads(self.mean * now / variance, now - floor, floor, self.answers)


_likelihood = lru_cache(maxsize=64)(Likelihood)
"""Updates of one fit share its tables."""
