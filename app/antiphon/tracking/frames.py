"""Songs as (frames, D) arrays at 2 Hz: checking, scaling and the relative representation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from antiphon.arrays import Floats, Integers, ratio
from antiphon.errors import InputError

FRAME_SECONDS = 0.5

# Audio features have heavy tails: one silent frame can lie hundreds of deviations out.
_FARTHEST = 4.0


def frame_times(count: int) -> Floats:
    return np.arange(count, dtype=float) * FRAME_SECONDS


def checked_song(song: ArrayLike, name: str = "The song") -> Floats:
    """`song` as floats, with NaN for every value that is missing or infinite."""
    frames = _numbers(song, name)
    if frames.ndim != 2 or 0 in frames.shape:
        raise InputError(f"{name} must be a (frames, features) array, but has shape {frames.shape}.")
    return np.where(np.isinf(frames), np.nan, frames) if np.isinf(frames).any() else frames


def checked_ratings(
    songs: Sequence[ArrayLike], curves: Sequence[ArrayLike]
) -> tuple[list[Floats], list[Floats]]:
    """The songs that have a rated frame, and their curves. NaN marks a frame that was not rated."""
    if len(songs) != len(curves):
        raise InputError(f"There are {len(songs)} songs but {len(curves)} curves.")
    kept_songs: list[Floats] = []
    kept_curves: list[Floats] = []
    for index, (given_song, given_curve) in enumerate(zip(songs, curves, strict=True)):
        song, curve = checked_song(given_song, f"Song {index}"), _numbers(given_curve, f"Curve {index}")
        if curve.shape != (len(song),):
            raise InputError(f"Song {index} has {len(song)} frames, but its curve has shape {curve.shape}.")
        if np.isinf(curve).any():
            raise InputError(f"Curve {index} holds an infinite value.")
        if kept_songs and song.shape[1] != kept_songs[0].shape[1]:
            raise InputError(
                f"Song {index} has {song.shape[1]} features; those before have {kept_songs[0].shape[1]}."
            )
        if not np.isnan(curve).all():
            kept_songs.append(song)
            kept_curves.append(curve)
    if sum(np.isfinite(curve).sum() for curve in kept_curves) < 2:
        raise InputError("A tracker needs rated songs to learn from, and these have under two rated frames.")
    return kept_songs, kept_curves


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} is not an array of numbers.") from None


def relative_features(song: Floats) -> Floats:
    """(frames, 2D): each frame's difference from the song's mean, then that mean (Imbrasaitė et al. 2013)."""
    known = ~np.isnan(song)
    mean = ratio(np.where(known, song, 0).sum(axis=0), known.sum(axis=0))
    return np.hstack([song - mean, np.broadcast_to(mean, song.shape)])


@dataclass(frozen=True)
class FrameScaler:
    """Clipped z-scores. A missing value, or a feature that never varied in training, becomes 0."""

    centre: Floats
    gain: Floats

    @classmethod
    def fit(cls, songs: Sequence[Floats]) -> "FrameScaler":
        count = np.maximum(sum((~np.isnan(song)).sum(axis=0) for song in songs), 1)
        centre = sum(np.nansum(song, axis=0) for song in songs) / count
        spread = np.sqrt(sum(np.nansum((song - centre) ** 2, axis=0) for song in songs) / count)
        varies = spread > 1e-10 * np.abs(centre)
        return cls(centre, np.divide(1, spread, out=np.zeros_like(spread), where=varies))

    def __call__(self, song: Floats) -> Floats:
        scores: Floats = np.clip((song - self.centre) * self.gain, -_FARTHEST, _FARTHEST)
        scores[np.isnan(scores)] = 0
        return scores


def song_folds(songs: int, folds: int, rng: np.random.Generator) -> Integers:
    """A fold for each song. Frames of one song are alike, so they are never split between folds."""
    return rng.permutation(songs) % min(folds, songs)


def split(folds: Integers) -> list[tuple[Integers, Integers]]:
    """(training songs, held-out songs) for each fold."""
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]
