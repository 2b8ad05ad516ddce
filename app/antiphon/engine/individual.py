"""`method: individual`: the paper's kernel plus each excerpt's own term, averaged over a few settings."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from antiphon.arrays import Floats
from antiphon.engine import mixture
from antiphon.engine.checks import as_answers, as_features
from antiphon.engine.gaussians import Gaussian, compact
from antiphon.engine.posterior import Posterior
from antiphon.engine.priors.kernels import KernelPrior, SquaredExponential

# Tuning on a handful of answers overfits, so the evidence only weighs these: the kernel's scale and
# length, and the deviation of each excerpt's own term.
SETTINGS = np.array([[1.0, 1.0, 0.8], [2.2, 1.5, 0.8], [1.5, 1.0, 1.6], [4.0, 1.5, 1.8]])


class IndividualModel:
    """`features` is (excerpts, D), already scaled. With D = 0 the excerpts are unrelated."""

    def __init__(self, features: ArrayLike) -> None:
        self.features = as_features(features)

    @cached_property
    def _priors(self) -> list[Gaussian]:
        return [compact(prior) for prior in _priors_over(self.features)]

    def posterior(self, winners: ArrayLike, losers: ArrayLike) -> Posterior:
        answers = as_answers(winners, losers, len(self.features))
        learnt = mixture.learn(self._priors, np.full(len(SETTINGS), 1 / len(SETTINGS)), answers)
        scale, length, own = (learnt.weights @ SETTINGS).tolist()
        settings = {"scale": scale, "length": length, "own": own, "noise": 1.0}
        return Posterior(self._priors, learnt, extend=self.extended, hyperparameters=settings)

    def extended(self, new_features: ArrayLike) -> list[Gaussian]:
        new = as_features(new_features, columns=self.features.shape[1])
        return _priors_over(np.vstack([self.features, new]))


def _priors_over(features: Floats) -> list[Gaussian]:
    return [
        KernelPrior(features, SquaredExponential(scale, length), own**2)
        for scale, length, own in SETTINGS.tolist()
    ]
