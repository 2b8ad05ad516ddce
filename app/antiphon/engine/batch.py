"""Many small models at once, for cross-validation. Only their means are computed.

Each function takes scaled features, sets of training answers, and for each set the pairs to predict.
It returns f[first] − f[second] for those pairs, as the model fitted to that set alone would.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from antiphon.arrays import Floats, Integers
from antiphon.engine.gaussians import Dense, Gaussian
from antiphon.engine.individual import IndividualModel
from antiphon.engine.inference.approximations import Inference, by_ep, by_laplace
from antiphon.engine.inference.linalg import times
from antiphon.engine.inference.spaces import Space, batches, space_of
from antiphon.engine.likelihood import NOISE, Likelihood
from antiphon.engine.observations import Observations
from antiphon.engine.paper.model import PreferenceModel
from antiphon.engine.paper.tuning import Evidence
from antiphon.engine.priors.kernels import KernelPrior

Pairs = tuple[Integers, Integers]
Solver = Callable[[Sequence[Observations], Integers], Floats]
"""From sets of answers and (B, m) excerpts to those excerpts' means."""


def paper_leads(
    features: Floats, trainings: Sequence[Observations], pairs: Sequence[Pairs], *, tuned: bool = True
) -> list[Floats]:
    model = PreferenceModel(features)

    def solve(answers: Sequence[Observations], wanted: Integers) -> Floats:
        priors: Gaussian | list[Gaussian] = model.prior
        if tuned:
            kernels = Evidence(features, answers, model.noise, model.inference).maximise(model.kernel)
            priors = [KernelPrior(features, kernel) for kernel in kernels]
        space = space_of(answers, len(features))
        return _means(priors, space, wanted, by_laplace(NOISE))[0]

    return _leads(solve, len(features), [one.decided() for one in trainings], pairs)


def individual_leads(
    features: Floats, trainings: Sequence[Observations], pairs: Sequence[Pairs], likelihood: Likelihood
) -> list[Floats]:
    model = IndividualModel(features)

    def solve(answers: Sequence[Observations], wanted: Integers) -> Floats:
        space, infer = space_of(answers, len(features)), by_ep(likelihood)
        means, evidence = zip(*(_means(prior, space, wanted, infer) for prior in model.priors), strict=True)
        weights = softmax(evidence + np.log(model.shares)[:, None], axis=0)
        return np.asarray(np.einsum("sb,sbm->bm", weights, means))

    return _leads(solve, len(features), trainings, pairs)


def _leads(
    solve: Solver, n_items: int, trainings: Sequence[Observations], pairs: Sequence[Pairs]
) -> list[Floats]:
    leads = [np.zeros(len(first)) for first, _ in pairs]
    for batch in batches(np.array([len(one.a) for one in trainings]), n_items):
        answers = [trainings[index] for index in batch]
        if n_items <= 2 * (most := max(len(pairs[index][0]) for index in batch)):
            wanted, sides = np.tile(np.arange(n_items), (len(batch), 1)), [pairs[index] for index in batch]
        else:
            wanted, sides = np.zeros((len(batch), 2 * most), np.intp), []
            for row, (first, second) in zip(wanted, (pairs[index] for index in batch), strict=True):
                row[: 2 * len(first)] = np.concatenate([first, second])
                sides.append((np.arange(len(first)), np.arange(len(first), 2 * len(first))))
        for index, means, (first, second) in zip(batch, solve(answers, wanted), sides, strict=True):
            leads[index] = means[first] - means[second]
    return leads


def _means(
    priors: Gaussian | list[Gaussian], space: Space, wanted: Integers, infer: Inference
) -> tuple[Floats, Floats]:
    """The wanted excerpts' posterior means under zero-mean priors, and each set's log evidence."""
    blocks = _blocks(priors, np.hstack([space.items, wanted]), space.items)
    own, reach = np.split(blocks, [space.items.shape[1]], axis=1)
    covariance = space.restrict(own)
    system = space.system(np.zeros(covariance.shape[:2]), covariance)
    evidence = infer(system, space.strengths).log_evidence()
    return times(reach, space.spread(system.update().pull)), evidence


def _blocks(priors: Gaussian | list[Gaussian], rows: Integers, columns: Integers) -> Floats:
    if isinstance(priors, Dense):
        return priors.covariance.take(rows[:, :, None] * priors.n_items + columns[:, None, :])
    each = priors if isinstance(priors, list) else [priors] * len(rows)
    return np.array([prior.block(*sides) for prior, *sides in zip(each, rows, columns, strict=True)])
