"""The pool of a large catalogue: Gaussian belief propagation between participants and excerpts.

Each participant sends one independent observation for each excerpt that they heard. So that this can be
done, their deviation is here taken as independent from excerpt to excerpt; `LowRankPopulation` then widens
the consensus by the average of so many people's tastes in features.
"""

from dataclasses import replace

import numpy as np

from antiphon.arrays import Floats
from antiphon.engine.inference.linalg import times
from antiphon.engine.inference.spaces import Space
from antiphon.engine.inference.systems import Update
from antiphon.engine.panel.pool import Batch, Pool
from antiphon.engine.panel.population import CONSENSUS, DEVIATION, Estimates, LowRankPopulation, Population

_STEP = 0.8


class MessagePool(Pool):
    population: LowRankPopulation
    # These cavities are approximate, and the overall scale drifts on the slightest bias.
    scale_caution = 4.0

    def __init__(self, population: LowRankPopulation) -> None:
        super().__init__()
        self.population = population

    def _covariance(
        self, space: Space, factor: Floats, variances: Floats, extra: Floats | float = 0
    ) -> Floats:
        basis = self.population.basis
        scaled = factor * np.sqrt(variances @ basis.columns)
        own = basis.own.T[space.items] @ variances + extra
        return scaled @ scaled.swapaxes(1, 2) + space.restrict_diagonal(own)

    def cavity(self, batch: Batch) -> tuple[Floats, Floats]:
        space, population = batch.space, self.population
        mean, variance = population.average.mean[space.items], population.average.variance[space.items]
        if batch.message is not None:
            shift, precision = batch.message
            gain = 1 / (1 - precision * variance)
            mean, variance = (mean - variance * shift) * gain, variance * gain
        self._cavity, self._factor = (mean, variance), space.select(population.basis.factor)
        batch.taste = space.project(mean)
        covariance = self._covariance(space, self._factor, population.variances[DEVIATION], variance)
        return batch.taste, covariance + batch.loading(population.variances)

    def outsider(self, batch: Batch) -> Floats:
        factor = batch.space.select(self.population.basis.factor)
        return self._covariance(batch.space, factor, self.population.outsider_variances)

    def take(self, batch: Batch, update: Update) -> None:
        space, population, factor = batch.space, self.population, self._factor
        variances, shrink = population.variances[DEVIATION], update.shrink
        own, columns = population.basis.own.T[space.items] * variances, population.basis.columns.T * variances
        moved = space.project(own * space.spread(update.pull)[..., None])
        moved += factor @ (times(factor.swapaxes(1, 2), update.pull)[..., None] * columns)
        traces = np.einsum("bn,bnj->bj", space.spread_diagonal(shrink), own)
        traces += np.einsum("brc,brc->bc", shrink @ factor, factor) @ columns
        # One person cannot be seen to deviate from an average that is their own.
        trust = 1 - 1 / max(population.people, 1)
        self._add_personal(batch, update, moved, batch.following @ traces, trust)
        self._send(batch)

    def _send(self, batch: Batch) -> None:
        space, (mean, variance) = batch.space, self._cavity
        deviation = self.population.deviation.variance[space.items]
        system = space.system(batch.taste, space.restrict_diagonal(variance + deviation))
        system.marginals(batch.sites)
        update = system.update()
        pull, shrink = space.spread(update.pull), space.spread_diagonal(update.shrink)
        gain = batch.following[:, None] / (1 - variance * shrink)
        shift, precision = (pull + shrink * mean) * gain, shrink * gain
        if batch.message is not None:
            shift += (1 - _STEP) * (batch.message[0] - shift)
            precision += (1 - _STEP) * (batch.message[1] - precision)
        batch.message = shift, precision

    def solve(self, batches: list[Batch], estimates: Estimates, directions: bool) -> None:
        basis, variances = self.population.basis, estimates.variances[CONSENSUS, None]
        shift, precision = np.zeros((2, basis.n_items))
        weights = []
        for batch in batches:
            assert batch.message is not None
            shift += batch.space.total(batch.message[0], basis.n_items)
            precision += batch.space.total(batch.message[1], basis.n_items)
            weights.extend(batch.message[1].sum(1))
        precision = np.maximum(precision, 0)
        people = float(np.sum(weights) ** 2 / (np.square(weights).sum() + 1e-300))
        self.population = population = LowRankPopulation(basis, estimates, precision, shift, people)

        average, root = population.average, population.weights[1]
        own, pull = basis.own * variances, shift - precision * average.mean
        moved = own * pull + (basis.columns * variances * (pull @ basis.factor)) @ basis.factor.T
        traces = own @ (precision - precision**2 * average.variance) + basis.columns @ (1 - (root**2).sum(1))
        weighted = moved * precision
        through = weighted @ average.factor
        information = weighted @ moved.T - (weighted * average.own) @ weighted.T - through @ through.T
        self._restart((moved @ pull - traces) / 2, information / 2)

    def without(self, batch: Batch, row: int) -> Population:
        assert batch.message is not None
        everyone, space = self.population, batch.space.row(row)
        shift, precision = (space.total(part[row], len(everyone.shift)) for part in batch.message)
        precision = np.maximum(everyone.precision - precision, 0)
        return replace(
            everyone, precision=precision, shift=everyone.shift - shift, people=everyone.people - 1
        )
