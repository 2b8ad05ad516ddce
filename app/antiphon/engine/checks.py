"""Checks on what callers hand to the engine."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from antiphon.arrays import Floats, Integers
from antiphon.errors import InputError


def one_of(value: str, choices: Sequence[str], name: str) -> None:
    if value not in choices:
        raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")


def as_excerpts(values: ArrayLike, n_items: int, name: str) -> Integers:
    array = np.asarray(values)
    if not array.size:
        return array.astype(np.intp)
    if array.dtype.kind not in "iu":
        raise InputError(f"{name} must hold excerpts' numbers as integers, not {array.dtype.name}.")
    array = array.astype(np.intp)
    # Seen as unsigned, a negative number is too large, so one pass finds both faults.
    if array.view(np.uintp).max() >= n_items:
        wrong = array[(array < 0) | (array >= n_items)].flat[0]
        raise InputError(f"{name} holds {wrong}, but the excerpts are numbered 0 to {n_items - 1}.")
    return array


def as_pairs(pairs: ArrayLike | None, n_items: int, name: str) -> Integers:
    array = as_excerpts(() if pairs is None else pairs, n_items, name)
    if not array.size:
        return array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        raise InputError(f"{name} must have the shape (pairs, 2), not {array.shape}.")
    refuse_self_pairs(array[:, 0], array[:, 1])
    return array


def refuse_self_pairs(a: Integers, b: Integers) -> None:
    same = a == b
    if same.any():
        raise InputError(f"Excerpt {a[same][0]} is compared with itself.")


def as_features(values: ArrayLike, *, columns: int | None = None, gaps: bool = False) -> Floats:
    """A private (excerpts, features) copy. `gaps` allows NaN for a missing value."""
    try:
        features = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"Features must be a table of numbers: {error}.") from None
    if features.ndim != 2:
        raise InputError(f"Features must have the shape (excerpts, features), not {features.shape}.")
    if columns is not None and features.shape[1] != columns:
        raise InputError(f"The model takes {columns} features, but these have {features.shape[1]}.")
    wrong = np.isinf(features) if gaps else ~np.isfinite(features)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise InputError(f"Feature {column} of excerpt {row} is {features[row, column]}.")
    return features
