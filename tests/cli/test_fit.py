import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

from antiphon import limits
from antiphon.analysis.prediction import Model
from antiphon.formats.tables import read_table
from antiphon.workflows import fit as workflow
from tests.analysis.made_up import listened

FROZEN = Path(__file__).parents[1] / "frozen" / "model-1.antiphon"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dataset = listened(people=4, unheard=1, names=["007", "=1+1", "NA", *"abcdefghi"])
    dataset.comparisons.to_csv("answers.csv", index=False)
    dataset.features.to_csv("items.csv", index_label="item")
    Path("new.csv").write_text("item,X,valence,arousal\ncalm,0,0.7,-0.7\ntense,0,-0.7,0.7\nodd,40,0,0\n")
    return dataset


def output(result):
    assert result.code == 0, result.err
    return pd.read_csv(io.StringIO(result.out), keep_default_na=False, dtype={"item": str})


def test_fit_gives_every_participant_and_the_consensus(antiphon, files):
    scores = output(antiphon("fit", "answers.csv", "--features", "items.csv"))
    assert list(scores)[:7] == ["participant", "dimension", "item", "mean", "sd", "basis", "n_comparisons"]
    assert scores["basis"].value_counts().to_dict() == {"with the panel": 96, "consensus": 24}
    assert scores.query("item == 'i'")["predicted"].all()


def test_options_narrow_the_scores(antiphon, files):
    options = ["--no-panel", "--no-features", "--participant", "p1", "--dimension", "Valence", "--heard-only"]
    assert antiphon("fit", "answers.csv", "--features", "items.csv", *options, "--out", "o.xlsx").code == 0
    scores = read_table(Path("o.xlsx")).frame
    described = scores[["participant", "dimension", "basis"]].drop_duplicates()
    assert described.values.tolist() == [["p1", "valence", "own answers alone"]]
    assert set(scores["item"]) == set(files.items[:-1])


def test_a_huge_table_is_refused_before_fitting_and_can_be_narrowed(antiphon, files, monkeypatch):
    every = output(antiphon("fit", "answers.csv", "--table", "pairs"))
    with monkeypatch.context() as unfitted:
        unfitted.delattr(workflow, "fit_dataset")
        unfitted.setattr(limits, "SHEET_ROWS", 88)
        assert "too many for a sheet" in antiphon("fit", "answers.csv", "--out", "scores.xlsx").err
    monkeypatch.setattr(limits, "RESULT_ROWS", 50)
    with monkeypatch.context() as unfitted:
        unfitted.delattr(workflow, "fit_dataset")
        assert "88 rows" in (refusal := antiphon("fit", "answers.csv").err) and "--heard-only" in refusal
        assert "--excerpt" in antiphon("fit", "answers.csv", "--table", "pairs").err
    assert len(output(antiphon("fit", "answers.csv", "--consensus"))) == 22
    some = output(antiphon("fit", "answers.csv", "--table", "pairs", "--excerpt", "007", "--excerpt", "h"))
    assert len(some) == 2 * (10 + 9)
    theirs, ours = (table.query("item_a == '007'").reset_index(drop=True) for table in (every, some))
    pd.testing.assert_frame_equal(theirs, ours)


def test_the_other_tables_and_the_page(antiphon, files):
    pairs = output(antiphon("fit", "answers.csv", "--table", "pairs", "--plot", "page.html"))
    assert len(pairs) == 2 * 55 and np.corrcoef(pairs["p_a_chosen"], pairs["p_a_higher"])[0, 1] > 0.9
    assert "Valence and arousal" in Path("page.html").read_text("utf-8")
    assert set(output(antiphon("fit", "answers.csv", "--table", "participants"))["n_comparisons"]) == {30}
    assert output(antiphon("fit", "answers.csv", "--table", "summary"))["reliability"].min() > 0.7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "absent.csv"], "Cannot read absent.csv"),
        (["fit", "absent"], "no file or study named 'absent'"),
        (["fit", "answers.csv", "--dimension", "warmth"], "It has arousal, valence"),
        (["fit", "answers.csv", "--participant", "p9"], "'p9'"),
        (["fit", "answers.csv", "--out", "answers.csv"], "one of the inputs"),
        (["fit", "answers.csv", "--features", "new.csv"], "no features for 11 of the 11"),
        (["predict", "answers.csv", "new.csv"], "--features"),
        (["predict", "answers.csv", ".", "--features", "items.csv"], "cannot compute from audio"),
        (["predict", FROZEN, "answers.csv"], "already has a row"),
        (["predict", FROZEN, "new.csv", "--participant", "p9"], "no participant named 'p9'"),
    ],
)
def test_failures_name_their_cause(antiphon, files, arguments, message):
    result = antiphon(*arguments)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


