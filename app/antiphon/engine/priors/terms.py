"""The three kinds of variation that `individual` and `panel` weigh: own, linear and smooth.

*Own* is independent for each excerpt, *linear* is a linear function of the features, and *smooth* is the
paper's kernel. Each has a variance of about 1. Without features, all variation is an excerpt's own.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from antiphon.arrays import Floats
from antiphon.engine.gaussians import SMALL_CATALOGUE, Dense, Gaussian, LowRank
from antiphon.engine.inference.linalg import roots, symmetric
from antiphon.engine.priors.kernels import SquaredExponential

KINDS = ("own", "linear", "smooth")
_SMOOTH = SquaredExponential(scale=1.0, length=1.0)
_DIRECTIONS = 48
_LANDMARKS = 80


def _tamed(features: Floats) -> Floats:
    """Features for the linear kind, with outliers drawn in so that none gets a huge variance."""
    tamed: Floats = features * np.sqrt(3 / (1 + np.einsum("ij,ij->i", features, features)))[:, None]
    return tamed


class DenseBasis:
    """Exact kernels for a small catalogue."""

    def __init__(self, features: Floats) -> None:
        self.features, self.n_items = features, len(features)

    @cached_property
    def kinds(self) -> Floats:
        """(3, N, N)."""
        own = np.eye(self.n_items)
        if not self.features.shape[1]:
            return np.array([own] * len(KINDS))
        return np.array([own, *self._shared(self.features)])

    def _shared(self, others: Floats) -> tuple[Floats, Floats]:
        return _tamed(self.features) @ _tamed(others).T, _SMOOTH(self.features, others)

    def prior(self, weights: Floats) -> Dense:
        matrix = weights @ self.kinds.reshape(len(KINDS), -1)
        return Dense(np.zeros(self.n_items), symmetric(matrix.reshape(self.n_items, -1)))

    def extend(self, belief: Gaussian, weights: Floats, new: Floats) -> LowRank:
        """Carry a belief about a function with this prior over to new excerpts, which come last."""
        mean, covariance = belief.whole()
        if new.shape[1]:
            linear, smooth = self._shared(new)
            cross = weights[1] * linear + weights[2] * smooth
            variance = weights[0] + weights[1] * (_tamed(new) ** 2).sum(1) + weights[2]
        else:
            cross, variance = np.zeros((self.n_items, len(new))), np.full(len(new), weights.sum())
        regression = cho_solve(cho_factor(self.prior(weights).covariance), cross).T
        root = roots(covariance[None])[0]
        return LowRank(
            np.concatenate([mean, regression @ mean]),
            np.vstack([root, regression @ root]),
            np.concatenate([np.zeros(self.n_items), variance - np.einsum("ij,ji->i", regression, cross)]),
        )


class LowRankBasis:
    """For a large catalogue: the features' main directions, and the smooth kernel seen from landmarks.

    What these leave unexplained counts as each excerpt's own.
    """

    def __init__(self, features: Floats, n_defining: int | None = None) -> None:
        """The first `n_defining` excerpts fix the directions and landmarks."""
        self.features, self.n_items = features, len(features)
        self._defining = features[:n_defining]

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        if not self.features.shape[1]:
            return self.features, self.features
        sample = _tamed(_spaced(self._defining, 2000))
        directions = np.linalg.svd(sample, full_matrices=False)[2][:_DIRECTIONS]
        landmarks = _spaced(self._defining, _LANDMARKS)
        values, vectors = np.linalg.eigh(_SMOOTH(landmarks, landmarks))
        whiten = (vectors / np.sqrt(np.maximum(values, 0) + 1e-6)) @ vectors.T
        return _tamed(self.features) @ directions.T, _SMOOTH(self.features, landmarks) @ whiten

    @cached_property
    def factor(self) -> Floats:
        return np.hstack(self._factors)

    @cached_property
    def columns(self) -> Floats:
        """(3, columns): 1 where a column of `factor` belongs to a kind."""
        widths = [0, *(factor.shape[1] for factor in self._factors)]
        return np.repeat(np.eye(len(KINDS)), widths, axis=1)

    @cached_property
    def own(self) -> Floats:
        """(3, N): each kind's variance that `factor` leaves out."""
        ones = np.ones(self.n_items)
        linear = (_tamed(self.features) ** 2).sum(1) if self.features.shape[1] else ones
        return np.maximum(np.array([ones, linear, ones]) - self.columns @ (self.factor**2).T, 0)

    def prior(self, weights: Floats) -> LowRank:
        return LowRank(
            np.zeros(self.n_items), self.factor * np.sqrt(weights @ self.columns), weights @ self.own
        )

    def followed_by(self, new: Floats) -> "LowRankBasis":
        return LowRankBasis(np.vstack([self.features, new]), self.n_items)


def _spaced(rows: Floats, count: int) -> Floats:
    own: Floats = rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(int)]
    return own


Basis = DenseBasis | LowRankBasis


def basis_of(features: Floats) -> Basis:
    return DenseBasis(features) if len(features) <= SMALL_CATALOGUE else LowRankBasis(features)
