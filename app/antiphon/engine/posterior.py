"""What a model believes about the excerpts' scores."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from antiphon.arrays import Floats, Integers
from antiphon.engine.checks import as_excerpts, as_features, as_pairs, one_of
from antiphon.engine.gaussians import SMALL_CATALOGUE, Conditioned, Gaussian, Mixture, compact
from antiphon.engine.inference.spaces import Space
from antiphon.engine.inference.systems import Update
from antiphon.engine.likelihood import information
from antiphon.engine.selection import search
from antiphon.engine.selection.pairs import all_pairs, random_pair, without
from antiphon.errors import InputError

# In a larger catalogue, the uncertainty of the scores' average is that of so many evenly spaced excerpts'.
_MOST_TO_AVERAGE = 2048


class Prediction(NamedTuple):
    mean: Floats
    variance: Floats

    @property
    def sd(self) -> Floats:
        return np.sqrt(self.variance)


@dataclass(frozen=True)
class Learnt:
    """What answers did to each of several priors, and the weight that each is left with."""

    weights: Floats
    log_evidence: float = 0.0
    space: Space | None = None
    updates: Update | None = None
    stretch: float = 0.0
    """The relative uncertainty of the priors' overall scale."""

    def apply(self, priors: Sequence[Gaussian]) -> Gaussian:
        kept = np.flatnonzero(self.weights).tolist()
        parts = [priors[k] for k in kept]
        if self.space is not None and self.updates is not None:
            parts = [Conditioned(priors[k], self.space, self.updates.row(k)) for k in kept]
        return (
            Mixture(parts, self.weights[kept], self.stretch) if self.stretch or len(parts) > 1 else parts[0]
        )


class Posterior:
    """A Gaussian belief about every excerpt's score. Models make these."""

    def __init__(
        self,
        priors: Sequence[Gaussian],
        learnt: Learnt,
        *,
        extend: Callable[[Floats], Sequence[Gaussian]],
        hyperparameters: Mapping[str, float],
    ) -> None:
        """`extend(features)` gives the same priors over the catalogue followed by new excerpts."""
        self.belief = compact(learnt.apply(priors))
        self.n_items = self.belief.n_items
        self._scale: Callable[[ArrayLike], Floats] = as_features
        self.log_evidence = learnt.log_evidence
        self.hyperparameters = dict(hyperparameters)
        self._learnt, self._extend = learnt, extend
        self._noise = 2 * hyperparameters["noise"] ** 2

    def taking(self, scale: Callable[[ArrayLike], Floats]) -> "Posterior":
        """The same posterior, whose `predict` first passes features through `scale`."""
        posterior = copy(self)
        posterior._scale = scale
        return posterior

    @cached_property
    def _marginals(self) -> tuple[Floats, Floats]:
        return self.belief.scan()

    @property
    def mean(self) -> Floats:
        return self._marginals[0].copy()

    @property
    def variance(self) -> Floats:
        return np.maximum(self._marginals[1], 0)

    @cached_property
    def covariance(self) -> Floats:
        """The (N, N) matrix, built on demand."""
        covariance = self.belief.whole()[1]
        return (covariance + covariance.T) / 2

    @property
    def scores(self) -> Floats:
        """The mean, centred: answers tell only how excerpts differ."""
        return self.mean - self.mean.mean()  # type: ignore[no-any-return]

    @cached_property
    def score_sd(self) -> Floats:
        """The standard deviation of each centred score."""
        return np.sqrt(self._centred_variance(self.belief, self.variance))

    def _centred_variance(self, belief: Gaussian, variance: Floats) -> Floats:
        weights = np.zeros(belief.n_items)
        weights[: self.n_items : -(-self.n_items // _MOST_TO_AVERAGE)] = 1
        weights /= weights.sum()
        shared = belief.covariance_with(weights)
        return np.maximum(variance - 2 * shared + weights @ shared, 0)

    def predict(self, new_features: ArrayLike, centred: bool = False) -> Prediction:
        """For excerpts outside the catalogue, on the scale of `mean`, or of `scores` if `centred`."""
        belief = self._learnt.apply(self._extend(self._scale(new_features)))
        mean, variance = belief.scan()
        if centred:
            mean, variance = mean - self.mean.mean(), self._centred_variance(belief, variance)
        return Prediction(mean[self.n_items :], np.maximum(variance[self.n_items :], 0))

    def _sides(self, a: ArrayLike, b: ArrayLike) -> tuple[Integers, Integers, tuple[int, ...]]:
        first, second = as_excerpts(a, self.n_items, "a"), as_excerpts(b, self.n_items, "b")
        if first.shape != second.shape:
            try:
                first, second = np.broadcast_arrays(first, second)
            except ValueError:
                raise InputError(f"a and b differ in shape: {first.shape} and {second.shape}.") from None
        return first.ravel(), second.ravel(), first.shape

    def _differences(self, a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
        first, second, shape = self._sides(a, b)
        mean, variance = self.belief.differences(first, second)
        return mean.reshape(shape), variance.reshape(shape)

    def probability(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """That a is chosen over b."""
        mean, variance = self._differences(a, b)
        return ndtr(mean / np.sqrt(variance + self._noise))  # type: ignore[no-any-return]

    def exceeds(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The probability that a's score is above b's."""
        mean, variance = self._differences(a, b)
        return ndtr(mean / np.sqrt(variance + 1e-12))  # type: ignore[no-any-return]

    def voi(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The log-determinant of each pair's 2 × 2 covariance."""
        first, second, shape = self._sides(a, b)
        return search.log_volume(self.belief.pairs(first, second)[1]).reshape(shape)

    def evoi(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The mutual information between each pair's answer and the scores, in bits."""
        mean, variance = self._differences(a, b)
        return information(mean / self._noise**0.5, variance / self._noise)

    def outlook(self, a: int, b: int) -> tuple[float, float]:
        """One pair's `evoi` and `probability`."""
        mean, variance = self.belief.differences(np.array([a]), np.array([b]))
        mean, variance = mean / self._noise**0.5, variance / self._noise
        return information(mean, variance).item(), ndtr(mean / np.sqrt(1 + variance)).item()

    def next_pair(
        self,
        selection: str = "evoi",
        candidates: ArrayLike | None = None,
        exclude: ArrayLike | None = None,
        rng: np.random.Generator | None = None,
    ) -> tuple[int, int]:
        """The best of `candidates` (all pairs by default) that is not in `exclude`, either way round.

        Both are (M, 2) arrays. `rng` settles ties, and which excerpt comes first.
        """
        one_of(selection, search.SELECTIONS, "selection")
        rng = np.random.default_rng(rng)
        n = self.n_items
        excluded = as_pairs(exclude, n, "exclude")
        if candidates is not None:
            a, b = as_pairs(candidates, n, "candidates").T
            pair = self._best(selection, a, b, excluded, rng)
        elif n <= SMALL_CATALOGUE:
            pair = self._best(selection, *all_pairs(n), excluded, rng)
        elif selection == "random":
            pair = random_pair(n, excluded, rng)
        else:
            pair = search.search_catalogue(self.belief, selection, excluded, self._noise, rng)
        return pair if rng.random() < 0.5 else (pair[1], pair[0])

    def _best(
        self, selection: str, a: Integers, b: Integers, excluded: Integers, rng: np.random.Generator
    ) -> tuple[int, int]:
        a, b = without(a, b, excluded, self.n_items)
        if selection == "random":
            chosen = int(rng.integers(len(a)))
        else:
            chosen = search.best_pair(self.belief, selection, a, b, self._noise, rng)
        return int(a[chosen]), int(b[chosen])
