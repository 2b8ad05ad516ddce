"""The sound of a study of systems, as a browser gets it."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from antiphon.audio.anchors import low_passed
from antiphon.audio.loudness import decibels
from antiphon.errors import InputError
from antiphon.formats.audio_sources import list_audio
from antiphon.studies import clips
from antiphon.studies.authoring.creation import Contents, create_study
from antiphon.studies.authoring.lifecycle import open_study
from antiphon.studies.clips import clip_file
from antiphon.studies.feature_table import load_feature_table
from antiphon.studies.running.runs import step_in_hand
from antiphon.studies.study_file import parse_design
from antiphon.studies.trials.compare import CompareStep
from tests.studies.support import Run


def noise(seconds, rate=24000, level=0.05, seed=0, channels=1):
    return np.random.default_rng(seed).normal(0, level, (round(seconds * rate), channels))


@pytest.fixture
def opened(site, tmp_path):
    """opened({path: samples or (samples, rate, subtype)}, **settings) returns the version."""

    def make(files, **settings):
        for name, sound in files.items():
            (tmp_path / "audio" / name).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(
                tmp_path / "audio" / name, *(sound if isinstance(sound, tuple) else (sound, 24000))
            )
        usual = {"slug": "test", "systems": "{system}/{source}", "steps": ["compare"], "listening": 0}
        contents = Contents(parse_design(usual | settings), list_audio(tmp_path / "audio"))
        return open_study(site, create_study(site, contents))

    return make


@pytest.fixture
def anchored(monkeypatch):
    monkeypatch.setattr(CompareStep, "anchors", lambda step: (3500, 7000))


def fetcher(site, client):
    """fetch(index, slot) gets an excerpt as a new participant's browser would."""
    context, _ = step_in_hand(site, Run(client).token)
    return lambda index, slot="a": client.get(context.clip_url(index, slot=slot))


def by_system(version):
    return {each.system: each for each in version.excerpts}


@pytest.mark.parametrize(("rate", "subtype", "channels"), [(48000, "PCM_24", 2), (16000, "PCM_16", 1)])
def test_unlevelled_files_arrive_bit_for_bit(site, client, opened, tmp_path, rate, subtype, channels):
    files = {f"{n}/s.flac": (noise(0.7001, rate, seed=n, channels=channels), rate, subtype) for n in range(2)}
    version = opened(files, loudness="keep")
    fetch = fetcher(site, client)
    for index, excerpt in enumerate(version.excerpts):
        with soundfile.SoundFile(io.BytesIO(fetch(index).content)) as heard:
            assert (heard.samplerate, heard.subtype, heard.channels) == (rate, subtype, channels)
            given = soundfile.read(tmp_path / "audio" / excerpt.file_name, dtype="int32")[0]
            assert np.array_equal(heard.read(dtype="int32"), given)


def test_nothing_but_the_sound_tells_versions_apart(site, client, opened, anchored):
    files = {
        "ref/s.wav": (noise(1, 48000), 48000, "PCM_24"),
        "copy/s.flac": (noise(1, 48000), 48000, "PCM_24"),
        "narrow and long/s.wav": (noise(1.3, 16000), 16000, "PCM_16"),
        "lossy/s.mp3": (noise(0.8, 44100, channels=2), 44100),
    }
    version = opened(files, reference="ref")
    fetch = fetcher(site, client)
    replies = [
        fetch(index, slot) for index in range(len(version.items)) for slot in ("1 a", "1 x", "120 reference")
    ]
    assert len(replies) == 18

    def outside(reply):
        info = soundfile.info(io.BytesIO(reply.content))
        headers = {name: value for name, value in reply.headers.items() if name != "etag"}
        return (
            info.format,
            info.samplerate,
            info.subtype,
            info.channels,
            info.frames,
            len(str(reply.url)),
            str(headers),
        )

    [(*form, _, _)] = set(map(outside, replies))
    assert form == ["WAV", 48000, "PCM_24", 2, 62400]
    for own in (lambda reply: reply.url, lambda reply: reply.headers["etag"], lambda reply: reply.content):
        assert len(set(map(own, replies))) == len(replies)
    assert client.get(replies[0].url).content == replies[0].content
    for other_way in ({"params": {"format": "wav"}}, {"headers": {"range": "bytes=0-"}}):
        assert client.get(replies[0].url, **other_way).content == replies[0].content


