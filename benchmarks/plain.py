"""The simplest model that could do the panel's job, written apart from the engine so that it checks it too.

Scores are g + d, with g ~ N(0, 2I) and d ~ N(0, 1.5I), and no features. A newcomer's prior is
N(ĝ, 1.5I + Cov g + 0.15ĝĝᵀ). Inference is parallel EP, and pairs are chosen by EVOI.
"""

import numpy as np
from scipy.special import log_ndtr, ndtr

from antiphon.engine.likelihood import Likelihood


def design_of(n_items, answers):
    winners, losers = answers.wins()
    return np.eye(n_items)[winners] - np.eye(n_items)[losers]


def refined(design, sites, mean, covariance):
    """Half-damped new sites, given the posterior that the old ones led to."""
    variance = np.einsum("ki,ki->k", design @ covariance, design)
    v = 1 / (1 / variance - sites[0])
    m = v * (design @ mean / variance - sites[1])
    z = m / np.sqrt(v + 2)
    ratio = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
    tilted_v, tilted_m = v - v**2 * ratio * (ratio + z) / (v + 2), m + v * ratio / np.sqrt(v + 2)
    return 0.3 * sites + 0.7 * np.array([1 / tilted_v - 1 / v, tilted_m / tilted_v - m / v])


def conditioned(design, sites, mean, covariance):
    precision = np.linalg.inv(covariance)
    after = np.linalg.inv(precision + design.T * sites[0] @ design)
    return after @ (precision @ mean + sites[1] @ design), after


class Plain:
    def __init__(self, n_items, people=(), shared=2.0, personal=1.5, sweeps=12):
        self.n_items, self.n_participants, self._people = n_items, len(people), people
        identity = np.eye(n_items)
        self._prior, self._deviation = identity / shared, personal * identity
        designs = [design_of(n_items, one) for one in people]
        sites = [np.zeros((2, len(design))) for design in designs]
        self._messages = np.zeros((len(people), n_items, n_items + 1))
        for _ in range(sweeps):
            for p, design in enumerate(designs):
                mean, covariance = self.consensus(without=p)
                now = conditioned(design, sites[p], mean, covariance + self._deviation)
                sites[p] = refined(design, sites[p], *now)
                own = np.column_stack([design.T * sites[p][0] @ design, sites[p][1] @ design])
                self._messages[p] = np.linalg.solve(identity + personal * own[:, :-1], own)

    def fitted(self, people):
        return Plain(self.n_items, list(people))

    def consensus(self, without=None):
        total = self._messages.sum(0) - (0 if without is None else self._messages[without])
        covariance = np.linalg.inv(self._prior + total[:, :-1])
        return covariance @ total[:, -1], covariance

    def posterior(self, answers, without=None):
        mean, covariance = self.consensus(without)
        prior = now = mean, covariance + self._deviation + 0.15 * np.outer(mean, mean)
        design = design_of(self.n_items, answers)
        sites = np.zeros((2, len(design)))
        for _ in range(8 * bool(len(design))):
            sites = refined(design, sites, *now)
            now = conditioned(design, sites, *prior)
        return Belief(*now)

    def member(self, index):
        return self.posterior(self._people[index], index)


class Belief:
    def __init__(self, mean, covariance):
        self.mean, self.covariance = mean, covariance

    def _difference(self, a, b):
        c = self.covariance
        return self.mean[a] - self.mean[b], c[a, a] + c[b, b] - 2 * c[a, b]

    def probability(self, a, b):
        mean, variance = self._difference(a, b)
        return ndtr(mean / np.sqrt(variance + 2))

    def evoi(self, a, b):
        return Likelihood().information(*self._difference(a, b))
