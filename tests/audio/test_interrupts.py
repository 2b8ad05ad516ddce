import io
import signal
from contextlib import nullcontext, suppress
from types import SimpleNamespace

import pytest

from antiphon.audio import encode
from antiphon.audio.decode import decode
from antiphon.audio.source import AudioSource
from antiphon.formats.audio_sources import list_audio
from antiphon.studies.authoring import creation
from tests.audio.sounds import ffmpeg_bytes, file_bytes, noise, stereo


class Interrupting(io.BytesIO):
    """Ctrl+C is pressed during one of this file's reads or writes."""

    def __init__(self, data=b"", at=None):
        super().__init__(data)
        self.at, self.calls = at, 0

    def _called(self):
        self.calls += 1
        if self.calls == self.at:
            signal.raise_signal(signal.SIGINT)

    def read(self, size):
        self._called()
        return super().read(size)

    def write(self, data):
        self._called()
        return super().write(data)


@pytest.fixture(autouse=True)
def as_in_a_terminal():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def assert_always_stops(data, work):
    work(counted := Interrupting(data))
    assert counted.calls > 2
    for at in range(1, counted.calls + 1, 1 + counted.calls // 20):
        with pytest.raises(KeyboardInterrupt):
            work(Interrupting(data, at))


@pytest.mark.parametrize("kind", ["WAV", "FLAC", "MP3", "adts", "ipod", "matroska"])
def test_ctrl_c_is_never_lost_in_a_decoder(kind):
    data = file_bytes(noise(4), kind) if kind.isupper() else ffmpeg_bytes(noise(8), kind)
    assert_always_stops(data, lambda file: decode(AudioSource("a", "a", 1, lambda: nullcontext(file)), 2))


def test_ctrl_c_that_a_library_swallows_still_keeps_a_study_from_opening(antiphon, music, monkeypatch):
    def swallowing(path):
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        return list_audio(path)

    monkeypatch.setattr(creation, "list_audio", swallowing)
    (file := music.with_name("study.yaml")).write_text("slug: test\naudio: music\n")
    assert antiphon("study", "create", file, "--open").code == 130
    assert antiphon("study", "list").out == ""


def test_ctrl_c_is_never_lost_in_an_encoder(monkeypatch):
    def encoding_into(file):
        monkeypatch.setattr(encode, "io", SimpleNamespace(BytesIO=lambda: file))
        encode.to_flac(stereo(noise(1)))

    assert_always_stops(b"", encoding_into)
