"""libsndfile, which seeks to the sample and so is tried first."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import soundfile

from antiphon.arrays import Samples
from antiphon.audio.readers.base import RUN_UP_SECONDS, AudioInfo, FileView, Reader
from antiphon.audio.readers.headers import Opening, is_placeholder
from antiphon.errors import InputError
from antiphon.interrupts import between_interrupts, interrupts_held

_BLOCK_FRAMES = 1 << 17
# Its seeks in Ogg can land a fraction of a second off, so it reads its way to a near point.
_OGG_SEEKS_FROM_SECONDS = 30
_DEEP = re.compile(r"FLOAT|DOUBLE|(PCM|ALAC|DWVW)_(20|24|32)")
_UNKNOWN_LENGTH = 1 << 62
# It reads what is there, and tells of a shortfall only in its log.
_SHORTFALL = re.compile(r"(?:data|SSND|riff|Riff size|Data Size) *: (\d+) \(should be (\d+)\)")


def sndfile_if_reliable(file: IO[bytes], opening: Opening) -> Any:
    """None where libsndfile fails, or would stop early: at a length that it guesses, or in a chained Ogg.

    Its MP3 decoder prints complaints about tags and headers to stderr, so it is shown neither.
    """
    if (opening.is_mpeg and not opening.states_mp3_length) or opening.has_second_ogg_stream(file):
        return None
    try:
        with interrupts_held():
            sound = _Sequential(FileView(file, opening.start, opening.corrections(file)))
    except soundfile.SoundFileError:
        return None
    if 0 < sound.frames < _UNKNOWN_LENGTH and (sound.format != "MP3" or opening.states_mp3_length):
        return sound
    sound.close()
    return None


@contextmanager
def open_with_sndfile(sound: Any, name: str) -> Iterator[Reader]:
    with sound:
        try:
            yield _SndfileReader(sound)
        except soundfile.LibsndfileError as error:
            cause = error.error_string.removeprefix("Error : ").rstrip(".")
            raise InputError(f"{name} is damaged: {cause}.") from None


class _Sequential(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after every read of a seekable file, which puts clicks into MP3."""

    def seekable(self) -> bool:
        return False


class _SndfileReader:
    def __init__(self, sound: Any) -> None:
        self._sound = sound
        rate, log = sound.samplerate, sound.extra_info
        truncated = "lacks an end-of-stream bit" in log or any(
            int(stated) > 1.01 * int(found) and not is_placeholder(int(stated))
            for stated, found in _SHORTFALL.findall(log)
        )
        bits = 24 if _DEEP.fullmatch(sound.subtype) else 16
        self.info = AudioInfo(sound.frames / rate, rate, sound.channels, sound.format, truncated, bits)

    def blocks(self, first: int) -> Iterator[tuple[int, Samples]]:
        return between_interrupts(self._blocks(first))

    def _blocks(self, first: int) -> Iterator[tuple[int, Samples]]:
        position = max(0, first - round(RUN_UP_SECONDS * self.info.rate))
        if self.info.format == "OGG" and position < _OGG_SEEKS_FROM_SECONDS * self.info.rate:
            position = 0
        if position:
            self._sound.seek(position)
        while len(block := self._read(position)):
            yield position, block
            position += len(block)

    def _read(self, position: int) -> Samples:
        """Never past the last frame, where FLAC's decoder would take a tag for damage."""
        frames = min(_BLOCK_FRAMES, max(0, self._sound.frames - position))
        block: Samples = self._sound.read(frames, dtype="float32", always_2d=True)
        return block
