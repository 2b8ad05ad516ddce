"""The default tracker: a song's level and its movement, modelled apart, each by an average of models.

Time scales, lag, penalties and blend weights all come from cross-validation over the training songs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy.optimize import nnls

from antiphon.arrays import Floats, Integers
from antiphon.progress import Progress
from antiphon.tracking.context import Form, HeardSoFar
from antiphon.tracking.frames import song_folds
from antiphon.tracking.level import Level, fit_level
from antiphon.tracking.movement import Movement, fit_movement

_SCALES = ((0.0, 1.0, 4.0), (2.0, 8.0, 32.0), (6.0, 18.0, 54.0))
_LAGS = (0.5, 1.0, 2.0, 3.0, 4.0, 6.0)
_COMPANIONS: tuple[Form, ...] = ("from_rest", "relative", "variety", "surprise", "time")
_UNITS = 192
_RANDOM_LAYERS = 3
_FOLDS = 5
_WIDEST = 260  # more features than this are reduced to their principal components
_MOST_LEVELS = 2500  # the level's cost is cubic in songs
# How firmly blend weights are held to their prior: an equal share each, and the level model alone.
_MOVEMENT_PRECISION, _LEVEL_PRECISION = 10.0, 2.0


@dataclass(frozen=True)
class BlendMember:
    context: HeardSoFar
    weights: Floats


@dataclass(frozen=True)
class Blend:
    members: list[BlendMember]
    level: Level
    # The level is level_weights @ (1, the level model's answer, the mean of the members' answers).
    level_weights: Floats
    level_error: float
    movement_error: float
    components: Floats | None = None

    def predict(self, song: Floats) -> tuple[Floats, Floats]:
        level, strangeness = self.level.predict(song)
        narrow = song if self.components is None else song @ self.components
        moving = sum((m.context.columns(narrow) @ m.weights for m in self.members), np.zeros(len(song)))
        mean = self.level_weights @ [1, level, moving.mean()] + moving - moving.mean()
        spread = np.hypot(self.level_error * max(strangeness, 1), self.movement_error)
        return mean, np.full(len(song), spread)


def fit_blend(
    songs: Sequence[Floats], curves: Sequence[Floats], seed: int, progress: Progress
) -> tuple[Blend, dict[str, float]]:
    rng = np.random.default_rng(seed)
    components = _principal_components(songs)
    narrow = songs if components is None else [song @ components for song in songs]
    folds = song_folds(len(songs), _FOLDS, rng)
    movements = _movements(narrow, curves, folds, rng, progress)
    held_out = [
        np.column_stack([m.context.columns(song) @ m.fold_weights[fold] for m in movements.values()])
        for song, fold in zip(narrow, folds, strict=True)
    ]
    shares, movement_error = _movement_shares(held_out, curves)

    moving = [columns @ shares for columns in held_out]
    # The level that each song would have if its unrated frames had been rated too.
    levels = np.array([np.nanmean(c - m + m.mean()) for c, m in zip(curves, moving, strict=True)])
    some = rng.permutation(len(songs))[:_MOST_LEVELS]
    level, left_out = fit_level([songs[i] for i in some], levels[some])
    # What moves a rating within a song may also set songs apart, which counts most when they are few.
    guesses = np.column_stack([left_out, [moving[i].mean() for i in some]])
    centred = guesses - guesses.mean(axis=0)
    slopes, level_error = _shrunk_shares(
        centred, levels[some] - level.offset, len(some), np.array([1.0, 0]), _LEVEL_PRECISION
    )
    level_weights = np.r_[level.offset - guesses.mean(axis=0) @ slopes, slopes]

    weighted = zip(movements.values(), shares, strict=True)
    members = [BlendMember(m.context, share * m.weights) for m, share in weighted if share > 0]
    linear = movements["linear"]
    chosen = {
        "shortest_scale": float(linear.context.scales[0]),
        "longest_scale": float(linear.context.scales[-1]),
        "lag": linear.context.lag,
        "penalty": linear.penalty,
    } | {f"{name}_weight": float(share) for name, share in zip(movements, shares, strict=True)}
    return Blend(members, level, level_weights, level_error, movement_error, components), chosen


def _movements(
    songs: Sequence[Floats],
    curves: Sequence[Floats],
    folds: Integers,
    rng: np.random.Generator,
    progress: Progress,
) -> dict[str, Movement]:
    """Find the time scales and lag with the linear model, then fit its companions with the same ones."""
    total, steps = len(_SCALES) + len(_LAGS) + len(_COMPANIONS) + _RANDOM_LAYERS, count()

    def fitted(context: HeardSoFar) -> Movement:
        progress("Training the tracker", next(steps), total)
        return fit_movement(context, songs, curves, folds)

    linear = max(
        (fitted(HeardSoFar("linear", np.array(scales))) for scales in _SCALES), key=lambda m: m.skill
    )
    for lag in _LAGS:
        later = fitted(replace(linear.context, lag=lag))
        if later.skill > linear.skill:
            linear = later
        elif lag >= linear.context.lag + 1:
            break
    movements = {"linear": linear}
    for form in _COMPANIONS:
        movements[form] = fitted(replace(linear.context, form=form))
    width = songs[0].shape[1]
    for layer in range(1, _RANDOM_LAYERS + 1):
        mixing = np.vstack([rng.normal(0, width**-0.5, (width, _UNITS)), rng.normal(0, 0.7, _UNITS)])
        movements[f"nonlinear_{layer}"] = fitted(replace(linear.context, form="nonlinear", mixing=mixing))
    progress("Training the tracker", total, total)
    return movements


def _movement_shares(held_out: Sequence[Floats], curves: Sequence[Floats]) -> tuple[Floats, float]:
    blocks = []
    for columns, curve in zip(held_out, curves, strict=True):
        rows = np.column_stack([columns, curve])[~np.isnan(curve)]
        blocks.append((rows - rows.mean(axis=0)) / np.sqrt(len(rows)))
    rows = np.concatenate(blocks)
    members = rows.shape[1] - 1
    return _shrunk_shares(
        rows[:, :-1], rows[:, -1], len(curves), np.full(members, 1 / members), _MOVEMENT_PRECISION
    )


def _shrunk_shares(
    guesses: Floats, truth: Floats, songs: int, prior: Floats, precision: float
) -> tuple[Floats, float]:
    """Non-negative weights for held-out guesses, pulled toward `prior`, and the error per song that is left.

    The pull is in proportion to the unexplained variance, so a member that is plainly right is believed.
    """
    unexplained = nnls(guesses, truth)[1] ** 2 / songs
    pull = np.sqrt(precision * unexplained) + 1e-12
    shares: Floats = nnls(np.vstack([guesses, pull * np.eye(len(prior))]), np.r_[truth, pull * prior])[0]
    return shares, float(np.linalg.norm(guesses @ shares - truth) / np.sqrt(max(songs - 1, 1)))


def _principal_components(songs: Sequence[Floats]) -> Floats | None:
    if songs[0].shape[1] <= _WIDEST:
        return None
    from sklearn.utils.extmath import randomized_svd

    frames = np.concatenate(songs)
    frames = frames[:: len(frames) // 5000 + 1]
    components: Floats = randomized_svd(frames, min(_WIDEST, len(frames)), random_state=0)[2].T
    return components / (float((frames @ components).std()) or 1.0)
