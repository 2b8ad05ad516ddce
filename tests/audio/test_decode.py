import io
import struct
import tracemalloc
from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antiphon import limits
from antiphon.audio import RATE
from antiphon.audio.cut import measure_cut
from antiphon.audio.decode import decode, probe
from antiphon.audio.levelling import plan_excerpts
from antiphon.audio.overview import overview
from antiphon.audio.recipe import Recipe
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError, LimitError
from tests.audio.sounds import ffmpeg_bytes, file_bytes, noise, rms, source, stereo, sweep, tone


def assert_is_the_sweep_from_three_seconds(file, error):
    window = decode(file, 3, 2)
    assert window.shape == (2 * RATE, 2)
    assert window.dtype == np.float32
    difference = (window - stereo(sweep(6))[3 * RATE : 5 * RATE])[500:-500]
    assert rms(difference).max() < error / 2


@pytest.mark.parametrize(
    ("name", "rate", "subtype", "error"),
    [
        ("a.wav", 44_100, "PCM_16", 1e-4),
        ("a.wav", 8000, "PCM_U8", 0.02),
        ("a.wav", 192_000, "FLOAT", 1e-4),
        ("a.flac", 96_000, "PCM_24", 1e-4),
        ("a.aiff", 22_050, "PCM_24", 1e-4),
        ("a.ogg", 44_100, "VORBIS", 0.02),
        ("a.ogg", 48_000, "OPUS", 0.04),
        ("a.mp3", 44_100, "MPEG_LAYER_III", 0.02),
    ],
)
def test_any_format_and_rate_gives_the_same_window(name, rate, subtype, error):
    file = source(sweep(6, rate), name, rate, subtype=subtype)
    assert (probe(file).seconds, probe(file).rate) == (pytest.approx(6, abs=0.01), rate)
    assert_is_the_sweep_from_three_seconds(file, error)


@pytest.mark.parametrize(("codec", "error"), [("aac", 0.04), ("alac", 1e-4)])
def test_m4a(codec, error):
    file = AudioSource.of_bytes("a.m4a", ffmpeg_bytes(sweep(6), codec=codec))
    assert probe(file).seconds == pytest.approx(6, abs=0.05)
    assert_is_the_sweep_from_three_seconds(file, error)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    ("container", "codec", "rate", "error"),
    [
        ("webm", "libopus", 48_000, 0.02),
        ("matroska", "flac", RATE, 1e-4),
        ("matroska", "pcm_f32le", RATE, 1e-4),
        ("caf", "pcm_s16be", RATE, 1e-4),
        ("wv", "wavpack", RATE, 0.01),
        ("wav", "pcm_s16le", RATE, 1e-4),
        ("w64", "pcm_s16le", RATE, 1e-4),
        ("aiff", "pcm_s16be", RATE, 1e-4),
        ("flac", "flac", RATE, 1e-4),
    ],
)
def test_what_browsers_and_pipes_write_is_whole_and_cut_exactly(container, codec, rate, error, piped):
    data = ffmpeg_bytes(sweep(6, rate), container, codec, rate=rate, piped=piped)
    file = AudioSource.of_bytes("a", data)
    assert (probe(file).seconds, probe(file).truncated) == (pytest.approx(6, abs=0.001), False)
    assert_is_the_sweep_from_three_seconds(file, error)


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("asf", "wmav2", {}),
        ("ac3", "ac3", {}),
        ("mp2", "mp2", {}),
        ("avi", "mp2", {}),
        ("wav", "pcm_s16le", {"rf64": "always"}),
        ("mp4", "aac", {"movflags": "frag_keyframe+empty_moov", "frag_duration": "500000"}),
    ],
)
def test_rarer_formats(container, codec, options):
    file = AudioSource.of_bytes("a", ffmpeg_bytes(sweep(6), container, codec, piped=True, **options))
    assert probe(file).seconds == pytest.approx(6, abs=0.1)
    middle = decode(file, 3, 1)[:, 0] * np.hanning(RATE)
    assert np.abs(np.fft.rfft(middle)).argmax() == pytest.approx(550, abs=8)


@pytest.mark.parametrize(
    ("container", "options"), [("webm", {}), ("mp4", {"movflags": "frag_every_frame+empty_moov"})]
)
def test_a_recording_with_gaps_in_its_timestamps_is_not_damaged(container, options):
    data = ffmpeg_bytes(
        sweep(6, 48_000), container, "libopus", rate=48_000, piped=True, stretch=1.5, **options
    )
    file = AudioSource.of_bytes("a", data)
    assert [probe(file).seconds, len(decode(file)) / RATE] == pytest.approx([6, 6], abs=0.03)


