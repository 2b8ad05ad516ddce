"""What a panel knows about its listeners as a whole, and so expects of the next one.

A participant who *follows* the panel has scores g + d: the consensus plus a personal deviation, part of
which is a stronger or weaker taste for g itself. An *outsider* has scores of their own, and may like or
dislike g.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from antiphon.arrays import Floats
from antiphon.engine.gaussians import Dense, Gaussian, LowRank
from antiphon.engine.priors.terms import KINDS, Basis, DenseBasis, LowRankBasis

CONSENSUS, DEVIATION, LOADING = slice(0, 3), slice(3, 6), 6
"""Positions among the variances: each kind's in g, each kind's in d, and that of the taste for g."""
# An outsider need not lean on the features as the panel does.
_OUTSIDER_KINDS, _OUTSIDER_LOADING = np.array([0.45, 0.2, 0.35]), 0.2
# However well a panel agrees, nobody is presumed to follow it: a few answers must be able to set them free.
_MOST_PRESUMED = 0.5


class Estimates(NamedTuple):
    variances: Floats
    followers: float
    """The share of participants who follow the consensus."""
    stretch: float
    """The relative uncertainty of the scores' overall scale, which answers to hard pairs say little about."""


START = Estimates(np.array([1.8, 1.3, 1.3, 1.2, 0.7, 0.7, 0.1]), followers=0.85, stretch=0.3)


@dataclass(frozen=True, eq=False)
class Population(ABC):
    basis: Basis
    estimates: Estimates

    @property
    @abstractmethod
    def consensus(self) -> Dense | LowRank: ...

    @property
    @abstractmethod
    def priors(self) -> list[Gaussian]:
        """A follower's and an outsider's."""

    @abstractmethod
    def extended_priors(self, new: Floats) -> list[Gaussian]:
        """`priors`, with new excerpts after the catalogue."""

    @abstractmethod
    def extended_consensus(self, new: Floats) -> list[Gaussian]: ...

    @property
    def variances(self) -> Floats:
        return self.estimates.variances

    @property
    def shares(self) -> Floats:
        """Of `priors`, among the panel."""
        return np.array([self.estimates.followers, 1 - self.estimates.followers])

    @property
    def presumed_shares(self) -> Floats:
        """Of `priors`, in a participant's own model."""
        following = min(self.estimates.followers, _MOST_PRESUMED)
        return np.array([following, 1 - following])

    @property
    def outsider_variances(self) -> Floats:
        """Each kind's. Together they equal a follower's."""
        variances: Floats = _OUTSIDER_KINDS * self.variances[:LOADING].sum()
        return variances

    @cached_property
    def hyperparameters(self) -> dict[str, float]:
        names = [f"{part}_{kind}" for part in ("consensus", "deviation") for kind in KINDS] + ["loading"]
        deviations = dict(zip(names, np.sqrt(self.variances).tolist(), strict=True))
        return deviations | {
            "followers": self.estimates.followers,
            "stretch": self.estimates.stretch,
            "noise": 1.0,
        }

    def _low_rank_priors(self, follower: LowRank, outsider: LowRank) -> list[Gaussian]:
        """Add to each their taste for the consensus."""
        zeros = np.zeros(follower.n_items)
        return [
            prior + LowRank(zeros, np.sqrt(loading) * follower.mean[:, None], zeros)
            for prior, loading in ((follower, self.variances[LOADING]), (outsider, _OUTSIDER_LOADING))
        ]


@dataclass(frozen=True, eq=False)
class DensePopulation(Population):
    basis: DenseBasis
    belief: Dense
    """About the consensus."""
    deviation: Floats
    """The deviation's covariance, without the taste for g."""

    @property
    def consensus(self) -> Dense:
        return self.belief

    @cached_property
    def priors(self) -> list[Gaussian]:
        mean, covariance = self.belief.whole()
        taste, outsider = np.outer(mean, mean), self.basis.prior(self.outsider_variances)
        return [
            Dense(mean, covariance + self.deviation + self.variances[LOADING] * taste),
            Dense(outsider.mean, outsider.covariance + _OUTSIDER_LOADING * taste),
        ]

    def extended_priors(self, new: Floats) -> list[Gaussian]:
        basis, deviation = self.basis, Dense(np.zeros(self.basis.n_items), self.deviation)
        follower = basis.extend(self.belief, self.variances[CONSENSUS], new)
        follower += basis.extend(deviation, self.variances[DEVIATION], new)
        return self._low_rank_priors(
            follower, basis.extend(basis.prior(self.outsider_variances), self.outsider_variances, new)
        )

    def extended_consensus(self, new: Floats) -> list[Gaussian]:
        return [self.basis.extend(self.belief, self.variances[CONSENSUS], new)]


@dataclass(frozen=True, eq=False)
class LowRankPopulation(Population):
    """The answers are summed up as one Gaussian observation of each excerpt."""

    basis: LowRankBasis
    precision: Floats
    shift: Floats
    people: float
    """The effective number of participants behind the observations."""

    @cached_property
    def weights(self) -> tuple[Floats, Floats]:
        """The posterior mean, and a root of the covariance, of the whitened weights of the basis."""
        prior = self.basis.prior(self.variances[CONSENSUS])
        keep = 1 / (1 + prior.own * self.precision)
        scaled = prior.factor * np.sqrt(self.precision * keep)[:, None]
        identity = np.eye(scaled.shape[1])
        root = solve_triangular(np.linalg.cholesky(identity + scaled.T @ scaled), identity, lower=True).T
        return root @ ((self.shift * keep) @ prior.factor @ root), root

    @cached_property
    def average(self) -> LowRank:
        """The consensus, but with the participants' average taste in features counted as part of it."""
        prior, (weights, root) = self.basis.prior(self.variances[CONSENSUS]), self.weights
        keep = 1 / (1 + prior.own * self.precision)
        mean = keep * (prior.factor @ weights + prior.own * self.shift)
        return LowRank(mean, keep[:, None] * (prior.factor @ root), keep * prior.own)

    @cached_property
    def consensus(self) -> LowRank:
        return self.average + self._tastes(0)

    def _tastes(self, extra: float) -> LowRank:
        """The uncertainty that the average taste in features brings, plus `extra` people's deviation."""
        deviation, share = self.deviation, 1 / self.people if self.people > 0.5 else 0
        return LowRank(deviation.mean, deviation.factor * np.sqrt(share + extra), deviation.own * extra)

    @cached_property
    def deviation(self) -> LowRank:
        return self.basis.prior(self.variances[DEVIATION])

    @cached_property
    def priors(self) -> list[Gaussian]:
        return self._low_rank_priors(
            self.average + self._tastes(1), self.basis.prior(self.outsider_variances)
        )

    def _followed_by(self, new: Floats) -> "LowRankPopulation":
        precision, shift = (np.pad(values, (0, len(new))) for values in (self.precision, self.shift))
        return replace(self, basis=self.basis.followed_by(new), precision=precision, shift=shift)

    def extended_priors(self, new: Floats) -> list[Gaussian]:
        return self._followed_by(new).priors

    def extended_consensus(self, new: Floats) -> list[Gaussian]:
        return [self._followed_by(new).consensus]


def starting_population(basis: Basis) -> DensePopulation | LowRankPopulation:
    """Before anyone has answered."""
    if isinstance(basis, DenseBasis):
        consensus, deviation = (basis.prior(START.variances[part]) for part in (CONSENSUS, DEVIATION))
        return DensePopulation(basis, START, consensus, deviation.covariance)
    return LowRankPopulation(basis, START, np.zeros(basis.n_items), np.zeros(basis.n_items), 0.0)
