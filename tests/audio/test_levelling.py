import io
import json
import subprocess
import sys

import numpy as np
import pyloudnorm
import pytest
import soundfile
from scipy.signal import resample_poly

from antiphon.audio import RATE, batches
from antiphon.audio.cut import window
from antiphon.audio.encode import to_flac, transcode
from antiphon.audio.levelling import plan_excerpts, render_excerpts
from antiphon.audio.loudness import Meter, integrated_loudness, true_peak
from antiphon.audio.recipe import Recipe
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError
from antiphon.formats.audio_sources import list_audio
from antiphon.judgements.origins import Origin
from antiphon.studies.authoring.system_clips import source_windows
from tests.audio.sounds import clock, noise, source, stereo, sweep, tone


def heard(data):
    samples, rate = soundfile.read(io.BytesIO(data))
    assert (rate, samples.shape[1]) == (RATE, 2)
    return samples


def lufs(samples):
    return pyloudnorm.Meter(RATE).integrated_loudness(samples)


def made(sources, recipe, **options):
    plan = plan_excerpts(sources, recipe, **options)
    return plan, list(render_excerpts(sources, plan))


def spiky():
    wave = noise(size=0.002)
    wave[RATE] = 0.99
    return wave


def test_loudness_of_the_ebu_test_signals():
    """EBU Tech 3341, cases 1 and 3, shortened: the quiet ends fall below the relative gate."""
    loud, quiet = (tone(1000, seconds, 10 ** (level / 20)) for seconds, level in ((20, -23), (3, -36)))
    assert integrated_loudness(stereo(loud)) == pytest.approx(-23, abs=0.05)
    assert integrated_loudness(stereo(np.concatenate([quiet, loud, quiet]))) == pytest.approx(-23, abs=0.1)


@pytest.mark.parametrize("hertz", [40, 200, 3000, 12_000])
def test_weighting_matches_pyloudnorm(hertz):
    samples = stereo(tone(hertz))
    expected = pyloudnorm.Meter(RATE, "DeMan").integrated_loudness(samples)
    assert integrated_loudness(samples) == pytest.approx(expected, abs=0.03)


def test_the_meter_does_not_depend_on_block_size():
    samples, meter = stereo(noise(3)), Meter()
    for block in np.array_split(samples, 37):
        meter.add(block)
    np.testing.assert_array_equal(meter.powers(), Meter().add(samples).powers())


def test_true_peak_lies_between_samples():
    wave = 0.5 * np.sin(2 * np.pi * RATE / 4 * clock(1) + np.pi / 4) * np.hanning(RATE)
    assert np.abs(wave).max() < 0.36
    assert true_peak(stereo(wave)) == pytest.approx(-6.02, abs=0.05)


def test_real_music_is_levelled_without_clipping(real_data):
    plan, clips = made(list_audio(real_data / "music")[::3], Recipe(loudness=-10))
    assert plan.recipe.loudness < -10
    for clip in clips:
        samples = heard(clip.flac)
        assert len(samples) == 15 * RATE
        assert lufs(samples) == pytest.approx(plan.recipe.loudness, abs=0.15)
        assert np.abs(resample_poly(samples.astype(np.float32), 4, 1)).max() < 10 ** (-0.9 / 20)


def test_a_very_quiet_file_reaches_the_target():
    """Its softer half is under the meter's absolute gate until it has been raised."""
    wave = np.concatenate([tone(1000, size=10 ** (level / 20)) for level in (-66, -73)])
    _, (clip,) = made([source(wave, subtype="FLOAT")], Recipe())
    assert lufs(heard(clip.flac)) == pytest.approx(-23, abs=0.15)


def test_one_peak_lowers_the_whole_set():
    plan, clips = made([source(tone(), "even.wav"), source(spiky(), "spiky.wav")], Recipe(seconds=2))
    assert "spiky does not clip" in plan.notices[0]
    assert [lufs(heard(clip.flac)) for clip in clips] == pytest.approx([plan.recipe.loudness] * 2, abs=0.1)
    assert np.abs(heard(clips[1].flac)).max() == pytest.approx(0.885, abs=0.01)


def test_keep_preserves_differences_and_still_never_clips():
    sources = [source(tone(size=size), f"{size}.wav", subtype="FLOAT") for size in (2.0, 0.02)]
    plan, clips = made(sources, Recipe(seconds=2, loudness="keep"))
    assert plan.recipe.gain == pytest.approx(-7.1, abs=0.11)
    assert lufs(heard(clips[0].flac)) - lufs(heard(clips[1].flac)) == pytest.approx(40, abs=0.05)
    assert plan_excerpts(sources, plan.recipe).recipe == plan.recipe
    assert plan_excerpts(sources[1:], Recipe(loudness="keep")).recipe.gain == 0


