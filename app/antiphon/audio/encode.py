"""Tagless audio for browsers. The same samples always give the same bytes."""

import io
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np
import soundfile
from numpy.typing import NDArray

from antiphon.arrays import Samples
from antiphon.audio import STANDARD, AudioFormat
from antiphon.interrupts import interrupts_held

Encoding = Literal["flac", "wav", "mp3"]
MEDIA_TYPES = {"flac": "audio/flac", "wav": "audio/wav", "mp3": "audio/mpeg"}
STREAMED_FROM_SECONDS = 300
"""Browsers play a clip this long while it arrives, and decode a shorter one beforehand."""

_Block = NDArray[np.int32] | Samples
_FULL_SCALE = 1 << 15
_BLOCK_FRAMES = 1 << 17
_OPTIONS: dict[str, dict[str, Any]] = {
    "flac": {"format": "FLAC"},
    "wav": {"format": "WAV"},
    "mp3": {"format": "MP3", "bitrate_mode": "VARIABLE", "compression_level": 0.2},
}
# In a stream of variable bit rate, browsers can only guess where a given second lies.
_STREAMED_MP3 = {"format": "MP3", "bitrate_mode": "CONSTANT", "compression_level": 0.4}


def quantised(samples: Samples) -> Samples:
    """The samples as a stored clip holds them, but unclipped."""
    return np.asarray(np.rint(samples * _FULL_SCALE) / _FULL_SCALE, np.float32)


def to_flac(samples: Samples, form: AudioFormat = STANDARD) -> bytes:
    scale = 1 << (form.bits - 1)
    blocks = (samples[first : first + _BLOCK_FRAMES] for first in range(0, len(samples), _BLOCK_FRAMES))
    whole = (np.rint(block * scale).clip(-scale, scale - 1) for block in blocks)
    return _encoded((block.astype(np.int32) << (32 - form.bits) for block in whole), "flac", form)


def transcode(flac: bytes, to: Encoding) -> bytes:
    """A short clip of the standard format in another encoding."""
    return flac if to == "flac" else _encoded(_blocks(io.BytesIO(flac), to), to, STANDARD)


def transcode_file(flac: Path, target: IO[bytes], to: Encoding) -> None:
    """A clip of any length and format in another encoding, a block at a time. `target` is a file on disk."""
    info = soundfile.info(flac)
    options = _STREAMED_MP3 if to == "mp3" and info.duration >= STREAMED_FROM_SECONDS else _OPTIONS[to]
    form = AudioFormat(info.samplerate, info.channels, int(info.subtype.removeprefix("PCM_")))
    try:
        _encode(_blocks(flac, to), target.fileno(), options, form)
    except soundfile.LibsndfileError as error:  # the clip was checked, so this is the disk
        raise OSError(f"A clip cannot be written, as on a full disk: {error.error_string}") from None


def marked_wav(wav: bytes, mark: bytes) -> bytes:
    """The same sound in other bytes: a chunk that players skip, after that of the format, holds `mark`.

    `wav` may be just the beginning of the file.
    """
    chunk = b"JUNK" + struct.pack("<I", len(mark)) + mark + bytes(len(mark) % 2)
    after = 20 + struct.unpack_from("<I", wav, 16)[0]
    size = struct.pack("<I", struct.unpack_from("<I", wav, 4)[0] + len(chunk))
    return b"".join([b"RIFF", size, wav[8:after], chunk, memoryview(wav)[after:]])


def _blocks(flac: Path | IO[bytes], to: Encoding) -> Iterator[_Block]:
    # libsndfile 1.2 garbles stereo MP3 that is written from integers.
    yield from soundfile.blocks(flac, _BLOCK_FRAMES, dtype="float32" if to == "mp3" else "int32")


def _encoded(blocks: Iterable[_Block], to: Encoding, form: AudioFormat) -> bytes:
    buffer = io.BytesIO()
    with interrupts_held():
        _encode(blocks, buffer, _OPTIONS[to], form)
    return buffer.getvalue()


def _encode(
    blocks: Iterable[_Block], target: IO[bytes] | int, options: dict[str, Any], form: AudioFormat
) -> None:
    subtype = None if options["format"] == "MP3" else f"PCM_{form.bits}"
    with soundfile.SoundFile(
        target, "w", form.rate, form.channels, subtype, closefd=False, **options
    ) as sound:
        for block in blocks:
            sound.write(block)
