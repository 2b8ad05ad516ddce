"""`method: individual`: the paper's kernel plus each excerpt's own term, averaged over a few settings."""

from functools import cached_property

import numpy as np

from antiphon.arrays import Floats
from antiphon.engine.gaussians import Gaussian, compact
from antiphon.engine.likelihood import Likelihood
from antiphon.engine.observations import Observations
from antiphon.engine.posterior import Posterior, Weighing
from antiphon.engine.priors.kernels import KernelPrior, SquaredExponential

Settings = tuple[tuple[float, ...], ...]
"""Each is the kernel's scale and length, and the sd of each excerpt's own term. They are equally likely."""
# Tuning on a handful of answers overfits, so the evidence only weighs these.
SETTINGS: Settings = (1.0, 1.0, 0.8), (2.2, 1.5, 0.8), (1.5, 1.0, 1.6), (4.0, 1.5, 1.8)


class IndividualModel:
    """`features` is (excerpts, D), already scaled. With D = 0 the excerpts are unrelated."""

    def __init__(self, features: Floats, settings: Settings = SETTINGS) -> None:
        self.features, self._settings = features, settings

    @cached_property
    def priors(self) -> list[Gaussian]:
        return [compact(prior) for prior in self._priors_over(self.features)]

    def posterior(self, observed: Observations, likelihood: Likelihood) -> Posterior:
        shares = np.full(len(self._settings), 1 / len(self._settings))
        weighing = Weighing.by_ep(self.priors, shares, observed, likelihood)
        scale, length, own = (weighing.weights @ self._settings).tolist()
        return Posterior(
            self.priors,
            weighing,
            likelihood,
            extend=lambda new: self._priors_over(np.vstack([self.features, new])),
            hyperparameters={"scale": scale, "length": length, "own": own, "noise": 1.0},
        )

    def _priors_over(self, features: Floats) -> list[Gaussian]:
        return [
            KernelPrior(features, SquaredExponential(s, length), own**2) for s, length, own in self._settings
        ]