@pytest.mark.parametrize("rate", [16000, 44100, 48000])
@pytest.mark.parametrize("hertz", [3500, 7000])
def test_anchors_meet_the_filter_specification(rate, hertz):
    impulse = np.zeros((rate, 1), np.float32)
    impulse[rate // 2] = 1
    response = low_passed(impulse, rate, hertz)[:, 0]
    level = 20 * np.log10(np.abs(np.fft.rfft(response)) + 1e-12)  # a bin for each hertz
    assert np.abs(level[: hertz + 1]).max() < 0.1
    assert level[hertz * 8 // 7 :].max() < -50
    assert response.argmax() == rate // 2


def test_a_codec_test_keeps_the_levels_within_a_source(site, opened, anchored):
    reference = noise(1)
    version = opened({"ref/s.wav": reference, "codec/s.wav": 0.9 * reference}, reference="ref")
    heard = by_system(version)
    assert len({each.gain for each in heard.values()}) == 1
    assert heard["ref"].loudness == pytest.approx(-23)
    assert heard["codec"].loudness == pytest.approx(-23 + decibels(0.9), abs=0.01)
    assert version.grid.systems[version.grid.anchors[3500]] == "anchor35"
    spectrum = np.abs(np.fft.rfft(soundfile.read(clip_file(site, version, heard["anchor35"].clip))[0]))
    assert spectrum[4000:].mean() < spectrum[:3500].mean() / 100
    assert not version.cut().quieter


@pytest.mark.parametrize("other", [noise(1.4, level=0.045), noise(1, level=0.01)], ids=["longer", "quieter"])
def test_systems_that_are_no_copies_of_the_reference_are_equally_loud(opened, anchored, other):
    heard = by_system(opened({"ref/s.wav": noise(1), "tts/s.wav": other}, reference="ref"))
    assert [heard[name].loudness for name in ("ref", "tts")] == pytest.approx([-23, -23])
    assert heard["anchor35"].gain == heard["ref"].gain


def test_an_anchor_that_removes_nothing_from_the_reference_is_refused(opened):
    files = {"ref/s.wav": (noise(0.5, 8000), 8000), "a/s.wav": noise(0.5, seed=1)}
    with pytest.raises(InputError, match=r"anchor70/s cannot differ .* rate of 8 kHz .* `add_anchors: low`"):
        opened(files, reference="ref", steps=["mushra"])
    version = opened(files, reference="ref", steps=[{"mushra": {"add_anchors": "low"}}])
    assert version.grid.systems == ("a", "anchor35", "ref")


def test_a_studys_own_anchor_is_used(opened, anchored):
    files = {"ref/s.wav": noise(1), "anchor35/s.wav": noise(1, seed=1), "a/s.wav": noise(1, seed=2)}
    heard = by_system(opened(files, reference="ref"))
    assert (heard["anchor35"].low_pass, heard["anchor70"].low_pass) == (None, 7000)


def test_versions_get_one_cut_and_short_ones_are_whole(opened):
    files = {
        "a/long.wav": noise(4),
        "b/long.wav": noise(5),
        "a/short.wav": noise(1),
        "b/short.wav": noise(1.5),
    }
    files |= {"a/moved.wav": noise(4), "b/moved.wav": noise(4)}
    version = opened(files, excerpt={"seconds": 2, "starts": {"b/moved": 0.25}})
    windows = {(each.source, each.start, each.seconds) for each in version.excerpts}
    assert windows == {("long", 1, 2), ("short", 0, 1.5), ("moved", 0.25, 2)}
    assert not version.notices


def test_two_starts_for_one_source_are_refused(opened):
    with pytest.raises(InputError, match="versions of “s” are cut alike"):
        opened({"a/s.wav": noise(2), "b/s.wav": noise(2)}, excerpt={"starts": {"a/s": 0, "b/s": 1}})


def test_lost_clips_are_cut_again_alike(site, opened, anchored):
    files = {"ref/s.wav": (noise(3, 48000), 48000, "PCM_24"), "tts/s.wav": noise(2)}
    version = opened(files, reference="ref", excerpt=2)
    for each in version.excerpts:
        site.store.delete(each.clip)
    shutil.rmtree(site.settings.cache / "clips", ignore_errors=True)
    assert all(clip_file(site, version, each.clip).name == each.clip for each in version.excerpts)


def test_no_participant_waits_for_a_version_to_be_encoded(site, client, opened, anchored, monkeypatch):
    version = opened({"ref/s.wav": noise(1), "b/s.wav": noise(1, seed=1)}, reference="ref")
    monkeypatch.setattr(clips, "transcode_file", lambda *_: pytest.fail("encoded on request"))
    fetch = fetcher(site, client)
    assert [fetch(index).content[:4] for index in range(len(version.excerpts))] == [b"RIFF"] * 4


def test_anchors_have_features_too(site, opened, anchored):
    version = opened({"ref/s.wav": noise(1), "b/s.wav": noise(1, seed=1)}, reference="ref", features="audio")
    table = load_feature_table(site, version.features_key)
    assert tuple(table.items) == version.items and len(table.values) == 4


def test_a_long_version_is_sent_in_pieces_and_is_the_same(site, client, opened, monkeypatch):
    opened({f"{n}/s.wav": noise(1, seed=n) for n in range(2)})
    fetch = fetcher(site, client)
    fetch(0)
    held = fetch(0)
    monkeypatch.setattr("antiphon.web.participant.clips._LARGEST_HELD", 0)
    monkeypatch.setattr("antiphon.web.participant.clips._PIECE", 1000)
    monkeypatch.setattr(Path, "read_bytes", None)
    sent = client.get(held.url)
    assert (sent.content, dict(sent.headers)) == (held.content, dict(held.headers))
    assert int.from_bytes(sent.content[4:8], "little") == len(sent.content) - 8
