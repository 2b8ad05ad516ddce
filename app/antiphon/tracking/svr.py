"""The paper's baseline: frame-by-frame RBF support vector regression, tuned by 2-fold cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.engine.priors.kernels import squared_distances
from antiphon.progress import Progress
from antiphon.tracking.frames import song_folds, split

_COSTS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_GAMMAS = (0.03, 0.1, 0.3, 1.0, 3.0)  # times 1 / features
_EPSILON = 0.1  # in standard deviations of the ratings

# Training is quadratic in frames or worse. Neighbouring frames say nearly the same, so they are thinned.
_TUNING_FRAMES = 3000
_TRAINING_FRAMES = 6000
_BLOCK = 1000


@dataclass(frozen=True)
class Svr:
    support: Floats
    weights: Floats
    bias: float
    gamma: float
    spread: float  # held-out error

    def predict(self, song: Floats) -> tuple[Floats, Floats]:
        blocks = (song[start : start + _BLOCK] for start in range(0, len(song), _BLOCK))
        parts = [np.exp(-self.gamma * squared_distances(b, self.support)) @ self.weights for b in blocks]
        return np.concatenate(parts) + self.bias, np.full(len(song), self.spread)


def fit_svr(
    songs: Sequence[Floats], curves: Sequence[Floats], seed: int, progress: Progress
) -> tuple[Svr, dict[str, float]]:
    frames, ratings, owners = _thinned(songs, curves, _TUNING_FRAMES)
    _, owners = np.unique(owners, return_inverse=True)
    folds = split(song_folds(owners.max() + 1, 2, np.random.default_rng(seed))[owners])
    distances = squared_distances(frames, frames) / frames.shape[1]
    errors = np.zeros((len(_GAMMAS), len(_COSTS)))
    for row, gamma in enumerate(_GAMMAS):
        progress("Training the SVR", row, len(_GAMMAS) + 1)
        for train, held in folds:
            kernel = np.exp(-gamma * distances[:, train])
            inside, across = kernel[train], kernel[held]
            for column, cost in enumerate(_COSTS):
                weights, bias = _solve(inside, ratings[train], cost)
                errors[row, column] += ((across @ weights + bias - ratings[held]) ** 2).sum()
    best = np.unravel_index(errors.argmin(), errors.shape)
    gamma, cost = _GAMMAS[best[0]] / frames.shape[1], _COSTS[best[1]]
    model = _trained(*_thinned(songs, curves, _TRAINING_FRAMES)[:2], gamma, cost)
    progress("Training the SVR", len(_GAMMAS) + 1, len(_GAMMAS) + 1)
    return replace(model, spread=float(np.sqrt(errors.min() / len(ratings)))), {"cost": cost, "gamma": gamma}


def _trained(frames: Floats, ratings: Floats, gamma: float, cost: float) -> Svr:
    kernel = squared_distances(frames, frames)
    kernel *= -gamma
    weights, bias = _solve(np.exp(kernel, out=kernel), ratings, cost)
    used = weights != 0
    return Svr(frames[used], weights[used], bias, gamma, 0.0)


def _solve(kernel: Floats, ratings: Floats, cost: float) -> tuple[Floats, float]:
    """A weight for each frame, and the bias. A kernel made by BLAS is several times faster than libsvm's."""
    from sklearn.svm import SVR

    scale = ratings.std() or 1.0
    machine = SVR(kernel="precomputed", C=cost, epsilon=_EPSILON).fit(kernel, ratings / scale)
    weights = np.zeros(len(ratings))
    weights[machine.support_] = scale * machine.dual_coef_[0]
    return weights, float(scale * machine.intercept_[0])


def _thinned(songs: Sequence[Floats], curves: Sequence[Floats], most: int) -> tuple[Floats, Floats, Integers]:
    """Evenly spaced rated frames: their features, their ratings and the song that each is from."""
    ratings = np.concatenate(curves)
    rated = np.flatnonzero(~np.isnan(ratings))
    kept = rated[np.linspace(0, len(rated) - 1, min(most, len(rated))).round().astype(int)]
    owners = np.repeat(np.arange(len(songs)), [len(song) for song in songs])
    return np.concatenate(songs)[kept], ratings[kept], owners[kept]