def test_a_tag_that_is_not_utf_8_does_no_harm():
    data = (
        ffmpeg_bytes(sweep(1))
        .replace(b"SoundHandler", b"S\xf8\xff\xe6dHandler")
        .replace(b"Lavf", b"L\xe6\xfff")
    )
    assert probe(AudioSource.of_bytes("a.m4a", data)).seconds == pytest.approx(1, abs=0.05)


def test_joined_files_may_change_their_rate_and_channels():
    joined = file_bytes(stereo(sweep(2)), "MP3") + file_bytes(sweep(2, 22_050), "MP3", 22_050)
    assert len(decode(AudioSource.of_bytes("a.mp3", joined))) / RATE == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize("kind", ["mp3", "aac"])
def test_a_length_that_no_header_states_is_measured(kind):
    """The loud start has a high bit rate, so a guess from it would be far too short."""
    wave = np.concatenate([noise(1), tone(seconds=5, size=1e-3)])
    if kind == "mp3":
        data = file_bytes(wave, "MP3", bitrate_mode="VARIABLE")
        data = data[data.index(b"\xff\xfb", 10) :] + b"TAG" + bytes(125)
    else:
        data = ffmpeg_bytes(wave, "adts")
    file = AudioSource.of_bytes(f"a.{kind}", data)
    assert probe(file).seconds == pytest.approx(6, abs=0.1)
    whole = decode(file)
    assert len(whole) / RATE == pytest.approx(6, abs=0.1)
    np.testing.assert_allclose(decode(file, 4, 1), whole[4 * RATE : 5 * RATE], atol=2e-4)


def test_joined_mp3_files_have_their_whole_length():
    joined = AudioSource.of_bytes("a.mp3", file_bytes(sweep(2), "MP3") * 3)
    assert len(decode(joined)) / RATE == pytest.approx(6, abs=0.3)


@pytest.mark.parametrize("codec", ["OPUS", "VORBIS"])
def test_a_chained_ogg_is_read_to_its_end(codec):
    links = [file_bytes(sweep(2, 48_000) * size, "OGG", 48_000, subtype=codec) for size in (1, 0.5, 0.25)]
    chain = AudioSource.of_bytes("a.ogg", b"".join(links))
    assert probe(chain).seconds == pytest.approx(6, abs=0.1)
    levels = [decode(chain, start, 1).std() / sweep(2).std() for start in (0.5, 2.5, 4.5)]
    assert levels == pytest.approx([1, 0.5, 0.25], rel=0.1)


@pytest.mark.parametrize(("rate", "codec"), [(22_050, "VORBIS"), (48_000, "OPUS")])
def test_a_chained_ogg_that_changes_is_read_whole_or_refused_for_that(rate, codec):
    chain = file_bytes(sweep(1, 48_000), "OGG", 48_000) + file_bytes(
        sweep(1, rate), "OGG", rate, subtype=codec
    )
    try:  # Until PyAV 18, FFmpeg follows a change of rate.
        assert probe(AudioSource.of_bytes("a.ogg", chain)).seconds == pytest.approx(2, abs=0.1)
    except InputError as error:
        assert str(error).startswith("a.ogg changes its rate, channels or codec")


def test_mp3_with_padding_after_its_tag():
    tag = b"ID3\x03\0\0\0\0\0\x20" + bytes(32)
    padded = AudioSource.of_bytes("a.mp3", tag + bytes(300) + file_bytes(sweep(6), "MP3"))
    # The padding hides the encoder's delay, about 50 ms, from the decoder.
    assert probe(padded).seconds == pytest.approx(6, abs=0.1)
    middle = decode(padded, 3, 1)[:, 0] * np.hanning(RATE)
    assert np.abs(np.fft.rfft(middle)).argmax() == pytest.approx(550, abs=8)


def test_content_not_the_ending_says_what_a_file_is():
    assert probe(AudioSource.of_bytes("a.mp3", file_bytes(tone(), "FLAC"))).format == "FLAC"


