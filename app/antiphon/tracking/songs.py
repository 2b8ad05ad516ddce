"""Songs' frame features, from audio or from files, matched with their ratings."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from antiphon.arrays import Floats
from antiphon.audio.recipe import Loudness
from antiphon.audio.source import AudioSource, notes_on_names
from antiphon.errors import InputError
from antiphon.formats.audio_sources import AUDIO_ENDINGS, list_audio
from antiphon.formats.identifiers import id_key
from antiphon.phrases import listing, quoted
from antiphon.progress import Progress, silent
from antiphon.tracking.frames import FRAME_SECONDS
from antiphon.tracking.reading.curves import Curves, read_curves
from antiphon.tracking.reading.frame_features import read_frames

_SLACK_FRAMES = 4  # decoders disagree a little about where a file ends


@dataclass(frozen=True)
class Songs:
    columns: tuple[str, ...]
    frames: dict[str, Floats]
    loudness: Loudness | None = None
    """What the audio was levelled to; None if the features came from files."""


@dataclass(frozen=True)
class RatedSongs:
    songs: Songs
    curves: Curves
    """Each curve is as long as its song."""
    notes: tuple[str, ...] = ()

    def of(self, dimension: str) -> tuple[list[Floats], list[Floats]]:
        curves = self.curves[dimension]
        return [self.songs.frames[item] for item in curves], list(curves.values())


def holds_audio(path: Path) -> bool:
    if not path.is_dir():
        return path.name.lower().endswith((*AUDIO_ENDINGS, ".zip"))
    return any(file.name.lower().endswith(AUDIO_ENDINGS) for file in path.rglob("*"))


def songs_from_audio(
    sources: Sequence[AudioSource], loudness: Loudness, progress: Progress = silent
) -> Songs:
    from antiphon.features.frames import FRAME_COLUMNS
    from antiphon.workflows.extract import song_frames

    frames = song_frames(sources, loudness, progress=progress)
    return Songs(tuple(FRAME_COLUMNS), {s.id: f for s, f in zip(sources, frames, strict=True)}, loudness)


def load_rated_songs(
    songs: Path,
    curve_files: Sequence[Path],
    *,
    dimensions: Collection[str] = (),
    loudness: Loudness = -23.0,
    progress: Progress = silent,
) -> RatedSongs:
    """`songs` is audio (a folder or zip) or frame features (a table, or a folder with one for each song)."""
    notes: list[str] = []
    every = read_curves(curve_files, notes)
    wanted = {name.strip().lower() for name in dimensions} or set(every)
    if unknown := wanted - set(every):
        raise InputError(f"There are no curves of {listing(sorted(unknown))}, only of {listing(every)}.")
    curves = {name: items for name, items in every.items() if name in wanted}
    if not holds_audio(songs):
        return matched(
            Songs(*read_frames(songs, ratings=every, notes=notes, progress=progress)), curves, notes
        )
    sources = list_audio(songs)
    rated = {id_key(item) for items in curves.values() for item in items}
    needed = [source for source in sources if id_key(source.id) in rated]
    if not needed:
        raise _nothing_in_common([source.id for source in sources], sorted(rated))
    return matched(songs_from_audio(needed, loudness, progress), curves, [*notes, *notes_on_names(needed)])


def matched(songs: Songs, curves: Curves, on_reading: Sequence[str] = ()) -> RatedSongs:
    """Pair curves with songs by id, and fit each to its song's length."""
    ids: dict[str, str | None] = {}
    for name in songs.frames:
        ids[id_key(name)] = None if id_key(name) in ids else name  # two songs so alike need their exact ids
    kept: Curves = {}
    absent, overlong = {}, {}
    for dimension, items in curves.items():
        kept[dimension] = {}
        for given, curve in items.items():
            item = given if given in songs.frames else ids.get(id_key(given))
            if item is None:
                absent[given] = True
                continue
            if item in kept[dimension]:
                raise InputError(f"The curves spell {quoted(item)} in two ways. Use one.")
            length = len(songs.frames[item])
            inside, beyond = np.isfinite(curve[:length]).sum(), np.isfinite(curve[length:]).sum()
            if beyond > max(inside, _SLACK_FRAMES):
                end = (len(curve) - 1) * FRAME_SECONDS
                raise InputError(
                    f"The {dimension} curve of {quoted(item)} runs to {end:g} s, "
                    f"but the song ends at {length * FRAME_SECONDS:g} s. Is this the clip that was rated, "
                    "and are the times in seconds?"
                )
            if beyond > _SLACK_FRAMES:
                overlong[item] = True
            if inside:
                kept[dimension][item] = np.r_[curve, np.full(length, np.nan)][:length]
        if not kept[dimension]:
            raise _nothing_in_common(songs.frames, items)
    notes = list(on_reading)
    if absent:
        notes.append(f"Left out, because they have ratings but no song: {listing(absent)}.")
    if overlong:
        notes.append(f"Ratings past the end of the song were left out: {listing(overlong)}.")
    return RatedSongs(songs, kept, tuple(notes))


def _nothing_in_common(songs: Iterable[str], rated: Iterable[str]) -> InputError:
    return InputError(
        f"No song has ratings. The songs are {listing(songs)}, and the curves are of {listing(rated)}."
    )
