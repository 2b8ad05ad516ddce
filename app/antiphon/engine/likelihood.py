"""The probit likelihood, and what one answer can tell about it."""

from math import log, pi, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr, erfcx, ndtr

from antiphon.arrays import Floats

# The entropy of a coin with bias Φ(x) is close to exp(−x² / 2C) bits (Houlsby et al. 2011).
_C = pi * log(2) / 2
ROUGH_ERROR = 0.006
"""The most by which `rough_information` differs from `information`, in bits."""

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(12)
_WEIGHTS = _WEIGHTS / sqrt(2 * pi)
_CERTAIN = 30.0


def hazard(z: Floats) -> Floats:
    """φ(z) / Φ(z), finite for any z."""
    ratio: Floats = sqrt(2 / pi) / erfcx(z * -sqrt(0.5))
    return ratio


def entropy(z: Floats) -> Floats:
    """Of a coin with bias Φ(z), in bits."""
    rare = ndtr(-np.abs(z))
    bits: Floats = (entr(rare) - (1 - rare) * np.log1p(-rare)) / log(2)
    return bits


def information(mean: Floats, variance: Floats) -> Floats:
    """The mutual information in bits between z ~ N(mean, variance) and a coin with bias Φ(z).

    The entropy's Gaussian factor is merged with z's density, which leaves quadrature a nearly flat function.
    """
    share = _C / (_C + variance)
    nodes = (mean * share)[..., None] + np.sqrt(variance * share)[..., None] * _NODES
    nodes = np.minimum(np.abs(nodes), _CERTAIN)
    remainder = (entropy(nodes) * np.exp(nodes * nodes / (2 * _C))) @ _WEIGHTS
    expected = np.sqrt(share) * np.exp(mean * mean * share / (-2 * _C)) * remainder
    bits: Floats = np.maximum(entropy(mean / np.sqrt(1 + variance)) - expected, 0)
    return bits


def rough_information(mean: NDArray[np.floating], variance: NDArray[np.floating]) -> Floats:
    """`information` from the Gaussian factor alone, to sift many pairs."""
    exponent = mean * mean / (-2 * _C)
    share = _C / (_C + variance)
    bits: Floats = np.exp(exponent / (1 + variance)) - np.sqrt(share) * np.exp(exponent * share)
    return bits
