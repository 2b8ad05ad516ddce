"""Training a CCNF: bounded L-BFGS, seeded restarts, and size and penalties chosen by cross-validation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from antiphon.arrays import Floats
from antiphon.errors import ConvergenceError
from antiphon.progress import Progress
from antiphon.tracking.chain import Chains, NeuralField
from antiphon.tracking.frames import song_folds, split
from antiphon.tracking.metrics import song_rmse

_LOG_BOUNDS = (-6.0, 12.0)  # of α and β; past these the precision matrix loses its Cholesky factor
_LABEL_RANGE = (0.1, 0.9)  # a sigmoid never reaches 0 or 1
_ITERATIONS = 120
_RESTARTS = 3


@dataclass(frozen=True)
class CcnfHyperparameters:
    """A CCNF's size and its L2 penalties."""

    neurons: int = 10
    weight_penalty: float = 50.0  # on θ, as a prior: it counts for less as frames are added
    steady_factor: float = 1.0  # multiplies the penalty of features that are constant through a song
    precision_penalty: float = 0.0  # on α and β, per frame


_SEARCH: dict[str, tuple[float, ...]] = {
    "weight_penalty": (1.0, 4.0, 15.0, 50.0, 200.0, 1000.0),
    "steady_factor": (1.0, 5.0),
    "precision_penalty": (0.0, 1e-7),
    "neurons": (5, 10, 20, 30),
}


@dataclass(frozen=True)
class Ccnf:
    theta: Floats
    alpha: Floats
    beta: float
    offset: float  # a rating is offset + scale × the field's value
    scale: float
    widening: float  # held-out error over the field's own standard deviation

    def predict(self, song: Floats) -> tuple[Floats, Floats]:
        chains, field = Chains([song]), NeuralField(self.theta, self.alpha, self.beta)
        spread = self.widening * self.scale * np.sqrt(chains.variance(field))
        return self.offset + self.scale * chains.mean(field), spread


def fit_ccnf(
    songs: Sequence[Floats], curves: Sequence[Floats], seed: int, progress: Progress
) -> tuple[Ccnf, dict[str, float]]:
    """Search one setting at a time by 2-fold cross-validation, then keep the best of a few restarts."""
    steady = np.all([np.ptp(song, axis=0) == 0 for song in songs], axis=0)
    folds = [
        (_Training([songs[i] for i in train], [curves[i] for i in train], steady), held)
        for train, held in split(song_folds(len(songs), 2, np.random.default_rng(seed)))
    ]

    @cache
    def held_out(setting: CcnfHyperparameters) -> tuple[float, float]:
        """Mean RMSE per song, and the widening that would make the band fit the errors."""
        errors, surprises = [], []
        for training, held in folds:
            model, _ = training.run(setting, seed)
            for index in held:
                mean, spread = model.predict(songs[index])
                errors.append(song_rmse(curves[index], mean))
                surprises.append(np.nanmean(((curves[index] - mean) / spread) ** 2))
        return float(np.mean(errors)), float(np.sqrt(np.mean(surprises)))

    best = CcnfHyperparameters()
    search = {name: values for name, values in _SEARCH.items() if name != "steady_factor" or steady.any()}
    total = len(search) + _RESTARTS
    for done, (name, values) in enumerate(search.items()):
        progress("Training the CCNF", done, total)
        best = min((replace(best, **{name: value}) for value in values), key=held_out)  # type: ignore[arg-type]
    everything = _Training(songs, curves, steady)
    runs = []
    for restart in range(_RESTARTS):
        runs.append(everything.run(best, seed + restart))
        progress("Training the CCNF", len(search) + restart + 1, total)
    model, _ = min(runs, key=lambda run: run[1])
    return replace(model, widening=held_out(best)[1]), asdict(best)


class _Training:
    """One training set, ready for many runs. Each unbroken stretch of rated frames is a chain."""

    def __init__(self, songs: Sequence[Floats], curves: Sequence[Floats], steady: Floats) -> None:
        stretches = [(s[run], c[run]) for s, c in zip(songs, curves, strict=True) for run in _rated_runs(c)]
        # Single precision halves the time, and its noise is far below the stopping tolerance.
        self._chains = Chains([song for song, _ in stretches], np.float32)
        ratings = np.concatenate([curve for _, curve in stretches])
        low, high = _LABEL_RANGE
        self._scale = float(np.ptp(ratings) or 1) / (high - low)
        self._offset = float(ratings.min()) - low * self._scale
        self._curve = (ratings - self._offset) / self._scale
        self._steady = steady

    def run(self, setting: CcnfHyperparameters, seed: int) -> tuple[Ccnf, float]:
        """The fitted model and its penalised loss."""
        size, frames = setting.neurons, len(self._curve)
        factors = np.r_[np.where(self._steady, setting.steady_factor, 1), 0][:, None]
        # The field averages its neurons, so this keeps a penalty's meaning the same at every size.
        penalty = setting.weight_penalty * factors / (size * frames)

        def unpacked(vector: Floats) -> NeuralField:
            precisions = np.exp(vector[: size + 1])
            return NeuralField(vector[size + 1 :].reshape(-1, size), precisions[:-1], float(precisions[-1]))

        def loss(vector: Floats) -> tuple[float, Floats]:
            field = unpacked(vector)
            value, slope = self._chains.log_likelihood(field, self._curve)
            precisions = np.r_[field.alpha, field.beta]
            costs = setting.precision_penalty * precisions**2
            gradient = np.r_[
                2 * costs - precisions * np.r_[slope.alpha, slope.beta] / frames,
                (2 * penalty * field.theta - slope.theta / frames).ravel(),
            ]
            return (penalty * field.theta**2).sum() + costs.sum() - value / frames, gradient

        start = self._start(size, np.random.default_rng(seed))
        bounds = [_LOG_BOUNDS] * (size + 1) + [(None, None)] * (len(start) - size - 1)
        options = {"maxiter": _ITERATIONS, "ftol": 1e-7}
        result = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        if not np.isfinite(result.fun):
            raise ConvergenceError("The CCNF's training diverged.")
        field = unpacked(result.x)
        return Ccnf(field.theta, field.alpha, field.beta, self._offset, self._scale, 1.0), float(result.fun)

    def _start(self, size: int, rng: np.random.Generator) -> Floats:
        """Small random weights, and the α and β that give the ratings' own variance and roughness."""
        width = len(self._steady)
        theta = rng.normal(scale=0.1 / np.sqrt(width), size=(width + 1, size))
        theta[-1] += logit(self._curve.mean())
        variance = self._curve.var() + 1e-6
        beta = 1 / (2 * (np.diff(self._curve) ** 2).sum() / len(self._curve) + 1e-6)
        total = min(1 / (2 * variance), 1 / (4 * variance**2 * beta))
        logs = np.clip(np.log([total / size] * size + [beta]), *_LOG_BOUNDS)
        return np.concatenate([logs, theta.ravel()])


def _rated_runs(curve: Floats) -> list[slice]:
    edges = np.flatnonzero(np.diff(np.r_[False, ~np.isnan(curve), False]))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]
