"""What a rater has heard so far: causal summaries of a song's frames at several time scales."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.signal import lfilter

from antiphon.arrays import Floats, Samples
from antiphon.tracking.frames import FRAME_SECONDS, frame_times

Form = Literal["linear", "from_rest", "relative", "variety", "surprise", "nonlinear", "time"]


@dataclass(frozen=True)
class HeardSoFar:
    """A recipe that turns a song into the columns of a linear model."""

    form: Form
    scales: Floats  # seconds of memory: short, middle and long
    lag: float = 0.0  # seconds by which ratings trail the music
    mixing: Floats | None = None  # (D + 1, units): the fixed random layer of the nonlinear form

    def columns(self, song: Floats) -> Samples:
        if self.form == "time":
            return time_columns(len(song)).astype(np.float32)
        late = np.maximum(np.arange(len(song)) - round(self.lag / FRAME_SECONDS), 0)
        return np.vstack(self._memories(song.T.astype(np.float32, order="C"))).T[late]

    def _memories(self, heard: Samples) -> list[Samples]:
        short, middle, long = self.scales
        relative = heard - heard.mean(axis=1, keepdims=True)
        if self.form == "from_rest":  # memory starts at the average song, as a slider starts in the middle
            return [remembered(heard, scale, from_rest=True) for scale in self.scales]
        if self.form == "relative":  # memory starts at this song's average
            return [remembered(relative, scale, from_rest=True) for scale in self.scales]
        if self.form == "surprise":  # how far the music is from its own average, in either direction
            both = np.vstack([heard, np.abs(remembered(relative, short, from_rest=True))])
            return [remembered(both, (short + middle) / 2), remembered(both, (middle + long) / 2)]
        if self.mixing is not None:
            mixing = self.mixing.astype(np.float32)
            units = np.maximum(mixing[:-1].T @ remembered(heard, short) + mixing[-1][:, None], 0)
            return [remembered(units, middle), remembered(units, long)]
        means = [remembered(heard, scale) for scale in self.scales]
        if self.form == "variety":  # how much each feature has varied of late
            means.append(np.sqrt(np.maximum(remembered(heard**2, middle) - means[1] ** 2, 0)))
        return means


def remembered(series: Samples, seconds: float, from_rest: bool = False) -> Samples:
    """The exponentially weighted mean of each row of (D, frames), up to and including each frame."""
    if seconds == 0:
        return series
    kept = np.exp(-FRAME_SECONDS / seconds)
    means: Samples = lfilter(np.float32([1 - kept]), np.float32([1, -kept]), series)  # type: ignore[arg-type]
    if not from_rest:
        means /= (1 - kept ** np.arange(1, series.shape[1] + 1)).astype(np.float32)
    return means


def time_columns(frames: int) -> Floats:
    """Smooth shapes in the time since the start, and in the share of the song that has passed."""
    times, share = frame_times(frames), np.arange(frames) / frames
    return np.column_stack([np.exp(-times / 16), np.exp(-times / 64), share, share**2])
