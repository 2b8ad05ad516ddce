"""Training, evaluating and using trackers, one for each dimension."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from antiphon import archive
from antiphon.arrays import Floats
from antiphon.audio.recipe import Loudness
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError
from antiphon.features.groups import FEATURE_VERSION
from antiphon.formats.cells import name_key
from antiphon.phrases import listing
from antiphon.progress import Progress, silent
from antiphon.tracking.frames import frame_times, song_folds
from antiphon.tracking.songs import RatedSongs, Songs, songs_from_audio
from antiphon.tracking.tracker import Tracker
from antiphon.tracking.trajectory import Trajectory
from antiphon.tracking.validation import METHODS, MethodScores, cross_validate, named_tracker

_KIND, _FORMAT = "set of trackers", 1


@dataclass(frozen=True)
class TrackerSet:
    """A tracker for each dimension, and what it takes to prepare a new song as their own were."""

    trackers: dict[str, Tracker]
    columns: tuple[str, ...]
    loudness: Loudness | None
    """None if the features came from files."""
    feature_version: int

    def to_bytes(self) -> bytes:
        details = vars(self) | {"trackers": list(self.trackers)}
        packed = (np.frombuffer(tracker.to_bytes(), np.uint8) for tracker in self.trackers.values())
        return archive.pack(_KIND, _FORMAT, details, {str(index): data for index, data in enumerate(packed)})

    @classmethod
    def from_bytes(cls, data: bytes) -> "TrackerSet":
        details, arrays = archive.unpack(data, _KIND, _FORMAT)
        try:
            names = enumerate(details["trackers"])
            trackers = {name: Tracker.from_bytes(arrays[str(index)].tobytes()) for index, name in names}
            details.update(trackers=trackers, columns=tuple(details["columns"]))
            return cls(**details)
        except (KeyError, TypeError):
            raise InputError("This file of trackers is damaged.") from None

    def follow(self, songs: Songs) -> list[Trajectory]:
        loose = {name_key(column): index for index, column in enumerate(songs.columns)}
        positions = {column: loose[key] for column in self.columns if (key := name_key(column)) in loose}
        positions |= {column: index for index, column in enumerate(songs.columns)}
        if missing := [column for column in self.columns if column not in positions]:
            raise InputError(f"The songs lack features that the trackers learnt from: {listing(missing)}.")
        order = [positions[column] for column in self.columns]
        return [self._trajectory(item, frames[:, order]) for item, frames in songs.frames.items()]

    def follow_audio(self, sources: Sequence[AudioSource], progress: Progress = silent) -> list[Trajectory]:
        if self.loudness is None:
            raise InputError(
                "These trackers learnt from feature files, so they cannot read audio. "
                "Give them frame features made in the same way, or train on audio."
            )
        if self.feature_version != FEATURE_VERSION:
            raise InputError("These trackers learnt from another release's audio features. Train them again.")
        return self.follow(songs_from_audio(sources, self.loudness, progress))

    def _trajectory(self, item: str, frames: Floats) -> Trajectory:
        bands = {name: tracker.predict_band(frames) for name, tracker in self.trackers.items()}
        means, sds = ({name: band[part] for name, band in bands.items()} for part in (0, 1))
        return Trajectory(item, frame_times(len(frames)), means, sds)


def train_trackers(
    rated: RatedSongs, method: str = "blend", *, seed: int = 0, progress: Progress = silent
) -> TrackerSet:
    trackers = {}
    for dimension in rated.curves:

        def report(what: str, done: int, total: int, dimension: str = dimension) -> None:
            progress(f"{what}: {dimension}", done, total)

        trackers[dimension] = named_tracker(method, seed).fit(*rated.of(dimension), progress=report)
    return TrackerSet(trackers, rated.songs.columns, rated.songs.loudness, FEATURE_VERSION)


def evaluate_trackers(
    rated: RatedSongs,
    methods: Sequence[str] = METHODS,
    *,
    folds: int = 5,
    score_from: float = 0.0,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, dict[str, MethodScores]]:
    """Held-out scores, by dimension and method."""
    tables = {}
    for dimension in rated.curves:
        songs, curves = rated.of(dimension)
        tables[dimension] = cross_validate(
            songs,
            curves,
            song_folds(len(songs), folds, np.random.default_rng(seed)),
            methods=methods,
            score_from=score_from,
            seed=seed,
            what=f"Cross-validating {dimension}",
            progress=progress,
        )
    return tables
