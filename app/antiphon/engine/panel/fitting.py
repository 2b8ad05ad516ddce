"""Fitting a panel: the variances and cuts that maximise EP's evidence times their prior (docs/methods.md)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag, eigh

from antiphon.arrays import Floats
from antiphon.engine.gaussians import SMALL_CATALOGUE
from antiphon.engine.inference.iteration import climb, settle
from antiphon.engine.likelihood import Likelihood
from antiphon.engine.observations import Observations
from antiphon.engine.panel.exact_pool import ExactPool
from antiphon.engine.panel.message_pool import MessagePool
from antiphon.engine.panel.pool import Pool
from antiphon.engine.panel.population import Message, Population
from antiphon.engine.panel.tastes import with_axes
from antiphon.engine.priors.terms import Term

# The prior medians: the variance of the consensus and of a deviation, and each term's share of them.
_SHARED, _PERSONAL, _SHARES = 2.0, 1.5, {"own": 0.6, "linear": 0.2, "smooth": 0.2}
# The prior sds of the logarithms. Each is a sum of independent parts, since they tend to move together.
_SD_OF_ALL, _SD_OF_LEVEL, _SD_OF_TERM, _SD_OF_CUTS, _SD_OF_EACH = 0.8, 0.8, 0.8, 0.7, 0.5

TOLERANCE = 0.02
"""The fit ends this many posterior sds from the maximum."""
_EP_SHARE, _ROUGHEST_EP = 0.05, 0.3
"""EP settles to this share of the distance that is left."""
_PROBE = 0.1


def starting_population(terms: tuple[Term, ...], likelihood: Likelihood) -> Population:
    """Before anyone has answered: every parameter is at its prior median."""
    n, shares = len(terms[0].own), np.array([_SHARES[term.name] for term in terms])
    shared, personal = np.outer([_SHARED, _PERSONAL], shares / shares.sum())
    silence = Message(np.zeros((n, n) if n <= SMALL_CATALOGUE else n), np.zeros(n))
    return Population(terms, shared, personal, likelihood, silence, np.empty((n, 0)), np.empty((n, 0)))


class Objective:
    """The log evidence plus the log prior, by the logs of the variances and of the gaps between cuts."""

    def __init__(self, start: Population, pool: Pool) -> None:
        self._start, self._pool = start, pool
        terms, cuts = len(start.terms), len(start.likelihood.cuts)
        self.median = np.log([*start.shared, *start.personal, *np.diff([0, *start.likelihood.cuts])])
        self.levels = block_diag(*(np.ones(size) for size in (terms, terms, cuts) if size))
        """Rows that pick the consensus's variances, the deviation's, and any gaps."""
        variances = _SD_OF_ALL**2 + _SD_OF_LEVEL**2 * np.kron(np.eye(2), np.ones((terms, terms)))
        variances += _SD_OF_TERM**2 * np.tile(np.eye(terms), (2, 2)) * (terms > 1)
        self.prior = block_diag(variances, np.full((cuts, cuts), _SD_OF_CUTS**2))
        self.prior += _SD_OF_EACH**2 * np.eye(len(self.prior))

    def at(self, logs: Floats, distance: float) -> tuple[Population, Floats]:
        """The population once EP has settled, and the objective's gradient."""
        pool, terms = self._pool, len(self._start.terms)
        shared, personal, gaps = np.split(np.exp(logs), [terms, 2 * terms])
        likelihood = Likelihood(tuple(np.cumsum(gaps).tolist()))
        bounds, tolerance = likelihood.bounds(pool.strengths), min(_EP_SHARE * distance, _ROUGHEST_EP)
        pool.assume(shared, personal)
        pool.state = settle(lambda state: pool.sweep(state, bounds), pool.state, tolerance)
        by_gap = gaps * np.cumsum(likelihood.cut_gradient(pool.strengths, *pool.cavity)[::-1])[::-1]
        gradient = np.append(pool.gradient(), by_gap) - np.linalg.solve(self.prior, logs - self.median)
        found = replace(
            self._start, shared=shared, personal=personal, likelihood=likelihood, message=pool.message
        )
        return found, gradient

    def maximum(self) -> Floats:
        root = np.linalg.cholesky(self.prior)
        return self.median + root @ climb(
            lambda whitened, distance: self.at(self.median + root @ whitened, distance)[1] @ root,
            np.zeros(len(root)),
            TOLERANCE,
        )

    def with_doubts(self, best: Floats) -> Population:
        """The population at the maximum, with what the parameters' uncertainty adds to its consensus (8)."""
        population, gradient = self.at(best, 2 * TOLERANCE)
        settled, moves, bends = self._pool.state, [], []
        for level in self.levels:
            probed, slope = self.at(best + _PROBE * level, 2 * TOLERANCE)
            moves.append((probed.pooled.mean - population.pooled.mean) / _PROBE)
            bends.append(self.levels @ (gradient - slope) / _PROBE)
            self._pool.state = settled
        self.at(best, np.inf)
        # In no direction is the posterior taken to be wider than the prior.
        by_prior = self.levels @ np.linalg.solve(self.prior, self.levels.T)
        values, vectors = eigh((bends + np.transpose(bends)) / 2, by_prior)
        return replace(population, doubts=np.transpose(moves) @ vectors / np.sqrt(np.maximum(values, 1)))


def fit(start: Population, people: Sequence[Observations]) -> tuple[Population, Pool]:
    """Everybody has at least one answer."""
    pool = (ExactPool if start.message.precision.ndim == 2 else MessagePool)(start.terms, people)
    objective = Objective(start, pool)
    population = with_axes(objective.with_doubts(objective.maximum()), pool)
    if isinstance(pool, MessagePool):
        population = replace(population, mistaken=float(((pool.counts / pool.counts.sum()) ** 2).sum()))
    return population, pool
