"""A song's overall level: Gaussian-process regression on its features' means and deviations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from antiphon.arrays import Floats
from antiphon.engine.priors.kernels import squared_distances
from antiphon.tracking.frames import FrameScaler

_GAMMAS = (0.03, 0.3, 1.0)  # on distances whose mean square is 1; the first is nearly linear
_DEVIATION_WEIGHTS = (0.0, 0.5)
_PENALTIES = np.geomspace(1e-3, 30, 10)  # times gamma, which is about the kernel's variation
_OFFSET_VARIANCE = 10.0  # a loose prior on the mean level


@dataclass(frozen=True)
class Level:
    """An average of several regressions, each weighted by how well it predicts a song left out."""

    centre: Floats
    gain: Floats
    songs: Floats  # (songs, 2D) scaled summaries
    kernels: Floats  # (kernels, 2): gamma, and the weight of the deviations
    weights: Floats  # (kernels, songs)
    offset: float
    usual_gap: float  # from a training song to its nearest neighbour

    def predict(self, song: Floats) -> tuple[float, float]:
        """The level, and how far the song is from any training song, where 1 is usual."""
        summary = FrameScaler(self.centre, self.gain)(_summary(song)[None])
        level = sum(
            _kernel(summary, self.songs, *kernel)[0] @ weights
            for kernel, weights in zip(self.kernels, self.weights, strict=True)
        )
        gap = np.sqrt(squared_distances(summary, self.songs).min())
        return self.offset + float(level), float(gap / self.usual_gap)


def fit_level(songs: Sequence[Floats], levels: Floats) -> tuple[Level, Floats]:
    """The model, and each song's level as predicted from the other songs (exact leave-one-out)."""
    summaries = np.array([_summary(song) for song in songs])
    scaler = FrameScaler.fit([summaries])
    summaries = scaler(summaries)
    offset = float(levels.mean())
    kernels = np.array([(gamma, weight) for gamma in _GAMMAS for weight in _DEVIATION_WEIGHTS])
    duals, misses = [], []
    for gamma, weight in kernels:
        values, vectors = np.linalg.eigh(_kernel(summaries, summaries, gamma, weight))
        inverses = 1 / (np.maximum(values, 0) + gamma * _PENALTIES[:, None])
        duals.append(inverses * ((levels - offset) @ vectors) @ vectors.T)
        misses.append(duals[-1] / (inverses @ (vectors**2).T))
    # Each setting counts as its held-out likelihood, so few songs give a broad average and many a choice.
    errors = np.mean(np.square(misses), axis=2) + 1e-30
    shares = (errors.min() / errors) ** (len(songs) / 4)
    shares = (shares / shares.sum())[:, :, None]
    gaps = squared_distances(summaries, summaries)
    np.fill_diagonal(gaps, np.inf)
    usual_gap = float(np.sqrt(gaps.min(axis=1)).mean()) or 1.0
    weights = (shares * duals).sum(axis=1)
    model = Level(scaler.centre, scaler.gain, summaries, kernels, weights, offset, usual_gap)
    return model, levels - (shares * misses).sum(axis=(0, 1))


def _summary(song: Floats) -> Floats:
    return np.concatenate([song.mean(axis=0), song.std(axis=0)])


def _kernel(rows: Floats, others: Floats, gamma: float, deviation_weight: float) -> Floats:
    stretch = np.repeat([1, deviation_weight], rows.shape[1] // 2)
    stretch = stretch / np.sqrt(2 * stretch @ stretch)
    return np.exp(-gamma * squared_distances(rows * stretch, others * stretch)) + _OFFSET_VARIANCE