@pytest.mark.parametrize(("kind", "order"), [("wav", "LRCElr"), ("ogg", "LCRlrE"), ("m4a", "LRCElr")])
def test_surround_folds_to_stereo(kind, order):
    hertz = {"L": 300, "R": 500, "C": 700, "E": 60, "l": 900, "r": 1100}
    samples = np.column_stack([tone(hertz[place]) for place in order])
    if kind == "m4a":
        file = AudioSource.of_bytes("a.m4a", ffmpeg_bytes(samples, layout="5.1"))
    else:
        file = source(samples, f"a.{kind}")
    gains = np.abs(np.fft.rfft(decode(file, 0.5, 1), axis=0)) / (0.1 * RATE / 2)
    half = 0.5**0.5
    expected = [(1, 0), (0, 1), (half, half), (0, 0), (half, 0), (0, half)]
    np.testing.assert_allclose(gains[list(hertz.values())], expected, atol=0.06)


def test_every_channel_of_an_unknown_layout_is_heard():
    samples = np.zeros((RATE, 11))
    samples[:, 10] = tone(seconds=1)
    assert rms(decode(source(samples))).max() > 0.04


class LongWave(io.RawIOBase):
    """A 16-bit mono WAV file of any length that takes no space, and counts what is read of it."""

    def __init__(self, seconds):
        size = seconds * RATE * 2
        fields = (b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, RATE, 2 * RATE, 2, 16, b"data", size)
        self.header = struct.pack("<4sI8sIHHIIHH4sI", *fields)
        self.size, self.position, self.bytes_read = size + 44, 0, 0

    def seek(self, offset, whence=0):
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def read(self, count):
        count = max(0, min(count, self.size - self.position))
        head = self.header[self.position :][:count]
        self.position += count
        self.bytes_read += count
        return head + np.random.default_rng(0).bytes(count - len(head))

    def source(self):
        return AudioSource("long", "long.wav", self.size, lambda: nullcontext(self))


def test_an_hour_costs_only_its_excerpt():
    hour = LongWave(3600)
    cut = measure_cut(hour.source(), Recipe())
    assert (cut.start, cut.seconds) == (1792.5, 15)
    assert hour.bytes_read < 20 * RATE * 2


def test_an_overview_never_holds_the_whole_file():
    tracemalloc.start()
    found = overview(LongWave(120).source())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.seconds == 120
    assert peak < 120 * RATE * 8 / 4


def test_overview():
    wave = np.concatenate([tone(997, 3, 0.25, 48_000), np.zeros(48_000), np.ones(4800), np.zeros(43_200)])
    found = overview(source(wave, rate=48_000), points=5)
    assert (found.seconds, found.rate, found.channels, found.format) == (5, 48_000, 1, "WAV")
    assert found.waveform == pytest.approx([0.25, 0.25, 0.25, 0, 1], abs=1e-3)
    assert (found.clipping, found.peak) == (pytest.approx(0.02), pytest.approx(0, abs=0.01))
    assert overview(source(tone(997, size=0.1))).loudness == pytest.approx(-20, abs=0.1)
    silent = overview(source(np.zeros(RATE)))
    assert (silent.loudness, silent.peak) == (None, None)


def test_limits_are_enforced_before_any_sound_is_read():
    too_long = LongWave(limits.AUDIO_SECONDS + 1)
    with pytest.raises(LimitError, match=r"long\.wav is longer than 4 hours"):
        probe(too_long.source())
    whole = LongWave(limits.EXCERPT_SECONDS + 1)
    with pytest.raises(LimitError, match="too long to use whole"):
        measure_cut(whole.source(), Recipe(seconds=None))
    assert too_long.bytes_read + whole.bytes_read < 100_000
    with pytest.raises(LimitError, match=r"huge\.wav"):
        AudioSource("huge", "huge.wav", limits.AUDIO_FILE_BYTES + 1, io.BytesIO)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (np.random.default_rng(0).bytes(200_000), "is damaged, or is not"),
        (b"<html>Not found</html>" * 50, "is damaged, or is not"),
        (file_bytes(noise(4), "FLAC")[:50_000], "is damaged"),
        (file_bytes(np.full(RATE, np.nan), subtype="FLOAT"), "not numbers"),
    ],
    ids=["empty", "random", "text", "truncated", "nan"],
)
def test_errors_name_the_file_and_the_cause(data, cause):
    with pytest.raises(InputError, match=f"bad.flac .*{cause}"):
        decode(AudioSource.of_bytes("bad.flac", data))


