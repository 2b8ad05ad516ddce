"""The pool of a small catalogue. Given the sites, it is exact."""

from dataclasses import replace

import numpy as np

from antiphon.arrays import Floats
from antiphon.engine.gaussians import Conditioned, Dense
from antiphon.engine.inference.linalg import add_identity, factorise, invert_factors, symmetric, times
from antiphon.engine.inference.systems import Update
from antiphon.engine.panel.pool import Batch, Pool
from antiphon.engine.panel.population import CONSENSUS, DEVIATION, DensePopulation, Estimates, Population

# The kernel counts for as much as so many participants per excerpt, in the directions in which they differ.
_KERNEL_WEIGHT = 2.0


class DensePool(Pool):
    population: DensePopulation

    def __init__(self, population: DensePopulation) -> None:
        super().__init__()
        self.population = population
        self._n = population.basis.n_items
        self._surprise, self._people = np.zeros((self._n, self._n)), 0.0
        self._deviations: dict[Batch, Floats] = {}

    def cavity(self, batch: Batch) -> tuple[Floats, Floats]:
        space, belief = batch.space, self.population.belief
        mean, covariance = space.select(belief.mean), space.gather(belief.covariance)
        if batch.message is None:
            deviation = space.gather(self.population.deviation)
        else:
            shift, precision = batch.message
            rest = np.dstack([mean - times(covariance, shift), covariance])
            solved = np.linalg.solve(add_identity(-covariance @ precision), rest).astype(float, copy=False)
            mean, covariance, deviation = solved[..., 0], solved[..., 1:], self._deviations[batch]
        batch.taste = mean
        return mean, covariance + deviation + batch.loading(self.population.variances)

    def outsider(self, batch: Batch) -> Floats:
        return batch.space.gather(self.population.basis.prior(self.population.outsider_variances).covariance)

    def take(self, batch: Batch, update: Update) -> None:
        space, population, following = batch.space, self.population, batch.following
        places = np.arange(len(following))[:, None], space.items
        pull = np.zeros((len(following), self._n))
        np.add.at(pull, places, space.spread(update.pull))
        shrink = space.scatter(update.shrink * following[:, None, None], self._n)
        self._surprise += (pull.T * following) @ pull - shrink
        self._people += following.sum()
        kinds, variances = population.basis.kinds, population.variances[DEVIATION]
        moved = space.project((pull @ kinds).transpose(1, 2, 0)[places]) * variances
        self._add_personal(batch, update, moved, variances * (kinds.reshape(len(kinds), -1) @ shrink.ravel()))

    def solve(self, batches: list[Batch], estimates: Estimates, directions: bool) -> None:
        basis, variances = self.population.basis, estimates.variances
        deviation = basis.prior(variances[DEVIATION]).covariance
        if directions:
            # One EM step under an inverse-Wishart prior that is centred on the kernel.
            now, weight = self.population.deviation, _KERNEL_WEIGHT * self._n
            seen = self._people * now + now @ self._surprise @ now
            deviation = (weight * deviation + symmetric(seen)) / (weight + self._people)
        self._surprise[:], self._people = 0, 0.0

        shift, precision = self._messages(batches, deviation, variances)
        root = factorise(basis.prior(variances[CONSENSUS]).covariance[None])[0]
        half = invert_factors(factorise(add_identity((root.T @ precision @ root)[None])))[0] @ root.T
        covariance = symmetric(half.T @ half)
        belief = Dense(covariance @ shift, covariance)
        self.population = DensePopulation(basis, estimates, belief, deviation)

        explained = half @ precision
        pull, shrink = shift - precision @ belief.mean, precision - explained.T @ explained
        moved = basis.kinds @ pull * variances[CONSENSUS, None]
        traces = basis.kinds.reshape(len(moved), -1) @ shrink.ravel() * variances[CONSENSUS]
        self._restart((moved @ pull - traces) / 2, moved @ shrink @ moved.T / 2)

    def _messages(self, batches: list[Batch], deviation: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """What all the answers say about the consensus, with each person's deviation integrated out."""
        shift, precision = np.zeros(self._n), np.zeros((self._n, self._n))
        for batch in batches:
            space, following = batch.space, batch.following[:, None]
            self._deviations[batch] = local = space.gather(deviation)
            system = space.system(np.zeros(local.shape[:2]), local + batch.loading(variances))
            system.marginals(batch.sites)
            update = system.update()
            batch.message = update.pull * following, update.shrink * following[..., None]
            shift += space.total(space.spread(batch.message[0]), self._n)
            precision += space.scatter(batch.message[1], self._n)
        return shift, precision

    def without(self, batch: Batch, row: int) -> Population:
        assert batch.message is not None
        space, belief = batch.space.row(row), self.population.belief
        shift, precision = (part[row] for part in batch.message)
        mean, covariance = space.select(belief.mean)[0], space.gather(belief.covariance)[0]
        undo = np.linalg.inv(np.eye(len(mean)) - precision @ covariance)
        others = Conditioned(belief, space, Update(undo @ (precision @ mean - shift), -undo @ precision))
        return replace(self.population, belief=Dense(*others.whole()))
