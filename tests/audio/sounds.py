"""Sounds with known answers, and files made of them."""

import io

import numpy as np
import soundfile

from antiphon.audio import RATE
from antiphon.audio.source import AudioSource


def clock(seconds, rate=RATE):
    return np.arange(round(seconds * rate)) / rate


def tone(hertz=440, seconds=2.0, size=0.1, rate=RATE):
    return size * np.sin(2 * np.pi * hertz * clock(seconds, rate))


def noise(seconds=2.0, size=0.05, seed=0):
    return np.random.default_rng(seed).normal(0, size, round(seconds * RATE))


def sweep(seconds, rate=RATE):
    """Its frequency, 200 Hz + 100 Hz a second, tells where a cut came from."""
    time = clock(seconds, rate)
    return 0.2 * np.sin(2 * np.pi * (200 * time + 50 * time**2))


def stereo(wave):
    return np.column_stack([wave, wave]).astype(np.float32)


def file_bytes(samples, format="WAV", rate=RATE, **options):
    buffer = io.BytesIO()
    channels = 1 if samples.ndim == 1 else samples.shape[1]
    with soundfile.SoundFile(buffer, "w", rate, channels, format=format, **options) as file:
        # libsndfile's Vorbis encoder overflows the stack on one large write.
        for first in range(0, len(samples), 1 << 15):
            file.write(samples[first : first + (1 << 15)])
    return buffer.getvalue()


def source(samples, name="sound.wav", rate=RATE, **options):
    return AudioSource.of_bytes(name, file_bytes(samples, name.rpartition(".")[2].upper(), rate, **options))


class Pipe(io.BytesIO):
    """What is written here cannot have its header filled in afterwards."""

    def seekable(self):
        return False


def ffmpeg_bytes(
    samples, container="ipod", codec="aac", layout="mono", rate=RATE, piped=False, stretch=1, **options
):
    import av

    buffer = Pipe() if piped else io.BytesIO()
    with av.open(buffer, "w", format=container, options=options) as file:
        stream = file.add_stream(codec, rate=rate, layout=layout)
        if codec == "wmav2":
            stream.codec_context.bit_rate = 128_000
        planes = np.ascontiguousarray(np.atleast_2d(samples.T), np.float32)
        frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
        frame.sample_rate, frame.pts = rate, 0
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            packet.pts = packet.dts = round(packet.pts * stretch)
            file.mux(packet)
    return buffer.getvalue()


def rms(samples):
    return np.sqrt(np.mean(np.square(samples), axis=0))