def test_where_excerpts_are_cut():
    sources = [source(sweep(6), f"{name}.wav") for name in "abc"]
    recipe = Recipe(seconds=2, loudness="keep", fade=0.25)
    plan, clips = made(sources, recipe, starts={"b": 1, "c": 5})
    assert [(clip.start, clip.seconds) for clip in clips] == [(2, 2), (1, 2), (5, 1)]
    assert plan.notices == ["Shorter than 2 s, so used to the end: c (1.0 s)."]
    samples = heard(clips[1].flac)[:, 0]
    np.testing.assert_allclose(samples[RATE // 4 : -RATE // 4], sweep(6)[55_125:121_275], atol=1e-4)
    assert np.abs([samples[:50], samples[-50:]]).max() < 1e-3
    assert plan_excerpts(sources, Recipe(seconds=None)).cuts[0].seconds == 6
    with pytest.raises(InputError, match="start is given for d"):
        plan_excerpts(sources, recipe, starts={"d": 1})


@pytest.mark.parametrize(
    ("settings", "faded_ends"),
    [
        ({"seconds": None}, [False, False]),
        ({"seconds": 15}, [False, False]),
        ({"seconds": 2}, [False, False]),
        ({"seconds": 1, "start": 0}, [False, True]),
        ({"seconds": 1, "start": 1}, [True, False]),
        ({"seconds": 1}, [True, True]),
        ({"seconds": 1, "fade": 0}, [False, False]),
        ({"seconds": None, "fade_at": "ends"}, [True, True]),
    ],
)
def test_only_cuts_are_faded(settings, faded_ends):
    _, (clip,) = made([source(tone(1000, rate=48_000), rate=48_000)], Recipe(loudness="keep", **settings))
    samples, edge = heard(clip.flac), RATE // 50
    levels = [np.abs(samples[:edge]).max(), np.abs(samples[-edge:]).max()]
    assert levels == [pytest.approx(0 if faded else 0.1, abs=0.011) for faded in faded_ends]


@pytest.mark.parametrize(
    ("length", "wanted", "cut"), [(15.05, 15, (0, 15.05)), (15.2, 15, (0.1, 15)), (0.25, 0.2, (0.025, 0.2))]
)
def test_a_file_is_not_cut_for_an_encoders_padding(length, wanted, cut):
    assert window("a.aac", length, Recipe(wanted)) == pytest.approx(cut)
    cells = {"x/s": Origin("x", "s")}
    assert source_windows(cells, {"x/s": length}, Recipe(wanted), {}, None)["s"] == pytest.approx(cut)


def test_a_recipe_stored_by_the_first_release_still_fades_both_ends():
    stored = {"seconds": 15.0, "start": "middle", "loudness": -23.0, "fade": 0.1, "gain": 0.0}
    assert Recipe.from_json(stored) == Recipe(fade_at="ends")
    assert Recipe.from_json({}) == Recipe.from_json(Recipe().as_json()) == Recipe(fade_at="cuts")


@pytest.mark.parametrize("seconds", [0.02, 0.28, 0.39, 0.45])
def test_a_short_word_is_levelled_like_a_long_sound_of_its_kind(seconds):
    _, (short, long) = made([source(tone(997, length), f"{length}.wav") for length in (seconds, 2)], Recipe())
    assert (short.seconds, short.gain) == (seconds, pytest.approx(long.gain, abs=0.1))


def test_one_error_names_every_bad_file():
    sources = [
        source(tone(), "fine.wav"),
        source(np.zeros(RATE), "hush.wav"),
        source(tone(seconds=0.005), "blip.wav"),
        source(tone(), "late.wav"),
        AudioSource.of_bytes("junk.wav", b"junk" * 100),
    ]
    with pytest.raises(InputError) as error:
        plan_excerpts(sources, Recipe(), starts={"late": 9})
    for line in (
        "4 files",
        "hush.wav is silent",
        "blip.wav is too short",
        "late.wav is too short to start at 9 s",
    ):
        assert line in str(error.value)
    assert "junk.wav is damaged" in str(error.value)


def test_rendering_holds_one_batch_at_a_time(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_BYTES", 2 * RATE * 4)
    sources = [source(tone(200 + n, 1), f"{n}.wav") for n in range(7)]
    reports = []
    plan = plan_excerpts(sources, Recipe())
    clips = render_excerpts(sources, plan, progress=lambda _, done, total: reports.append((done, total)))
    assert (next(clips).id, reports[-1]) == ("0", (2, 7))
    assert ([clip.id for clip in clips], reports[-1]) == (list("123456"), (7, 7))


def test_clips_are_repeatable_and_carry_no_tags():
    buffer = io.BytesIO()
    with soundfile.SoundFile(buffer, "w", RATE, 1, format="FLAC") as file:
        file.title = "Secret title"
        file.write(tone())
    assert b"Secret" in buffer.getvalue()
    _, clips = made([AudioSource.of_bytes(f"Secret {n}.flac", buffer.getvalue()) for n in "12"], Recipe())
    assert clips[0].flac == clips[1].flac
    assert not any(b"Secret" in transcode(clips[0].flac, to) for to in ("flac", "wav", "mp3"))


def test_transcoding_keeps_the_sound():
    flac = to_flac(stereo(sweep(2)))
    np.testing.assert_array_equal(heard(transcode(flac, "wav")), heard(flac))
    mp3 = transcode(flac, "mp3")
    assert mp3 == transcode(flac, "mp3")
    assert np.abs(heard(mp3) - heard(flac))[2000:-2000].max() < 0.01


def test_serving_and_extracting_load_no_heavy_library():
    code = """
import sys
from antiphon.audio import checks, encode
from antiphon.features import groups
encode.transcode(checks.huggins_trial(1, -23).flac(), "mp3")
assert "scipy" not in sys.modules
from antiphon.features.summary import summarise
summarise(checks.huggins_trial(1, -23).samples())
assert not {"librosa", "av", "numba", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_recipe_survives_json_and_describes_itself():
    recipe = Recipe(seconds=None, start=3, loudness="keep", gain=-2.5)
    assert Recipe.from_json(json.loads(json.dumps(recipe.as_json()))) == recipe
    assert "lowered by 2.5 dB" in recipe.describe()
    assert "middle 15 s" in Recipe().describe()


@pytest.mark.parametrize(
    "fields",
    [{"seconds": 0}, {"seconds": 1e9}, {"start": "end"}, {"loudness": 23}, {"fade": np.nan}, {"x": 1}],
)
def test_a_bad_recipe_names_its_field(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        Recipe.from_json(fields)
