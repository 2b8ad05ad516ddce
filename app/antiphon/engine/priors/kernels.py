"""Covariance functions over excerpts' features."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.engine.gaussians import Gaussian, add_own
from antiphon.errors import InputError


def squared_distances(x: Floats, y: Floats) -> Floats:
    """Between each row of `x` (N, D) and each row of `y` (M, D). Features should be roughly centred."""
    distances: Floats = x @ (-2 * y.T)
    distances += np.einsum("ij,ij->i", x, x)[:, None]
    distances += np.einsum("ij,ij->i", y, y)
    return np.maximum(distances, 0, out=distances)


@dataclass(frozen=True)
class SquaredExponential:
    """k(x, y) = scale² · exp(−‖x − y‖² / length²), as in Madsen, Jensen and Larsen (2013)."""

    scale: float = 2.0
    length: float = 1.0

    def __post_init__(self) -> None:
        for name, value in (("scale", self.scale), ("length", self.length)):
            if not (isfinite(value) and value > 0):
                raise InputError(f"The kernel's {name} must be a positive number, not {value}.")

    def __call__(self, x: Floats, y: Floats) -> Floats:
        values = squared_distances(x, y) * (-1 / self.length**2)
        np.exp(values, out=values)
        return np.multiply(values, self.scale**2, out=values)


class KernelPrior(Gaussian):
    """A zero-mean Gaussian process, plus variance `own` for each excerpt. Without features, all is own."""

    def __init__(self, features: Floats, kernel: SquaredExponential, own: float = 0.0) -> None:
        self.n_items, self.features, self.kernel, self.own = len(features), features, kernel, own

    def marginals(self, rows: Integers) -> tuple[Floats, Floats]:
        return np.zeros(len(rows)), np.full(len(rows), self.kernel.scale**2 + self.own)

    def block(self, rows: Integers, columns: Integers) -> Floats:
        if not self.features.shape[1]:
            return add_own(np.zeros((len(rows), len(columns))), rows, columns, self.marginals(rows)[1])
        shared = self.kernel(self.features[rows], self.features[columns])
        return add_own(shared, rows, columns, np.full(len(rows), self.own)) if self.own else shared
