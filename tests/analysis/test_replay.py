import io

import numpy as np
import pandas as pd
import pytest

from antiphon.analysis import replay as protocol
from antiphon.analysis.replay import ARMS, Case, Respondent, replay
from antiphon.engine.observations import Observations
from antiphon.errors import InputError
from antiphon.workflows.load import load_dataset
from antiphon.workflows.replay import case_of, replay_dataset, verdicts
from tests.analysis.made_up import listened
from tests.engine.made_up import problem


def test_a_hidden_pair_is_never_on_offer_even_if_it_was_repeated():
    _, _, [answers] = problem(8, 400)
    respondent = Respondent(Observations.checked(8, "binary", *answers), 8, np.random.default_rng(0))
    hidden = {frozenset(pair) for pair in zip(*respondent.hidden, strict=True)}
    assert (len(hidden), len(respondent.offered)) == (7, 21)
    assert not hidden & {frozenset(pair) for pair in respondent.offered}
    assert all(respondent.grade(a, b) == -respondent.grade(b, a) for a, b in respondent.offered)


@pytest.mark.parametrize("arm", ARMS)
def test_hidden_answers_reach_no_arm(arm, monkeypatch):
    """Turning every hidden answer round must turn the error round exactly."""

    class Contrary(Respondent):
        def __init__(self, *given):
            super().__init__(*given)
            self.hidden = self.hidden[::-1]

    features, _, answers = problem(8, 60, people=4)
    case = Case(8, [Observations.checked(8, "binary", *one) for one in answers], features)
    straight = replay(case, arm, 10, seed=0).error
    monkeypatch.setattr(protocol, "Respondent", Contrary)
    assert straight < 0.45
    assert replay(case, arm, 10, seed=0).error == pytest.approx(1 - straight)


def test_on_real_listeners_the_panel_needs_half_the_answers(real_data):
    dataset = load_dataset(*(real_data / "envirosound" / name for name in ("comparisons.csv", "items.csv")))
    case, pairs = case_of(dataset, "unpleasantness")
    assert pairs == 66
    ours, baseline = replay(case, "panel", 5, seed=0), replay(case, "paper-untuned", 10, seed=0)
    assert ours.error < baseline.error
    assert ours.log_loss < baseline.log_loss


def test_the_verdict_takes_the_better_baseline_and_needs_both_measures():
    rows = [
        ("paper", 10, 0.30, 0.50),
        ("paper-untuned", 10, 0.25, 0.60),
        ("panel", 3, 0.25, 0.55),
        ("panel", 4, 0.26, 0.45),
        ("panel", 5, 0.254, 0.50),
        ("individual", 10, 0.27, 0.4),
    ]
    table = pd.DataFrame(rows, columns=["arm", "answers", "error", "log_loss"])
    lines = verdicts(table.assign(dimension="d", share_of_pairs=table["answers"] / 66))
    assert lines[1:] == ["  panel matches that with 5.", "  individual does not match that."]


def test_a_design_that_cannot_be_replayed_is_explained():
    with pytest.raises(InputError, match="typical participant compared"):
        replay_dataset(listened(n_items=40, answers=10))
    with pytest.raises(InputError, match="once a quarter is hidden"):
        replay_dataset(listened(), answers=[60])
    with pytest.raises(InputError, match="no comparisons"):
        replay_dataset(listened(people=0))


def test_the_command_prints_a_table_and_a_verdict(antiphon, tmp_path):
    listened(n_items=8, people=3).comparisons.to_csv(tmp_path / "answers.csv", index=False)
    options = ["--dimension", "arousal", "--answers", "2, 4", "--arms", "Panel,paper-untuned", "--seeds", 2]
    result = antiphon("replay", tmp_path / "answers.csv", *options, "--plot", tmp_path / "replay.html")
    table = pd.read_csv(io.StringIO(result.out))
    assert table[["arm", "answers"]].to_numpy().tolist() == [
        [a, n] for a in ("panel", "paper-untuned") for n in (2, 4)
    ]
    assert "the paper's method has error" in result.err
    assert "Replay: arousal" in (tmp_path / "replay.html").read_text("utf-8")
    assert "whole numbers" in antiphon("replay", tmp_path / "answers.csv", "--answers", "5%").err
