"""The Gaussian chain of a Continuous Conditional Neural Field (Imbrasaitė and Robinson 2014, section 2.2).

With h_k = sigmoid(Xθ_k) and L the chain's Laplacian, a curve is normal with precision
P = 2(Σα_k I + βL) and mean P⁻¹ 2Σα_k h_k. P is tridiagonal, so everything here is linear in length.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpttrf, dpttrs

from antiphon.arrays import Floats
from antiphon.errors import ConvergenceError


@dataclass(frozen=True)
class NeuralField:
    """A CCNF's parameters, or the gradient with respect to them."""

    theta: Floats  # (D + 1, K); the last row is the bias
    alpha: Floats  # (K,)
    beta: float


class Chains:
    """Songs laid end to end, with no link from one to the next."""

    def __init__(self, songs: Sequence[Floats], dtype: type[np.floating[Any]] = np.float64) -> None:
        lengths = np.array([len(song) for song in songs])
        self.features: NDArray[np.floating[Any]] = np.concatenate(songs, dtype=dtype)
        position = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        self._linked = (position[1:] > 0).astype(float)
        self._degree = np.r_[self._linked, 0] + np.r_[0, self._linked]
        self._eigenvalues = 2 - 2 * np.cos(np.pi * position / np.repeat(lengths, lengths))

    def mean(self, field: NeuralField) -> Floats:
        return self._mean(field, self._neurons(field))

    def variance(self, field: NeuralField) -> Floats:
        """The diagonal of P⁻¹, from the pivots of a forward and a backward elimination."""
        diagonal, beside = self._precision(field)
        forward, _ = _factor(diagonal, beside)
        backward, _ = _factor(diagonal[::-1], beside[::-1])
        return 1 / (forward + backward[::-1] - diagonal)

    def log_likelihood(self, field: NeuralField, curve: Floats) -> tuple[float, NeuralField]:
        """log p(curve | features) and its gradient. `curve` holds the songs' curves end to end."""
        neurons = self._neurons(field)
        mean = self._mean(field, neurons)
        residual = curve - mean
        total = field.alpha.sum()
        spectrum = 2 * (total + field.beta * self._eigenvalues)
        value = (
            0.5 * np.log(spectrum / (2 * np.pi)).sum()
            - total * (residual @ residual)
            - field.beta * self._roughness(residual)
        )
        narrow = residual.astype(neurons.dtype)
        alpha = (1 / spectrum).sum() - curve @ curve + mean @ mean + 2 * (neurons @ narrow).astype(float)
        beta = (self._eigenvalues / spectrum).sum() - self._roughness(curve) + self._roughness(mean)
        neurons *= 1 - neurons
        neurons *= narrow
        theta = 2 * field.alpha * np.vstack([(neurons @ self.features).T, neurons.sum(axis=1)])
        return float(value), NeuralField(theta, alpha, float(beta))

    def _neurons(self, field: NeuralField) -> NDArray[np.floating[Any]]:
        """(K, frames). The sigmoid is written as a tanh, which is vectorised and cannot overflow."""
        half = (field.theta / 2).astype(self.features.dtype)
        neurons = np.ascontiguousarray((self.features @ half[:-1]).T)
        neurons += half[-1][:, None]
        np.tanh(neurons, out=neurons)
        neurons += 1
        neurons /= 2
        return neurons

    def _mean(self, field: NeuralField, neurons: NDArray[np.floating[Any]]) -> Floats:
        pull = (2 * field.alpha.astype(neurons.dtype) @ neurons).astype(float)
        mean: Floats = dpttrs(*_factor(*self._precision(field)), pull)[0]
        return mean

    def _precision(self, field: NeuralField) -> tuple[Floats, Floats]:
        return 2 * (field.alpha.sum() + field.beta * self._degree), -2 * field.beta * self._linked

    def _roughness(self, curve: Floats) -> float:
        return float(self._linked @ np.diff(curve) ** 2)


def _factor(diagonal: Floats, beside: Floats) -> tuple[Floats, Floats]:
    # SciPy's wrapper wants one off-diagonal element even for a single frame.
    pivots, multipliers, failed = dpttrf(diagonal, beside if len(beside) else np.zeros(1))
    if failed:
        raise ConvergenceError("The CCNF's precision matrix is not positive definite.")
    return pivots, multipliers
