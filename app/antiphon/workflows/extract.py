"""Features of clips, folders and whole songs: cached by the audio's hash, and computed on all cores."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from antiphon.arrays import Floats, Samples
from antiphon.audio.batches import each_source
from antiphon.audio.cut import Cut, faded, render_cut, require_length
from antiphon.audio.decode import decode, open_audio, standardised, stored_blocks
from antiphon.audio.encode import quantised
from antiphon.audio.levelling import plan_excerpts
from antiphon.audio.loudness import SILENCE_LUFS, Meter, amplitude, gated_loudness, integrated_loudness
from antiphon.audio.recipe import Loudness, Recipe
from antiphon.audio.source import AudioSource, notes_on_names
from antiphon.errors import InputError
from antiphon.features.cache import FeatureCache
from antiphon.features.frames import FRAME_COLUMNS, frames_of_signal
from antiphon.features.framing import to_signal
from antiphon.features.groups import COLUMNS
from antiphon.features.summary import sliding_windows, summarise, window_starts
from antiphon.formats.audio_sources import list_audio
from antiphon.progress import Progress, silent

_EXTRACTING = "Extracting features"
_USUAL = Recipe()


@dataclass(frozen=True)
class Extraction:
    """A row of features for each excerpt, and the recipe as it was applied."""

    table: pd.DataFrame
    recipe: Recipe
    notices: list[str]


def clip_features(clips: Sequence[AudioSource], *, progress: Progress = silent) -> pd.DataFrame:
    """Features of clips exactly as they are: what a study's participants hear."""
    cache = FeatureCache()
    tasks = [(clip, cache) for clip in clips]
    return _table(clips, each_source(_clip_row, tasks, what=_EXTRACTING, progress=progress))


def folder_features(path: Path, recipe: Recipe = _USUAL, *, progress: Progress = silent) -> Extraction:
    return source_features(list_audio(path), recipe, progress=progress)


def source_features(
    sources: Sequence[AudioSource], recipe: Recipe, *, exact: bool = False, progress: Progress = silent
) -> Extraction:
    """Features of the excerpts that a study with this recipe would play.

    `exact` keeps a model's level even where a peak would not fit, since nobody hears these excerpts.
    """
    cache = FeatureCache()
    plan = plan_excerpts(sources, recipe, exact=exact, measure=cache.cut, progress=progress)
    tasks = [(source, cut, plan.recipe, cache) for source, cut in zip(sources, plan.cuts, strict=True)]
    rows = each_source(_cut_row, tasks, what=_EXTRACTING, progress=progress)
    return Extraction(_table(sources, rows), plan.recipe, [*notes_on_names(sources), *plan.notices])


def song_frames(
    sources: Sequence[AudioSource], loudness: Loudness = "keep", *, progress: Progress = silent
) -> list[Floats]:
    """`FRAME_COLUMNS` twice a second for each whole song, levelled as a whole."""
    cache = FeatureCache()
    tasks = [(source, loudness, cache) for source in sources]
    return list(each_source(_song_frames, tasks, what=_EXTRACTING, progress=progress))


def song_windows(
    source: AudioSource, recipe: Recipe, *, hop: float | None = None, progress: Progress = silent
) -> tuple[Floats, pd.DataFrame]:
    """Centre times and features of windows, each made like an excerpt. Silent windows are left out."""

    def compute() -> Floats:
        rows = []
        with _whole_song(source) as (length, blocks):
            seconds = min(length, recipe.seconds or _USUAL.seconds or length)
            starts = window_starts(length, seconds, hop)
            for done, window in enumerate(sliding_windows(blocks, starts, seconds)):
                progress(_EXTRACTING, done, len(starts))
                # The first and last windows too, or they would stand out from the rest.
                loudness = integrated_loudness(faded(window, recipe.fade))
                if loudness > SILENCE_LUFS:
                    row = summarise(quantised(window * amplitude(recipe.gain_from(loudness))))
                    rows.append(np.append(starts[done] + seconds / 2, row))
        if not rows:
            raise InputError(f"{source.name} is silent.")
        progress(_EXTRACTING, len(starts), len(starts))
        return np.array(rows)

    table = FeatureCache().get(source, ("windows", recipe, hop), compute)
    return table[:, 0], pd.DataFrame(table[:, 1:], columns=COLUMNS)


def _table(sources: Sequence[AudioSource], rows: Iterator[Floats]) -> pd.DataFrame:
    index = pd.Index([source.id for source in sources], name="item", dtype="str")
    return pd.DataFrame(np.reshape(list(rows), (len(index), len(COLUMNS))), index=index, columns=COLUMNS)


def _clip_row(clip: AudioSource, cache: FeatureCache) -> Floats:
    return cache.get(clip, "clip", lambda: summarise(decode(clip)))


def _cut_row(source: AudioSource, cut: Cut, recipe: Recipe, cache: FeatureCache) -> Floats:
    key = ("excerpt", cut.start, cut.seconds, recipe.fade, recipe.fade_at, cut.gain(recipe))
    return cache.get(source, key, lambda: summarise(quantised(render_cut(source, cut, recipe))))


def _song_frames(source: AudioSource, loudness: Loudness, cache: FeatureCache) -> Floats:
    def compute() -> Floats:
        meter = Meter()
        with _whole_song(source) as (_, blocks):
            signal = to_signal(meter.watching(blocks))
        found = gated_loudness(meter.powers())
        if found <= SILENCE_LUFS:
            raise InputError(f"{source.name} is silent.")
        signal *= amplitude(Recipe(loudness=loudness).gain_from(found))
        return frames_of_signal(signal)

    return cache.get(source, ("frames", loudness, FRAME_COLUMNS), compute)


@contextmanager
def _whole_song(source: AudioSource) -> Iterator[tuple[float, Iterator[Samples]]]:
    with open_audio(source) as reader:
        length = reader.info.seconds
        require_length(source.name, length)
        yield length, standardised(stored_blocks(reader, source.name, 0, length), reader.info)
