"""Whether pairs that came without a reason look as if they were drawn without regard to the answers.

Choosing pairs adaptively makes excerpts of like score meet. So the test asks how far apart the two sides of
a comparison are, against the spread of all scores. Its null keeps the design, whatever that is, deals the
scores to other excerpts, and simulates the answers again.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from antiphon.arrays import Floats, Integers
from antiphon.judgements.table import KNOWN_REASONS, Judgements

_DRAWS, _SWEEPS, _MOST_ROWS = 40, 25, 20_000
_SIGNIFICANT_SDS = 3.5
_LEAST_EFFECT = 0.1
"""With very many answers, a departure that changes no result would be significant."""


def explained(answers: Judgements, *, random: bool = False) -> Judgements:
    """One facet's answers, with every unknown reason as `random` or `picked`. `random` skips the test."""
    unknown = ~answers.asked_for(*KNOWN_REASONS)
    if not unknown.any():
        return answers
    reason = "random" if random or looks_random(answers.take(unknown)) else "picked"
    return replace(answers, reason=np.where(unknown, reason, answers.reason))


def looks_random(answers: Judgements) -> bool:
    """By everybody's scores, and by each participant's own. The order of the rows does not matter."""
    answers = answers.take(np.lexsort((answers.lean, answers.pair, answers.who))[:_MOST_ROWS])
    sides = np.array(np.divmod(answers.pair, len(answers.items)))
    own = sides + answers.who * len(answers.items)
    return not any(_assorted(nodes, answers.lean) for nodes in (sides, own))


def _assorted(sides: Integers, outcomes: Integers) -> bool:
    nodes, ends = np.unique(sides, return_inverse=True)
    rows = np.arange(len(outcomes))
    design = csr_array((np.repeat([1.0, -1.0], len(rows)), (np.tile(rows, 2), ends.ravel())))
    rng = np.random.default_rng(0)
    scores = _scores(design, outcomes[:, None])
    dealt = rng.permuted(np.tile(scores, _DRAWS), axis=0)
    # Least squares on ±1 is the probit's slope at 0, √(2/π), times the scores; ties stay ties.
    simulated = np.sign(np.sqrt(np.pi / 2) * design @ dealt + rng.normal(size=(len(rows), _DRAWS)))
    both = np.hstack([scores, _scores(design, simulated * np.abs(outcomes)[:, None])])
    spread = abs(design).sum(axis=0) @ both**2
    seen, *null = (((design @ both) ** 2).sum(axis=0) + 1e-9) / (spread + 1e-9)
    gap = np.mean(null) - seen
    return bool(len(nodes) > 3 and gap > max(_SIGNIFICANT_SDS * np.std(null), _LEAST_EFFECT * np.mean(null)))


def _scores(design: csr_array, outcomes: Floats | Integers) -> Floats:
    """Ridge regression of each column of outcomes on the design, by Jacobi's iteration."""
    laplacian, wins = design.T @ design, design.T @ outcomes
    scores = np.zeros(wins.shape)
    for _ in range(_SWEEPS):
        scores += 0.8 * (wins - laplacian @ scores - scores / 2) / (laplacian.diagonal()[:, None] + 1 / 2)
    return scores
