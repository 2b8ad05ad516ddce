"""How a curve moves about its song's level: ridge regression on a context, with songs weighted equally."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.tracking.context import HeardSoFar

_PENALTIES = np.geomspace(1e-4, 10, 11)  # times the mean variance of a column
_BATCH_FRAMES = 4096


@dataclass(frozen=True)
class Movement:
    context: HeardSoFar
    weights: Floats
    fold_weights: Floats  # (folds, columns), each fitted without that fold
    penalty: float
    skill: float  # the correlation of held-out predictions with the movement of the ratings


def fit_movement(
    context: HeardSoFar, songs: Sequence[Floats], curves: Sequence[Floats], folds: Integers
) -> Movement:
    """Each fold is reduced to its normal equations, so trying a penalty costs no pass over the frames."""
    members = [np.flatnonzero(folds == fold).tolist() for fold in range(folds.max() + 1)]
    parts = [_normal_equations(context, [(songs[i], curves[i]) for i in member]) for member in members]
    gram, moment = np.sum([g for g, _ in parts], axis=0), np.sum([m for _, m in parts], axis=0)
    ridges = _PENALTIES * (np.trace(gram) / len(gram) + 1e-6)
    paths = np.array([_ridge_path(gram - g, moment - m, ridges) for g, m in parts])
    agreement = sum(path @ m for path, (_, m) in zip(paths, parts, strict=True))
    power = sum(((path @ g) * path).sum(axis=1) for path, (g, _) in zip(paths, parts, strict=True))
    variance = sum(np.nanvar(curve) for curve in curves)
    # Judged by correlation: the blend sets the size of the movement afterwards.
    skills = agreement / np.sqrt(np.maximum(power * variance, 1e-300))
    best = int(skills.argmax())
    weights = np.linalg.solve(gram + ridges[best] * np.eye(len(gram)), moment)
    return Movement(context, weights, paths[:, best], float(_PENALTIES[best]), float(skills[best]))


def _normal_equations(context: HeardSoFar, pairs: Sequence[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    total: Floats = np.zeros(())
    batch = []
    for done, (song, curve) in enumerate(pairs, 1):
        rated = ~np.isnan(curve)
        ratings = curve[rated] - curve[rated].mean()
        rows = np.column_stack([context.columns(song)[rated], ratings.astype(np.float32)])
        batch.append((rows - rows.mean(axis=0)) / np.float32(np.sqrt(len(rows))))
        if done == len(pairs) or sum(map(len, batch)) >= _BATCH_FRAMES:
            block = np.concatenate(batch)
            total = total + (block.T @ block).astype(float)
            batch = []
    return total[:-1, :-1], total[:-1, -1]


def _ridge_path(gram: Floats, moment: Floats, ridges: Floats) -> Floats:
    """(penalties, columns): the weights at every penalty, from one eigendecomposition."""
    values, vectors = np.linalg.eigh(gram)
    path: Floats = (moment @ vectors / (np.maximum(values, 0) + ridges[:, None])) @ vectors.T
    return path
