"""How a ranking is marked, and the baseline that ranks by wins (Madsen et al. 2013, section 2.4)."""

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.engine.observations import Observations

CHANCE = 0.5
_TIE = 1e-9  # Scores that are equal by symmetry differ by rounding; and so small a lead is even odds.


def leads_of(scores: Floats, winners: Integers, losers: Integers) -> Floats:
    return scores[..., winners] - scores[..., losers]


def mistakes(leads: Floats) -> Floats:
    """1 where the loser is ahead, and for a tie the ½ that tossing a coin averages."""
    return np.where(np.abs(leads) <= _TIE, CHANCE, leads < 0)


def win_counts(n_items: int, given: Observations) -> Floats:
    """`base_low`: each excerpt's wins, a tie counting ½, and their mean for one that was never compared."""
    for_b = (1 + np.sign(given.grades)) / 2
    sides = np.concatenate([given.a, given.b])
    wins = np.bincount(sides, np.concatenate([1 - for_b, for_b]), n_items).astype(float)
    compared = np.bincount(sides, minlength=n_items) > 0
    if compared.any():
        wins[~compared] = wins[compared].mean()
    return wins
