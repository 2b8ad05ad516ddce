"""A study's participants as a group, and the model of each."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from antiphon import limits
from antiphon.arrays import Floats, Integers
from antiphon.engine import mixture
from antiphon.engine.checks import Answers, as_answers, as_features, one_of
from antiphon.engine.observations import AnswerScale, Observations
from antiphon.engine.panel import storing
from antiphon.engine.panel.catalogue import Catalogue
from antiphon.engine.panel.fitting import Fit
from antiphon.engine.panel.population import Population
from antiphon.engine.posterior import Learnt, Posterior
from antiphon.engine.priors.scaling import Scaler
from antiphon.errors import InputError, LimitError

METHODS = ("panel", "individual", "paper")
GUESSING_NOISE = 3.0
"""A fitted noise above this suggests guessing."""


class Panel:
    """Models of the participants who compare `n_items` excerpts on one dimension. Immutable.

    `features` is (n_items, D), raw, with NaN for a gap. `groups` labels its columns, and each group gets
    equal weight. `scaler` replaces the scaling that would be fitted to them.
    """

    def __init__(
        self,
        n_items: int,
        features: ArrayLike | None = None,
        method: str = "panel",
        groups: Sequence[Hashable] | None = None,
        *,
        answers: AnswerScale = "binary",
        scaler: Scaler | None = None,
    ) -> None:
        self.answers = answers
        one_of(method, METHODS, "method")
        if not isinstance(n_items, int | np.integer) or n_items < 2:
            raise InputError(f"A panel needs a whole number of excerpts, at least two, not {n_items!r}.")
        if n_items > limits.EXCERPTS:
            raise LimitError(f"A panel takes at most {limits.EXCERPTS:,} excerpts, not {n_items:,}.")
        raw = np.empty((n_items, 0)) if features is None else as_features(features, gaps=True)
        if len(raw) != n_items:
            raise InputError(f"There are {n_items} excerpts, but features for {len(raw)}.")
        self.n_items, self.method = int(n_items), method
        self.scaler = scaler or Scaler.fit(raw, groups)
        self.n_participants = 0
        self.exposure: Integers = np.zeros(n_items, np.intp)
        """The number of fitted comparisons that each excerpt is in."""
        self._catalogue = Catalogue(raw, self.scaler)
        self._answers: list[Answers] | None = []

    def fitted(self, participants: Iterable[Sequence[ArrayLike]]) -> "Panel":
        """A new panel, fitted to these participants' winners and losers alone, in whatever order."""
        panel = copy(self)
        for name in ("_fit", "population", "_consensus"):
            vars(panel).pop(name, None)
        panel._answers = answers = [
            Observations.checked(self.n_items, self.answers, *one).wins() for one in participants
        ]
        panel.n_participants = len(answers)
        heard = np.concatenate([np.empty(0, np.intp), *(side for one in answers for side in one)])
        panel.exposure = np.bincount(heard, minlength=self.n_items)
        if self.method == "panel":
            _ = panel.population  # the other methods may never need it
        return panel

    @cached_property
    def _fit(self) -> Fit:
        return Fit(self._catalogue.basis, self._kept_answers())

    def _kept_answers(self) -> list[Answers]:
        if self._answers is None:
            raise InputError("A stored panel holds nobody's answers. Fit it again to see its participants.")
        return self._answers

    @cached_property
    def population(self) -> Population:
        return self._fit.population

    def posterior(self, winners: ArrayLike, losers: ArrayLike, grades: ArrayLike | None = None) -> Posterior:
        """For a participant who is not among the fitted ones, and may have no answers yet."""
        if grades is not None:
            winners, losers = Observations.checked(self.n_items, self.answers, winners, losers, grades).wins()
        if self.method == "panel":
            return _within(self.population, as_answers(winners, losers, self.n_items)).taking(
                self._catalogue.scale
            )
        catalogue = self._catalogue
        model = catalogue.paper.tuned(winners, losers) if self.method == "paper" else catalogue.individual
        return model.posterior(winners, losers).taking(catalogue.scale)

    def member(self, index: int, first: int | None = None) -> Posterior:
        """The final posterior of a fitted participant: their answers, on the prior that the others give.

        `first` counts only so many of their answers, to show how their scores settled.
        """
        everyone = self._kept_answers()
        if not 0 <= index < len(everyone):
            raise InputError(f"The panel has {len(everyone)} participants, so none is number {index}.")
        winners, losers = (side[:first] for side in everyone[index])
        if self.method != "panel":
            return self.posterior(winners, losers)
        return _within(self._fit.without(index), (winners, losers)).taking(self._catalogue.scale)

    @property
    def noise(self) -> Floats:
        """Each fitted participant's σ. About 1 is typical of the panel."""
        return self._fit.noise.copy()

    @property
    def agreement(self) -> Floats:
        """The probability that each fitted participant follows the consensus."""
        return self._fit.agreement.copy()

    def consensus(self) -> Posterior:
        """The scale that the participants share. Its `probability` is that of a new participant's choice."""
        return self._consensus

    @cached_property
    def _consensus(self) -> Posterior:
        return _Consensus(self.population).taking(self._catalogue.scale)

    def novelty(self, new_features: ArrayLike) -> Floats:
        """Distance to the nearest rated excerpt. Of the rated excerpts themselves, 95% lie within 1."""
        rated = np.flatnonzero(self.exposure) if self.exposure.any() else np.arange(self.n_items)
        return self._catalogue.novelty(new_features, rated)

    def to_bytes(self, features: bool = True) -> bytes:
        """All but the participants' answers. Without `features`, `from_bytes` must be given them again."""
        stored = storing.Stored(
            self.method, self.n_participants, self.exposure, self._catalogue, self.population
        )
        return storing.write(stored, features)

    @classmethod
    def from_bytes(cls, data: bytes, features: ArrayLike | None = None) -> "Panel":
        stored = storing.read(data, features)
        panel = cls.__new__(cls)
        panel.method, panel.n_participants, panel.exposure, panel._catalogue, panel.population = stored
        panel.answers = "binary"
        panel.n_items, panel.scaler, panel._answers = len(stored.exposure), stored.catalogue.scaler, None
        return panel


class _Consensus(Posterior):
    def __init__(self, population: Population) -> None:
        stretch, settings = population.estimates.stretch, population.hyperparameters
        learnt = Learnt(np.ones(1), stretch=stretch)
        super().__init__(
            [population.consensus], learnt, extend=population.extended_consensus, hyperparameters=settings
        )
        self._population = population

    @cached_property
    def _newcomer(self) -> Posterior:
        return _within(
            self._population, (np.empty(0, np.intp), np.empty(0, np.intp)), self._population.shares
        )

    def probability(self, a: ArrayLike, b: ArrayLike) -> Floats:
        return self._newcomer.probability(a, b)


def _within(population: Population, answers: Answers, shares: Floats | None = None) -> Posterior:
    priors, shares = population.priors, population.presumed_shares if shares is None else shares
    learnt = mixture.learn(priors, shares, answers, population.estimates.stretch)
    settings = population.hyperparameters | {"following": float(learnt.weights[0])}
    return Posterior(priors, learnt, extend=population.extended_priors, hyperparameters=settings)