def test_a_playlist_cannot_name_another_file(tmp_path, monkeypatch):
    (tmp_path / "other.wav").write_bytes(file_bytes(tone()))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is not WAV"):
        decode(AudioSource.of_bytes("list.m4a", b"ffconcat version 1.0\nfile other.wav\n"))


@pytest.mark.parametrize("kind", ["WAV", "FLAC", "OGG", "MP3", "AIFF", "ipod", "matroska"])
def test_damage_gives_sound_or_a_message_and_never_a_crash(kind):
    intact = file_bytes(sweep(1), kind) if kind.isupper() else ffmpeg_bytes(sweep(1), kind)

    @given(st.integers(0, 2**32), st.sampled_from([60, 600, len(intact)]), st.booleans())
    def check(seed, reach, truncate):
        rng, data = np.random.default_rng(seed), np.frombuffer(intact, np.uint8).copy()
        data[rng.integers(reach, size=3) * rng.choice([1, -1])] = rng.integers(256, size=3)
        file = AudioSource.of_bytes("bad", data[: rng.integers(len(data)) if truncate else None].tobytes())
        try:
            assert np.isfinite(measure_cut(file, Recipe()).loudness)
        except InputError as error:
            assert str(error).startswith("bad ")

    check()


@pytest.mark.parametrize("kind", ["WAV", "AIFF", "OGG", "MP3", "W64", "matroska"])
def test_a_broken_download_is_noticed_and_the_decoder_keeps_quiet(kind, capfd):
    data = file_bytes(noise(4), kind) if kind.isupper() else ffmpeg_bytes(noise(4), kind)
    files = [AudioSource.of_bytes("whole", data), AudioSource.of_bytes("part", data[: len(data) * 3 // 4])]
    notices = plan_excerpts(files, Recipe(seconds=1), exact=True).notices
    assert notices == ["Incomplete, as after a broken download, and used as they are: part."]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("size", [0, 2048, 10**9, 2 * 10**9, 2**30, 0x7FFFF000, 2**31 - 37, 2**32 - 1])
@pytest.mark.parametrize("quiet_seconds", [0, 0.5])
def test_a_wave_file_written_to_a_pipe_is_complete(size, quiet_seconds):
    wave = np.concatenate([np.zeros(round(quiet_seconds * RATE)), noise(1 - quiet_seconds)])
    intact = file_bytes(wave, subtype="PCM_16")
    data = bytearray(intact)
    struct.pack_into("<I", data, 4, min(size + 36, 2**32 - 1))
    struct.pack_into("<I", data, data.index(b"data") + 4, size)
    piped = AudioSource.of_bytes("piped.wav", bytes(data))
    assert (probe(piped).seconds, probe(piped).truncated) == (1, False)
    np.testing.assert_array_equal(decode(piped), decode(AudioSource.of_bytes("a.wav", intact)))


@pytest.mark.parametrize(
    "tail",
    [b"ID3\3\0\0\0\0\x20\0" + b"\x7f" * 4096, b"LIST\0\x10\0\0" + b"\x7f" * 4096, bytes(4096), b"TAG" * 40],
    ids=["tag", "chunk", "padding", "short"],
)
def test_what_is_appended_to_a_wave_file_is_not_sound(tail):
    assert probe(AudioSource.of_bytes("a.wav", file_bytes(noise(1), subtype="PCM_16") + tail)).seconds == 1


def test_a_tag_at_the_end_of_a_flac_file_is_no_damage():
    data = file_bytes(noise(1), "FLAC")
    tagged, plain = (AudioSource.of_bytes("a.flac", each) for each in (data + b"TAG" + bytes(125), data))
    np.testing.assert_array_equal(decode(tagged, 0, 1), decode(plain, 0, 1))


@pytest.mark.parametrize("copies", [1, 2])
def test_a_sloppy_tag_changes_nothing_and_prints_nothing(copies, capfd):
    empty_comment = b"COMM\0\0\0\x04\0\0" + b"\0eng"
    tag = b"ID3\x03\0\0\0\0\0" + bytes([len(empty_comment)]) + empty_comment
    data = file_bytes(sweep(2), "MP3") * copies
    tagged, plain = (AudioSource.of_bytes("a.mp3", each) for each in (tag + data, data))
    np.testing.assert_array_equal(decode(tagged, 1, 0.5), decode(plain, 1, 0.5))
    assert not probe(tagged).truncated
    assert capfd.readouterr().err == ""
