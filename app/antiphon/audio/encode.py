"""Tagless audio for browsers. The same samples always give the same bytes."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, Literal

import numpy as np
import soundfile
from numpy.typing import NDArray

from antiphon.arrays import Samples
from antiphon.audio import RATE
from antiphon.audio.interrupts import interrupts_held

Encoding = Literal["flac", "wav", "mp3"]
MEDIA_TYPES = {"flac": "audio/flac", "wav": "audio/wav", "mp3": "audio/mpeg"}

_FULL_SCALE = 1 << 15
_BLOCK_FRAMES = 1 << 17
_OPTIONS: dict[str, dict[str, Any]] = {
    "flac": {"format": "FLAC", "subtype": "PCM_16"},
    "wav": {"format": "WAV", "subtype": "PCM_16"},
    "mp3": {"format": "MP3", "bitrate_mode": "VARIABLE", "compression_level": 0.2},
}


def quantised(samples: Samples) -> Samples:
    """The samples as a stored clip holds them, but unclipped."""
    return np.asarray(np.rint(samples * _FULL_SCALE) / _FULL_SCALE, np.float32)


def to_flac(samples: Samples) -> bytes:
    blocks = (samples[first : first + _BLOCK_FRAMES] for first in range(0, len(samples), _BLOCK_FRAMES))
    whole = (np.rint(block * _FULL_SCALE).clip(-_FULL_SCALE, _FULL_SCALE - 1) for block in blocks)
    buffer = io.BytesIO()
    _encode((block.astype(np.int16) for block in whole), buffer, "flac")
    return buffer.getvalue()


def transcode(flac: bytes, to: Encoding) -> bytes:
    """A short clip in another encoding."""
    if to == "flac":
        return flac
    buffer = io.BytesIO()
    transcode_file(io.BytesIO(flac), buffer, to)
    return buffer.getvalue()


def transcode_file(flac: IO[bytes], target: IO[bytes], to: Encoding) -> None:
    """A clip of any length in another encoding, a block at a time."""
    with _opened(flac) as clip:
        # libsndfile 1.2 garbles stereo MP3 that is written from integers.
        _encode(clip.blocks(_BLOCK_FRAMES, dtype="float32" if to == "mp3" else "int16"), target, to)


def _encode(blocks: Iterable[NDArray[np.int16] | Samples], target: IO[bytes], to: Encoding) -> None:
    with _opened(target, "w", RATE, 2, **_OPTIONS[to]) as sound:
        for block in blocks:
            sound.write(block)


@contextmanager
def _opened(file: IO[bytes], *arguments: Any, **options: Any) -> Iterator[Any]:
    with interrupts_held(), soundfile.SoundFile(file, *arguments, **options) as sound:
        yield sound
