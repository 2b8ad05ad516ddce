"""Tagless audio for browsers. The same samples always give the same bytes."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np
import soundfile
from numpy.typing import NDArray

from antiphon.arrays import Samples
from antiphon.audio import RATE
from antiphon.audio.interrupts import interrupts_held

Encoding = Literal["flac", "wav", "mp3"]
MEDIA_TYPES = {"flac": "audio/flac", "wav": "audio/wav", "mp3": "audio/mpeg"}
STREAMED_FROM_SECONDS = 300
"""Browsers play a clip this long while it arrives, and decode a shorter one beforehand."""

_Block = NDArray[np.int16] | Samples
_FULL_SCALE = 1 << 15
_BLOCK_FRAMES = 1 << 17
_OPTIONS: dict[str, dict[str, Any]] = {
    "flac": {"format": "FLAC", "subtype": "PCM_16"},
    "wav": {"format": "WAV", "subtype": "PCM_16"},
    "mp3": {"format": "MP3", "bitrate_mode": "VARIABLE", "compression_level": 0.2},
}
# In a stream of variable bit rate, browsers can only guess where a given second lies.
_STREAMED_MP3 = {"format": "MP3", "bitrate_mode": "CONSTANT", "compression_level": 0.4}


def quantised(samples: Samples) -> Samples:
    """The samples as a stored clip holds them, but unclipped."""
    return np.asarray(np.rint(samples * _FULL_SCALE) / _FULL_SCALE, np.float32)


def to_flac(samples: Samples) -> bytes:
    blocks = (samples[first : first + _BLOCK_FRAMES] for first in range(0, len(samples), _BLOCK_FRAMES))
    whole = (np.rint(block * _FULL_SCALE).clip(-_FULL_SCALE, _FULL_SCALE - 1) for block in blocks)
    return _encoded((block.astype(np.int16) for block in whole), "flac")


def transcode(flac: bytes, to: Encoding) -> bytes:
    """A short clip in another encoding."""
    return flac if to == "flac" else _encoded(_blocks(io.BytesIO(flac), to), to)


def transcode_file(flac: Path, target: IO[bytes], to: Encoding) -> None:
    """A clip of any length in another encoding, a block at a time. `target` is a file on disk."""
    is_streamed_mp3 = to == "mp3" and soundfile.info(flac).duration >= STREAMED_FROM_SECONDS
    _encode(_blocks(flac, to), target.fileno(), _STREAMED_MP3 if is_streamed_mp3 else _OPTIONS[to])


def _blocks(flac: Path | IO[bytes], to: Encoding) -> Iterator[_Block]:
    # libsndfile 1.2 garbles stereo MP3 that is written from integers.
    yield from soundfile.blocks(flac, _BLOCK_FRAMES, dtype="float32" if to == "mp3" else "int16")


def _encoded(blocks: Iterable[_Block], to: Encoding) -> bytes:
    buffer = io.BytesIO()
    with interrupts_held():
        _encode(blocks, buffer, _OPTIONS[to])
    return buffer.getvalue()


def _encode(blocks: Iterable[_Block], target: IO[bytes] | int, options: dict[str, Any]) -> None:
    with soundfile.SoundFile(target, "w", RATE, 2, closefd=False, **options) as sound:
        for block in blocks:
            sound.write(block)
