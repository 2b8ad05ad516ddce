"""Small problems for the engine's tests."""

import numpy as np

from antiphon.analysis.simulation import simulate_listeners


def random_pairs(n_items, count, rng):
    a = rng.integers(n_items, size=count)
    return np.column_stack([a, (a + rng.integers(1, n_items, size=count)) % n_items])


def problem(n_items, count, seed=0, people=1, n_features=3, **tastes):
    """Scaled features, listeners whose consensus is the first feature, and their answers."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(n_items, n_features)) / np.sqrt(2 * n_features)
    listeners = simulate_listeners(people, rng=rng, features=features, consensus=features[:, 0], **tastes)
    return (
        features,
        listeners,
        [one.answer(random_pairs(n_items, count, rng), rng).wins() for one in listeners],
    )
