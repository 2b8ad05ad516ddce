"""Cutting one excerpt from one file."""

from dataclasses import dataclass

import numpy as np

from antiphon import limits
from antiphon.arrays import Samples
from antiphon.audio import RATE
from antiphon.audio.decode import open_audio, read_window
from antiphon.audio.loudness import SILENCE_LUFS, amplitude, integrated_loudness, true_peak
from antiphon.audio.recipe import SHORTEST_SECONDS, Recipe
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError, LimitError

# A file that falls short by less than this is not worth a notice.
_UNNOTICED_SECONDS = 0.05
# Less than this is rounding, as when a file was resampled, and no cut.
_UNCUT_SECONDS = 0.0005
_SLIVER_SECONDS = 0.5
_PADDING_SECONDS, _PADDING_SHARE = 0.08, 0.02


@dataclass(frozen=True)
class Cut:
    """Where an excerpt lies in its file, and its loudness (LUFS) and true peak (dBTP) before levelling."""

    id: str
    start: float
    seconds: float
    loudness: float
    peak: float
    truncated: bool
    to_end: bool
    """The excerpt ends where its file does."""
    lowered: float = 0.0
    """In dB below the recipe's level, for an excerpt that would clip there."""
    levelled_as: float | None = None
    """The loudness of the reference whose gain this excerpt shares."""

    def gain(self, recipe: Recipe) -> float:
        return (
            recipe.gain_from(self.loudness if self.levelled_as is None else self.levelled_as) - self.lowered
        )

    def is_short(self, recipe: Recipe) -> bool:
        return recipe.seconds is not None and self.seconds < recipe.seconds - _UNNOTICED_SECONDS


def measure_cut(source: AudioSource, recipe: Recipe) -> Cut:
    with open_audio(source) as reader:
        start, seconds = window(source.name, reader.info.seconds, recipe)
        samples = read_window(reader, source.name, start, seconds)
    to_end = start + seconds > reader.info.seconds - _UNCUT_SECONDS
    return measured(source, samples, recipe, start, to_end, reader.info.truncated)


def measured(
    source: AudioSource, samples: Samples, recipe: Recipe, start: float, to_end: bool, truncated: bool
) -> Cut:
    seconds = len(samples) / RATE
    loudness = integrated_loudness(faded_by(recipe, samples, start, to_end))
    if loudness <= SILENCE_LUFS:
        raise InputError(f"{source.name} is silent from {start:.1f} s to {start + seconds:.1f} s.")
    return Cut(source.id, start, seconds, loudness, true_peak(samples), truncated, to_end)


def render_cut(source: AudioSource, cut: Cut, recipe: Recipe) -> Samples:
    with open_audio(source) as reader:
        samples = read_window(reader, source.name, cut.start, cut.seconds)
    faded_by(recipe, samples, cut.start, cut.to_end)
    samples *= amplitude(cut.gain(recipe))
    return samples


def faded_by(recipe: Recipe, samples: Samples, start: float, to_end: bool, rate: int = RATE) -> Samples:
    """Fade, in place, an excerpt that begins `start` seconds into its file."""
    always = recipe.fade_at == "ends"
    first, last = always or start > _UNCUT_SECONDS, always or not to_end
    return faded(samples, recipe.fade, first=first, last=last, rate=rate)


def faded(
    samples: Samples, seconds: float, *, first: bool = True, last: bool = True, rate: int = RATE
) -> Samples:
    """Fade the ends in place, over at most a quarter of the sound each."""
    if length := min(round(seconds * rate), len(samples) // 4):
        ramp = np.sin(np.linspace(0, np.pi / 2, length, dtype=np.float32))[:, None] ** 2
        if first:
            samples[:length] *= ramp
        if last:
            samples[-length:] *= ramp[::-1]
    return samples


def require_length(name: str, length: float) -> None:
    if length < SHORTEST_SECONDS:
        raise InputError(
            f"{name} is too short: it lasts {length:.3g} s, and {SHORTEST_SECONDS} s is the least."
        )


def latest_start(length: float, wanted: float = _SLIVER_SECONDS) -> float:
    """A start that leaves only a sliver of the file is a mistake, unless a sliver is wanted."""
    return max(0.0, length - min(wanted, _SLIVER_SECONDS))


def is_only_padded(length: float, recipe: Recipe) -> bool:
    """Longer than wanted by what an MP3 or AAC encoder adds. To cut that would fade the clip's own ends."""
    wanted = recipe.seconds or length
    is_near = 0 < length - wanted <= min(_PADDING_SECONDS, _PADDING_SHARE * wanted)
    return is_near and recipe.start in ("middle", 0) and recipe.fade_at == "cuts"


def window(name: str, length: float, recipe: Recipe) -> tuple[float, float]:
    """The start and seconds of the excerpt of a file of this length."""
    require_length(name, length)
    wanted = recipe.seconds or length
    if is_only_padded(length, recipe) and length <= limits.EXCERPT_SECONDS:
        return 0.0, length
    start = max(0.0, (length - wanted) / 2) if recipe.start == "middle" else float(recipe.start)
    seconds = min(wanted, length - start)
    if start > latest_start(length, wanted):
        raise InputError(f"{name} is too short to start at {start:g} s: it lasts {length:.1f} s.")
    if seconds > limits.EXCERPT_SECONDS:
        raise LimitError(
            f"{name} is too long to use whole: it lasts {seconds:.0f} s, and the limit for an excerpt is "
            f"{limits.EXCERPT_SECONDS} s."
        )
    return start, seconds
