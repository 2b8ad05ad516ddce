from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVR

import antiphon
from antiphon.errors import InputError
from antiphon.tracking import level, svr
from antiphon.tracking.context import HeardSoFar
from antiphon.tracking.frames import relative_features
from antiphon.tracking.tracker import Tracker
from antiphon.tracking.validation import METHODS, named_tracker
from tests.tracking.made_up import rated_songs

FROZEN = Path(__file__).parents[1] / "frozen"


def mean_error(tracker, songs, curves):
    return np.mean([np.abs(tracker.predict(s) - c).mean() for s, c in zip(songs, curves, strict=True)])


@pytest.fixture(scope="module", params=METHODS)
def fitted(request):
    return named_tracker(request.param).fit(*rated_songs(14))


def test_every_method_follows_new_songs_within_an_honest_band(fitted):
    songs, curves = rated_songs(20, seed=1)
    mean, sd = np.concatenate([fitted.predict_band(song) for song in songs], axis=1)
    error = np.concatenate(curves) - mean
    assert error.std() < 0.4 * np.concatenate(curves).std()
    assert 0.4 < (error / sd).std() < 1.5


def test_a_saved_tracker_predicts_the_same_and_holds_no_pickle(fitted, tmp_path):
    fitted.save(tmp_path / "tracker.npz")
    with np.load(tmp_path / "tracker.npz", allow_pickle=False) as members:
        assert all(array.dtype != object for array in members.values())
    song = rated_songs(1, seed=2)[0][0]
    loaded = Tracker.load(tmp_path / "tracker.npz")
    np.testing.assert_array_equal(loaded.predict_band(song), fitted.predict_band(song))
    assert loaded.chosen == fitted.chosen


@pytest.mark.parametrize("method", ["blend", "ccnf", "svr"])
def test_trackers_of_format_1_still_open(method):
    assert mean_error(Tracker.load(FROZEN / f"tracker-1-{method}.npz"), *rated_songs(10, seed=3)) < 0.04


def test_the_default_finds_the_raters_lag():
    tracker = antiphon.Tracker().fit(*rated_songs(10, lag=4))
    assert tracker.chosen["lag"] == 2
    songs, curves = rated_songs(1, lag=4, seed=1)
    assert np.corrcoef(tracker.predict(songs[0]), curves[0])[0, 1] > 0.95


@pytest.mark.parametrize("method", ["blend", "ccnf", "svr"])
def test_units_gaps_and_useless_features_do_no_harm(method):
    songs, curves = rated_songs(9)
    songs = [
        np.column_stack([song * [1e6, 1e-6, 1, 1], np.ones(len(song)), song[:, 0] * np.nan]) for song in songs
    ]
    songs[0][3, 2] = np.inf
    training = [np.r_[np.full(10, np.nan), 100 * curve[10:] + 50] for curve in curves[:-1]]
    training[1][20] = training[2][:] = np.nan
    predicted = Tracker(method).fit(songs[:-1], training).predict(songs[-1])
    assert np.abs(predicted - (100 * curves[-1] + 50)).mean() < 5


@pytest.mark.parametrize("method", ["blend", "ccnf", "svr"])
def test_one_song_with_a_flat_curve_gives_that_level(method):
    song = rated_songs(1)[0][0]
    tracker = Tracker(method).fit([song], [np.full(len(song), 0.3)])
    assert tracker.predict(song[:1]) == pytest.approx([0.3], abs=0.01)


def test_very_wide_features_are_reduced_and_still_learnt():
    songs, curves = rated_songs(7)
    spread = np.random.default_rng(0).normal(size=(4, 300))
    tracker = Tracker.from_bytes(Tracker().fit([song @ spread for song in songs], curves).to_bytes())
    songs, curves = rated_songs(10, seed=3)
    assert mean_error(tracker, [song @ spread for song in songs], curves) < 0.04


def test_a_seed_repeats_a_fit():
    songs, curves = rated_songs(3)
    first, again, other = (Tracker("ccnf", seed=seed).fit(songs, curves).to_bytes() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("songs", "curves", "cause"),
    [
        ([np.ones((3, 2))], [], "1 songs but 0 curves"),
        ([np.ones((3, 2))], [np.ones(4)], "Song 0 has 3 frames"),
        ([np.ones(3)], [np.ones(3)], r"\(frames, features\)"),
        ([np.ones((3, 2)), np.ones((3, 1))], [np.ones(3)] * 2, "Song 1 has 1 features"),
        ([np.ones((2, 2))], [[np.nan, np.nan]], "under two rated frames"),
        ([np.ones((2, 2))], [[1, np.inf]], "infinite"),
        ([[["loud"]]], [[1]], "not an array of numbers"),
    ],
)
def test_bad_training_data_is_named(songs, curves, cause):
    with pytest.raises(InputError, match=cause):
        Tracker().fit(songs, curves)


def test_misuse_is_named(fitted):
    with pytest.raises(InputError, match="learnt from 4"):
        fitted.predict(np.ones((5, 3)))
    with pytest.raises(InputError, match="not been fitted"):
        Tracker().predict(np.ones((5, 3)))
    with pytest.raises(InputError, match="damaged"):
        Tracker.from_bytes(fitted.to_bytes()[:-40])


def test_relative_features_are_differences_then_means():
    assert relative_features(np.array([[1.0, 10], [3, 30]])).tolist() == [[-1, -10, 2, 20], [1, 10, 2, 20]]


def test_context_is_a_weighted_mean_of_the_past_only():
    song = np.random.default_rng(0).normal(size=(20, 1))
    columns = HeardSoFar("linear", np.array([2.0, 8, 32]), lag=1.0).columns(song)
    expected = np.average(song[:11, 0], weights=np.exp(-0.25 * np.arange(11))[::-1])
    assert columns[12, 0] == pytest.approx(expected, abs=1e-6)


def test_svr_predicts_as_scikit_learn_does():
    songs, curves = rated_songs(2)
    scale = curves[0].std()
    theirs = SVR(C=3, gamma=0.1, epsilon=0.1).fit(songs[0], curves[0] / scale).predict(songs[1]) * scale
    np.testing.assert_allclose(
        svr._trained(songs[0], curves[0], 0.1, 3).predict(songs[1])[0], theirs, atol=1e-3
    )


def test_a_level_left_out_does_not_follow_its_own_rating():
    songs, _ = rated_songs(60)
    noise = np.random.default_rng(0).normal(size=60)
    assert np.corrcoef(level.fit_level(songs, noise)[1], noise)[0, 1] < 0.2
