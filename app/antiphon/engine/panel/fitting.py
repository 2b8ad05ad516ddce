"""Fitting a panel: EP on the answers, interleaved with Newton steps on the variances."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from math import log

import numpy as np
from scipy.special import expit, logit, softmax

from antiphon.arrays import Floats
from antiphon.engine.checks import Answers
from antiphon.engine.inference.approximations import blend, cavities, ep_evidence, match, propagate
from antiphon.engine.inference.spaces import space_of
from antiphon.engine.inference.systems import System
from antiphon.engine.likelihood import hazard
from antiphon.engine.mixture import NOISE
from antiphon.engine.panel.dense_pool import DensePool
from antiphon.engine.panel.message_pool import MessagePool
from antiphon.engine.panel.pool import Batch, Pool
from antiphon.engine.panel.population import (
    START,
    DensePopulation,
    Estimates,
    Population,
    starting_population,
)
from antiphon.engine.priors.terms import Basis

_TUNING_ROUNDS, _DIRECTION_ROUNDS, _CLOSING_ROUNDS = 6, 3, 2
# Where each excerpt is in few of a person's answers, the scale creeps. Longer steps make it swing instead.
_MOST_TUNING_ROUNDS, _SETTLED = 20, 0.05
# The variances are learnt from about so many answers. Any more join for the closing rounds.
_LEADING_ANSWERS, _LEADING_PEOPLE = 10_000, 24
_BATCH_CELLS = 200_000
_ROUGH = 0.1
_SITE_STEP = 0.75

_FOLLOWERS_WEIGHT = 10.0
_MOST_FOLLOWERS = 0.95
_GUESSERS_AMONG_OUTSIDERS = 0.3
_MOST_STRETCH = 0.3
# The creep shows that with many excerpts, the information about the scale is overstated about fourfold.
_CREEPS_ABOVE, _CREEP = 50, 4.0
_NOISES, _NOISE_SHARES = np.array([0.5, 1.0, 2.0, 8.0]), np.array([0.2, 0.55, 0.15, 0.1])

# The logarithms of the variances have a Gaussian prior around START. They tend to move together: all six,
# the consensus's or the deviation's three, and each kind's two. The taste for the consensus moves alone.
_OVERALL = np.array([1.0] * 6 + [0.0])
_TOGETHER = 2.0**2 + 0.5**2 * np.kron(np.eye(2), np.ones((3, 3))) + 0.6**2 * np.tile(np.eye(3), (2, 2))
_PRECISION = np.linalg.inv(np.pad(_TOGETHER, (0, 1)) + np.diag([0.4**2] * 6 + [1.0]))


class Fit:
    """A population, and where each participant stands in it."""

    def __init__(self, basis: Basis, answers: Sequence[Answers]) -> None:
        self._answers = answers
        start = starting_population(basis)
        self._pool: Pool = DensePool(start) if isinstance(start, DensePopulation) else MessagePool(start)
        order = sorted((i for i, one in enumerate(answers) if len(one[0])), key=lambda i: _digest(answers[i]))
        enough = np.searchsorted(np.cumsum([len(answers[i][0]) for i in order]), _LEADING_ANSWERS)
        # A large catalogue needs more answers before its excerpts recur.
        cut = max(int(enough + 1) * max(basis.n_items // 2000, 1), _LEADING_PEOPLE)
        leading, others = (list(self._batches(part, basis.n_items)) for part in (order[:cut], order[cut:]))
        self._all = leading + others
        if not leading:
            return
        growth = 0.0
        for number in range(_MOST_TUNING_ROUNDS):
            before, growth = growth, self._round(leading, tune=number > 0)
            # Steps are long and short by turns, so they are judged in twos.
            settled = abs(before + growth) < _SETTLED or self._pool.scale_caution > 0
            if settled and number + 1 >= _TUNING_ROUNDS:
                break
        for _ in range(_DIRECTION_ROUNDS):
            self._round(leading, directions=True)
        for _ in range(_CLOSING_ROUNDS if others else 0):
            self._round(self._all, directions=True)

    @property
    def population(self) -> Population:
        return self._pool.population

    def _batches(self, members: list[int], n_items: int) -> Iterator[Batch]:
        """Participants with similar numbers of answers, so that little is padded."""
        members = sorted(members, key=lambda i: -len(self._answers[i][0]))
        while members:
            longest = len(self._answers[members[0]][0])
            room = max(_BATCH_CELLS // (min(n_items, 2 * longest) ** 2 + longest), 1)
            taken = [i for i in members[:room] if 2 * len(self._answers[i][0]) + 16 >= longest]
            members = members[len(taken) :]
            yield Batch(taken, space_of([self._answers[i] for i in taken], n_items))

    def _round(self, batches: list[Batch], *, tune: bool = False, directions: bool = False) -> float:
        """Returns the growth in the logarithm of the total variance."""
        growth = 0.0
        pool, (variances, _, stretch) = self._pool, self.population.estimates
        slope, information = np.sum([self._visit(batch) for batch in batches], axis=0)
        if tune:
            towards_start = _PRECISION @ np.log(START.variances / variances)
            # Sites hold the overall scale nearly still. So this step keeps the total variance as it is,
            # the scale takes a step of its own, and the sites go with it.
            sides = np.column_stack([pool.gradient + towards_start, variances * _OVERALL])
            step, swell = np.linalg.solve(pool.information + _PRECISION, sides).T
            step = step - swell * (step @ sides[:, 1]) / (swell @ sides[:, 1])
            doubt = 1 / (information + _OVERALL @ _PRECISION @ _OVERALL)
            caution = pool.scale_caution
            slope += _OVERALL @ towards_start + caution * np.log(
                START.variances @ _OVERALL / (variances @ _OVERALL)
            )
            growth = float(np.clip(slope / (1 / doubt + caution), -0.7, 0.7))
            variances = variances * np.exp(step / max(np.abs(step).max(), 1) + growth * _OVERALL)
            creeps = self.population.basis.n_items > _CREEPS_ABOVE
            stretch = float(min(np.sqrt(doubt * (_CREEP if creeps else 1)) / 2, _MOST_STRETCH))
            for batch in batches:
                batch.rescale(np.exp(growth / 2))
        following = np.concatenate([batch.following for batch in batches])
        followers = (following.sum() + _FOLLOWERS_WEIGHT * START.followers) / (
            len(following) + _FOLLOWERS_WEIGHT
        )
        pool.solve(batches, Estimates(variances, float(min(followers, _MOST_FOLLOWERS)), stretch), directions)
        return growth

    def _outsiders(self, batch: Batch) -> System:
        covariance = self._pool.outsider(batch)
        return batch.space.system(np.zeros(covariance.shape[:2]), covariance)

    def _visit(self, batch: Batch) -> Floats:
        """Refine the members' sites against everyone else's, and judge whether each follows.

        Returns the evidence's slope and information by the logarithm of the overall variance.
        """
        system = batch.space.system(*self._pool.cavity(batch))
        if batch.message is None:
            own = propagate(self._outsiders(batch), NOISE, tolerance=_ROUGH).log_evidence
            guessing = batch.space.winners.shape[1] * log(0.5) + log(_GUESSERS_AMONG_OUTSIDERS)
            batch.outsider_evidence = np.logaddexp(own + log(1 - _GUESSERS_AMONG_OUTSIDERS), guessing)
            sites, mean, variance, evidence = propagate(system, NOISE, tolerance=_ROUGH)
        else:
            matched = match(*cavities(batch.sites, *system.marginals(batch.sites)), NOISE)
            sites = blend(batch.sites, matched, _SITE_STEP)
            mean, variance = system.marginals(sites)
            evidence = ep_evidence(system, sites, mean, variance, NOISE)
        batch.following = expit(
            evidence - batch.outsider_evidence + logit(self.population.estimates.followers)
        )
        mean, variance = cavities(sites, mean, variance)
        batch.sites = blend(sites, match(mean, variance, NOISE), _SITE_STEP)
        self._pool.take(batch, system.update())

        z = mean / np.sqrt(variance + NOISE)
        change = z * NOISE / (2 * (variance + NOISE))
        slope = hazard(z) * change
        totals: Floats = np.array([slope.sum(1), (slope * hazard(-z) * change).sum(1)]) @ batch.following
        return totals

    @cached_property
    def _places(self) -> dict[int, tuple[Batch, int]]:
        return {member: (batch, row) for batch in self._all for row, member in enumerate(batch.members)}

    def without(self, member: int) -> Population:
        """The population that the other participants imply."""
        return self._pool.without(*self._places[member]) if member in self._places else self.population

    @cached_property
    def agreement(self) -> Floats:
        agreement = np.full(len(self._answers), self.population.estimates.followers)
        for batch in self._all:
            agreement[batch.members] = batch.following
        return agreement

    @cached_property
    def noise(self) -> Floats:
        """The geometric mean of each participant's σ over its posterior, as follower or outsider."""
        noise = np.ones(len(self._answers))
        log_shares = np.log(np.outer(self.population.shares, _NOISE_SHARES))[..., None]
        for batch in self._all:
            systems = batch.space.system(*self._pool.cavity(batch)), self._outsiders(batch)
            evidence = [
                [propagate(system, NOISE * sd**2, tolerance=3 * _ROUGH).log_evidence for sd in _NOISES]
                for system in systems
            ]
            weights = softmax(evidence + log_shares, axis=(0, 1)).sum(0)
            noise[batch.members] = np.exp(np.log(_NOISES) @ weights)
        return noise


def _digest(answers: Answers) -> bytes:
    """Orders participants by their answers alone, so that the order of arrival cannot matter."""
    return blake2b(np.array(answers, "<i8").tobytes()).digest()
