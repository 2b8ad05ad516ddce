"""A term as weights: each answer observes the sum of a few of every term's (docs/methods.md)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from antiphon.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class CrossedTerm:
    name: str
    design: csr_array
    """(answers, weights). Beforehand the weights are independent, and share one variance."""
    variance: float
    """Its prior median."""
    learnt: bool = True
    reported: bool = False
    """Whether a fit gives the weights' joint posterior, which is then exact."""
    beside: str = ""
    """The name of a term whose weights many of the same answers share, so that both are solved together."""
    factors: Floats | float = 1.0
    """On the variance, for each weight."""


def design_of(
    levels: Integers, values: Floats | tuple[float, ...] = (1.0,), within: Integers | None = None
) -> csr_array:
    """Each answer observes the sum of `values` times the weights of its `levels`, which are (sides, answers).

    With `within`, each of those groups has weights of its own, for the levels that it met.
    """
    levels = np.atleast_2d(levels)
    if within is not None:
        levels = np.unique(levels + within * (levels.max() + 1), return_inverse=True)[1].reshape(levels.shape)
    rows = np.broadcast_to(np.arange(levels.shape[1]), levels.shape)
    spread = np.broadcast_to(np.reshape(values, (len(levels), -1)), levels.shape)
    design = csr_array((spread.ravel(), (rows.ravel(), levels.ravel())))
    design.eliminate_zeros()  # They would link blocks that share nothing.
    return design
