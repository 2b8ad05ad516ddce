"""FFmpeg, through PyAV, which is slow to import and so is imported on first use."""

import errno
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, groupby
from typing import IO, Any

import numpy as np

from antiphon import limits
from antiphon.arrays import Samples
from antiphon.audio.readers.base import RUN_UP_SECONDS, USUAL_FORMATS, AudioInfo, FileView, Reader
from antiphon.errors import InputError
from antiphon.interrupts import between_interrupts, interrupts_held

# Containers whose timestamps count samples, so that a seek lands exactly.
_EXACT = ("mov", "aac", "mp3", "flac")
# These round their timestamps, restart them or leave gaps in them, so their sound is counted from its start.
_COUNTED = (
    *("matroska", "asf", "wav", "w64", "aiff", "caf", "ape", "wv", "tta", "tak", "mpc", "mpc8", "shn"),
    *("amr", "ac3", "eac3", "dts", "dsf", "iff", "nistsphere", "rm", "avi", "flv", "mpeg", "mpegts", "mxf"),
    *("nut", "ogg"),
)
# No header gives the length of these, and FFmpeg's guess from the bit rate can be far off.
_UNSTATED = ("aac", "mp3")
_MISSING_SECONDS = 0.5


@contextmanager
def open_with_ffmpeg(file: IO[bytes], name: str, *, truncated: bool) -> Iterator[Reader]:
    import av

    unreadable = InputError(f"{name} is damaged, or is not {USUAL_FORMATS} audio.")
    kind = None
    try:
        with _container(file) as container:
            streams = container.streams.audio
            if not streams and container.streams.video:
                raise InputError(f"{name} is a video without sound.")
            if not streams or streams[0].codec_context is None or not streams[0].codec_context.rate:
                raise unreadable
            kind = container.format.name.partition(",")[0]
            # A browser records MP4 in fragments, with no count of frames, and with gaps in its timestamps.
            if kind in _EXACT and (kind != "mov" or streams[0].frames):
                yield _SeekingReader(container, truncated)
            else:
                yield _CountingReader(container, file)
    except av.FFmpegError as error:
        # FFmpeg's two answers to a link of a chain that is unlike the first.
        if kind == "ogg" and (isinstance(error, av.error.PatchWelcomeError) or error.errno == errno.EINVAL):
            raise InputError(
                f"{name} changes its rate, channels or codec part of the way through. Save it as WAV."
            ) from None
        raise unreadable from None


def _container(file: IO[bytes]) -> Any:
    import av

    # Other demuxers follow playlists, so an upload could name files that are not its own.
    options = {"format_whitelist": ",".join(_EXACT + _COUNTED)}
    # Until PyAV 19, which has no such argument, a tag that is not UTF-8 raises.
    lenient = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
    with interrupts_held():
        return av.open(FileView(file), "r", container_options=options, **lenient)


class _SeekingReader:
    def __init__(self, container: Any, truncated: bool) -> None:
        self._container, stream = container, container.streams.audio[0]
        duration = stream.duration
        if container.format.name in _UNSTATED or not duration:
            duration = sum(packet.duration or 0 for packet in _packets(container))
            _seek(container, 0)
        self.info = _info(stream, duration * stream.time_base, truncated)

    def blocks(self, first: int) -> Iterator[tuple[int, Samples]]:
        stream, rate = self._container.streams.audio[0], self.info.rate
        origin = stream.start_time or 0
        if (seconds := first / rate - RUN_UP_SECONDS) > 0:
            _seek(self._container, origin + int(seconds / stream.time_base))
        frames = _frames(self._container)
        if (frame := next(frames, None)) is not None:
            position = round((frame.pts - origin) * stream.time_base * rate) if frame.pts else 0
            yield from _blocks(chain([frame], frames), stream.codec_context.layout, rate, position)


class _CountingReader:
    def __init__(self, container: Any, file: IO[bytes]) -> None:
        self._file, stream = file, container.streams.audio[0]
        seconds = reached = 0.0
        for frame in _frames(container):
            seconds += frame.samples / frame.sample_rate
            reached = frame.time or seconds
            if seconds > limits.AUDIO_SECONDS:
                break
        # Only here is the stated length neither a guess nor that of a picture.
        stated = "matroska" in container.format.name and len(container.streams) == 1 and container.duration
        rate = stream.codec_context.rate
        truncated = (stated or 0) / 1e6 > reached + _MISSING_SECONDS
        self.info = _info(stream, round(seconds * rate) / rate, truncated)

    def blocks(self, first: int) -> Iterator[tuple[int, Samples]]:
        with closing(_container(self._file)) as container:
            layout = container.streams.audio[0].codec_context.layout
            yield from _blocks(_frames(container), layout, self.info.rate, 0)


def _info(stream: Any, seconds: float, truncated: bool) -> AudioInfo:
    decoder = stream.codec_context
    codec = decoder.codec.canonical_name.upper()
    # A lossy codec decodes to floats whatever it was given.
    bits = 24 if decoder.codec.lossless and decoder.format and decoder.format.bits > 16 else 16
    return AudioInfo(float(seconds), decoder.rate, decoder.channels, codec, truncated, bits)


def _seek(container: Any, time: int) -> None:
    with interrupts_held():
        container.seek(time, stream=container.streams.audio[0])


def _packets(container: Any) -> Iterator[Any]:
    return between_interrupts(container.demux(container.streams.audio[0]))


def _frames(container: Any) -> Iterator[Any]:
    import av

    for packet in _packets(container):
        # Tags turn up as packets that do not decode. Real damage shows as missing sound.
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def _blocks(frames: Iterator[Any], layout: Any, rate: int, position: int) -> Iterator[tuple[int, Samples]]:
    import av

    # Files that were joined may change their rate or channels on the way.
    for _, alike in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        to_float = av.AudioResampler("fltp", layout, rate, frame_size=1 << 14)
        # None makes the converter give up what it holds.
        for frame in chain(alike, [None]):
            for converted in to_float.resample(frame):
                planes = [np.frombuffer(plane, np.float32, converted.samples) for plane in converted.planes]
                yield position, np.column_stack(planes)
                position += converted.samples
