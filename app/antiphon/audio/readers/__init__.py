"""The two decoders behind one interface: libsndfile, and FFmpeg for what that cannot read, such as M4A."""

from collections.abc import Iterator
from contextlib import contextmanager

from antiphon.audio.readers.base import Reader
from antiphon.audio.readers.ffmpeg import open_with_ffmpeg
from antiphon.audio.readers.headers import Opening
from antiphon.audio.readers.sndfile import open_with_sndfile, sndfile_if_reliable
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError


@contextmanager
def open_reader(source: AudioSource) -> Iterator[Reader]:
    with source.open() as file:
        if not file.read(1):
            raise InputError(f"{source.name} is empty.")
        opening = Opening.of(file)
        sound = sndfile_if_reliable(file, opening)
        if sound is None:
            opened = open_with_ffmpeg(file, source.name, truncated=opening.truncated)
        else:
            opened = open_with_sndfile(sound, source.name)
        with opened as reader:
            yield reader
