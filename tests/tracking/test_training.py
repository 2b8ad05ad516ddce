import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from antiphon.errors import InputError
from antiphon.tracking.songs import Songs, matched
from antiphon.tracking.training import TrackerSet
from tests.tracking.made_up import rated_songs

COLUMNS = ("a", "b", "c", "d")


def long_table(path, count, seed=0):
    songs, curves = rated_songs(count, seed=seed)
    table = pd.concat(
        pd.DataFrame(song, columns=COLUMNS).assign(
            item=f"s{n}", time_s=np.arange(len(song)) / 2, arousal=curve
        )
        for n, (song, curve) in enumerate(zip(songs, curves, strict=True))
    )
    table.drop(columns="arousal").to_csv(path / f"frames{seed}.csv", index=False)
    table[["item", "time_s", "arousal"]].to_csv(path / f"curves{seed}.csv", index=False)
    return path / f"frames{seed}.csv", path / f"curves{seed}.csv"


def test_train_and_predict_from_long_tables(antiphon, tmp_path, music):
    model = tmp_path / "model.npz"
    assert antiphon("track", "train", *long_table(tmp_path, 8), "--out", model, "--method", "svr").code == 0
    frames, curves = long_table(tmp_path, 3, seed=1)
    pd.read_csv(frames).iloc[:, ::-1].rename(columns=str.upper).to_csv(frames, index=False)
    found = pd.read_csv(io.StringIO(antiphon("track", "predict", model, frames).out)).merge(
        pd.read_csv(curves)
    )
    assert len(found) == len(pd.read_csv(curves))
    assert found["mean"].corr(found["arousal"]) > 0.95
    assert found["arousal"].between(found["low"], found["high"]).mean() > 0.7
    assert "cannot read audio" in antiphon("track", "predict", model, music).err
    assert "frames1.csv: This is not" in antiphon("track", "predict", frames, frames).err


def test_evaluate_prints_the_papers_table_beside_the_baselines(antiphon, tmp_path):
    files = long_table(tmp_path, 4)
    text = antiphon("track", "evaluate", *files, "--folds", 2).out
    for row in ("Constant", "Time only", "Basic SVR", "Basic CCNF", "Relative SVR", "Relative CCNF", "Blend"):
        assert row in text
    rows = json.loads(antiphon("track", "evaluate", *files, "--method", "svr", "--json").out)["arousal"]
    assert rows["svr"]["rmse"]["mean"] < rows["constant"]["rmse"]["mean"] / 2
    assert "Choose from" in antiphon("track", "evaluate", *files, "--method", "lstm").err
    assert "only of 'arousal'" in antiphon("track", "evaluate", *files, "--dimension", "tension").err


def test_from_deams_clips_and_curves_to_a_plotted_trajectory(antiphon, tmp_path, real_data):
    deam, model = real_data / "deam", tmp_path / "model.npz"
    clips = deam / "audio"
    trained = antiphon("track", "train", clips, deam / "arousal.csv", deam / "valence.csv", "--out", model)
    assert "ratings but no song" in trained.err
    out = antiphon("track", "predict", model, clips, "--plot", tmp_path / "path.html").out
    levels = pd.read_csv(io.StringIO(out)).groupby(["dimension", "item"])["mean"].mean()
    assert levels["arousal", 7] > levels["arousal", 2]
    assert (tmp_path / "path.html").read_text().count("<strong>Path through valence and arousal") == 10


def test_a_set_of_format_1_still_opens():
    model = TrackerSet.from_bytes((Path(__file__).parents[1] / "frozen" / "trackers-1.npz").read_bytes())
    songs, curves = rated_songs(1, seed=5)
    [trajectory] = model.follow(Songs(COLUMNS, {"new": songs[0]}))
    assert np.corrcoef(trajectory.means["arousal"], curves[0])[0, 1] > 0.9


def test_curves_find_their_songs_as_spreadsheets_spell_them():
    songs = Songs(("a",), {"007": np.ones((3, 1)), "Rain": np.ones((3, 1))})
    rated = matched(songs, {"arousal": {"7.0": np.ones(2), "RAIN": np.ones(4), "snow": np.ones(3)}})
    np.testing.assert_equal(rated.curves["arousal"], {"007": [1, 1, np.nan], "Rain": [1, 1, 1]})
    assert "'snow'" in rated.notes[0]
    for curves, cause in [
        ({"rain": np.ones(3), "RAIN": np.ones(3)}, "two ways"),
        ({"Rain": np.ones(60)}, "runs to 29.5 s, but the song ends at 1.5 s"),
        ({"snow": np.ones(3)}, "No song has ratings"),
    ]:
        with pytest.raises(InputError, match=cause):
            matched(songs, {"arousal": curves})
