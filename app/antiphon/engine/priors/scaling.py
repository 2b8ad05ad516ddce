"""Putting raw features on the scale that the kernels expect."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from antiphon.arrays import Floats
from antiphon.engine.checks import as_features
from antiphon.errors import InputError

# A column that varies by less than this share of its size varies by rounding alone.
_CONSTANT = 1e-12


@dataclass(frozen=True, eq=False)
class Scaler:
    """Z-scores columns, weighs groups equally, and makes the mean squared distance between excerpts 1."""

    centre: Floats
    weight: Floats
    """Zero for a column that is constant or empty. Such columns are dropped."""

    @classmethod
    def fit(cls, features: ArrayLike, groups: Sequence[Hashable] | None = None) -> "Scaler":
        """`features` is (excerpts, columns), with NaN for a gap; `groups` has a label per column."""
        raw = as_features(features, gaps=True)
        labels = [0] * raw.shape[1] if groups is None else list(groups)
        if len(labels) != raw.shape[1]:
            raise InputError(f"There are {raw.shape[1]} features, but {len(labels)} group labels.")
        known = np.maximum((~np.isnan(raw)).sum(0), 1)
        centre = np.nansum(raw, 0) / known
        sd = np.sqrt(np.nansum((raw - centre) ** 2, 0) / known)
        varying = np.flatnonzero(sd > _CONSTANT * np.abs(centre))
        width = Counter(labels[column] for column in varying)
        weight = np.zeros(len(labels))
        weight[varying] = [1 / (sd[c] * np.sqrt(2 * len(width) * width[labels[c]])) for c in varying]
        return cls(centre, weight)

    def transform(self, features: ArrayLike) -> Floats:
        """Scale raw features. A gap takes its column's mean."""
        raw = as_features(features, columns=len(self.centre), gaps=True)
        scaled = ((raw - self.centre) * self.weight)[:, self.weight > 0]
        return np.ascontiguousarray(np.nan_to_num(scaled))
