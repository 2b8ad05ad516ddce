"""One participant's answers under several priors at once."""

from collections.abc import Sequence

import numpy as np

from antiphon.arrays import Floats
from antiphon.engine.checks import Answers
from antiphon.engine.gaussians import Gaussian
from antiphon.engine.inference.approximations import propagate
from antiphon.engine.inference.spaces import space_of
from antiphon.engine.posterior import Learnt

NOISE = 2.0
"""The variance that an answer adds to a difference, with σ held at 1."""
TOLERANCE = 0.05
_NEGLIGIBLE = 1e-4


def learn(priors: Sequence[Gaussian], shares: Floats, answers: Answers, stretch: float = 0.0) -> Learnt:
    """EP under each prior, which is then weighed by its share and its evidence."""
    if not len(answers[0]):
        return Learnt(shares, stretch=stretch)
    space = space_of([answers], priors[0].n_items)
    items = space.items[0]
    everything = len(items) == priors[0].n_items
    means, covariances = zip(*(p.whole() if everything else p.joint(items) for p in priors), strict=True)
    system = space.system(space.project(np.array(means)), space.restrict(np.array(covariances)))
    evidence = propagate(system, NOISE, tolerance=TOLERANCE).log_evidence
    best = evidence.max()
    weights = shares * np.exp(evidence - best)
    total = weights.sum()
    weights[weights < _NEGLIGIBLE * total] = 0
    return Learnt(weights / weights.sum(), float(best + np.log(total)), space, system.update(), stretch)
