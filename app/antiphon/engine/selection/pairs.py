"""Sets of pairs."""

from functools import lru_cache

import numpy as np

from antiphon.arrays import Booleans, Integers
from antiphon.errors import InputError


@lru_cache(maxsize=8)
def all_pairs(n_items: int) -> tuple[Integers, Integers]:
    """Shared between callers: do not write to them."""
    a, b = np.triu_indices(n_items, 1)
    return a, b


def pair_codes(a: Integers, b: Integers, n_items: int) -> Integers:
    """A number for each pair, whichever way round it is."""
    codes: Integers = np.minimum(a, b) * n_items + np.maximum(a, b)
    return codes


def allowed(a: Integers, b: Integers, exclude: Integers, n_items: int) -> Booleans:
    if n_items > 1024:
        return ~np.isin(pair_codes(a, b, n_items), pair_codes(exclude[:, 0], exclude[:, 1], n_items))
    free = np.ones((n_items, n_items), bool)
    free[exclude[:, 0], exclude[:, 1]] = free[exclude[:, 1], exclude[:, 0]] = False
    return free.take(a * n_items + b)


def without(a: Integers, b: Integers, exclude: Integers, n_items: int) -> tuple[Integers, Integers]:
    if len(exclude):
        keep = allowed(a, b, exclude, n_items)
        a, b = a[keep], b[keep]
    if not len(a):
        raise InputError("No pair is left to ask: every candidate is excluded.", "no_pair_left")
    return a, b


def random_pair(n_items: int, exclude: Integers, rng: np.random.Generator) -> tuple[int, int]:
    """Uniform over the pairs not excluded, without listing them all."""
    a = rng.integers(n_items, size=16)
    b = (a + rng.integers(1, n_items, size=16)) % n_items
    free = np.flatnonzero(allowed(a, b, exclude, n_items))
    if len(free):
        return int(a[free[0]]), int(b[free[0]])
    a, b = without(*all_pairs(n_items), exclude, n_items)
    chosen = rng.integers(len(a))
    return int(a[chosen]), int(b[chosen])
