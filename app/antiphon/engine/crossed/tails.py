"""Heavy tails for the systems' prior, so that one which stands out is not pulled toward those that are alike.

Student's t is a normal whose variance has a factor of its own for each system.
"""

import numpy as np

from antiphon.arrays import Floats
from antiphon.engine.inference.approximations import propagate
from antiphon.engine.inference.systems import ExcerptSystem
from antiphon.engine.likelihood import Likelihood
from antiphon.engine.observations import Observations

FREEDOM = 3
_ROUNDS, _TOLERANCE = 30, 0.05


def tail_factors(n_systems: int, pairs: Observations, likelihood: Likelihood, start: float) -> Floats:
    """By EM from the variance `start`, with every answer taken as independent of the others."""
    winners, losers = pairs.oriented()
    bounds, variance = likelihood.bounds(np.abs(pairs.grades)[None]), start
    factors, solution = np.ones(n_systems), None
    for _ in range(_ROUNDS):
        prior = variance * factors
        system = ExcerptSystem(winners[None], losers[None], np.zeros((1, n_systems)), np.diag(prior)[None])
        solution = propagate(system, bounds, solution, _TOLERANCE)
        update = system.update().row(0)
        squares = prior + prior**2 * (update.pull**2 - update.shrink.diagonal())
        factors = (FREEDOM + squares / variance) / (FREEDOM + 1)
        variance = np.average(squares, weights=1 / factors)
    return factors
