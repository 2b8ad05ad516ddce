"""What the audio library shows of an original."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from antiphon.arrays import Samples
from antiphon.audio.decode import open_audio, standardised, stored_blocks
from antiphon.audio.loudness import Meter, decibels, gated_loudness
from antiphon.audio.readers.base import AudioInfo
from antiphon.audio.source import AudioSource

_FULL_SCALE = 0.999


@dataclass(frozen=True)
class Overview(AudioInfo):
    """`loudness` (LUFS) and `peak` (dBFS) are None for silence. `clipping` is a share of the samples."""

    loudness: float | None
    peak: float | None
    clipping: float
    waveform: list[float]


def overview(source: AudioSource, points: int = 400) -> Overview:
    """Read the whole file once, a block at a time. The waveform is the peak of each of `points` parts."""
    peaks = np.zeros(points)
    position = clipped = 0

    def watched(blocks: Iterator[Samples], frames: int) -> Iterator[Samples]:
        nonlocal position, clipped
        starts = np.arange(points + 1) * frames // points
        for block in blocks:
            size = np.abs(block)
            clipped += int(np.count_nonzero(size >= _FULL_SCALE))
            edges = (starts - position).clip(0, len(block))
            for point in np.flatnonzero(np.diff(edges)):
                peaks[point] = max(peaks[point], size[edges[point] : edges[point + 1]].max())
            position += len(block)
            yield block

    meter = Meter()
    with open_audio(source) as reader:
        info = reader.info
        blocks = watched(stored_blocks(reader, source.name, 0, info.seconds), round(info.seconds * info.rate))
        for block in standardised(blocks, info):
            meter.add(block)
    return Overview(
        **vars(info),
        loudness=_finite(gated_loudness(meter.powers())),
        peak=_finite(decibels(peaks.max())),
        clipping=clipped / max(1, position * info.channels),
        waveform=peaks.clip(0, 1).round(4).tolist(),
    )


def _finite(level: float) -> float | None:
    return round(level, 2) if math.isfinite(level) else None