@pytest.mark.parametrize("who", [[], ["--participant", "p2"]])
def test_a_saved_model_predicts_as_a_fresh_one(antiphon, files, who):
    assert antiphon("fit", "answers.csv", "--features", "items.csv", "--save", "m.antiphon").code == 0
    saved = output(antiphon("predict", "m.antiphon", "new.csv", *who, "--map", "map.html"))
    fresh = output(antiphon("predict", "answers.csv", "new.csv", "--features", "items.csv", *who))
    pd.testing.assert_frame_equal(saved, fresh, atol=1e-4)
    mean = saved.set_index(["dimension", "item"])["mean"]
    assert (
        mean["arousal", "tense"] > mean["arousal", "calm"]
        and mean["valence", "tense"] < mean["valence", "calm"]
    )
    assert set(saved.query("unfamiliar")["item"]) == {"odd"}
    assert "Unlike anything rated" in Path("map.html").read_text("utf-8")


@pytest.mark.parametrize("simulated", [False, True])
def test_every_figure_of_simulated_listeners_says_so(antiphon, files, simulated):
    files.comparisons.assign(simulated=simulated).to_csv("answers.csv", index=False)
    for command in (
        ["fit", "answers.csv", "--features", "items.csv", "--save", "m"],
        ["predict", "m", "new.csv"],
    ):
        assert antiphon(*command, "--plot", "page.html").code == 0
        titles = re.findall('"Data of ([^"]*)"', Path("page.html").read_text("utf-8"))
        assert {title.endswith(" (simulated)") for title in titles} == {simulated}


def test_a_model_of_the_consensus_holds_no_answers(antiphon, files):
    antiphon("fit", "answers.csv", "--features", "items.csv", "--consensus", "--save", "m.antiphon")
    assert not any(
        scale.answers for scale in Model.from_bytes(Path("m.antiphon").read_bytes()).scales.values()
    )
    assert len(output(antiphon("predict", "m.antiphon", "new.csv", "--dimension", "arousal"))) == 3


@pytest.mark.parametrize("who", [[], ["--participant", "p0"]])
def test_the_first_model_format_still_opens(antiphon, files, who):
    mean = output(antiphon("predict", FROZEN, "new.csv", *who)).set_index(["dimension", "item"])["mean"]
    assert mean["arousal", "tense"] - mean["arousal", "calm"] > 1


def test_predictions_from_audio_repeat_the_levelling(antiphon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    time = np.arange(16 * 8000) / 8000

    def tone(path, hertz, amplitude=0.3):
        Path(path).parent.mkdir(exist_ok=True)
        soundfile.write(path, amplitude * np.sin(2 * np.pi * hertz * time), 8000, "FLOAT")

    pitches = [150, 220, 300, 500, 900, 1300, 2000]
    for hertz in pitches:
        tone(f"rated/{hertz}.wav", hertz)
    for name, hertz, amplitude in (("low", 150, 0.3), ("high", 2000, 0.3), ("high and soft", 2000, 0.01)):
        tone(f"new/{name}.wav", hertz, amplitude)
    rows = [f"{a}.wav,{b}.wav\n" for a in pitches for b in pitches if a > b] * 4
    Path("answers.csv").write_text("winner,loser\n" + "".join(rows))
    assert antiphon("fit", "answers.csv", "--features", "rated", "--save", "m.antiphon").code == 0
    mean = output(antiphon("predict", "m.antiphon", "new")).set_index("item")["mean"]
    assert mean["high"] > mean["low"] + 1
    assert mean["high and soft"] == pytest.approx(mean["high"], abs=0.05)
