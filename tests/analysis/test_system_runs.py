"""Planning a study of systems."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from antiphon.analysis.simulation_runs import PlanSettings
from antiphon.analysis.system_runs import cells_of
from antiphon.engine.ladder.cells import Cells
from antiphon.judgements.origins import Origin
from antiphon.workflows.load import load_dataset
from antiphon.workflows.simulate import plan_systems, settings_like, unheard_systems


@pytest.mark.parametrize("test", ["compare", "rating", "mushra"])
def test_more_listeners_order_and_tell_apart_more_systems(test):
    sizes = {"comparisons": [3 if test == "mushra" else 15], "participants": [2, 20], "repeats": 4}
    plan = plan_systems(Cells.complete(7, 12), PlanSettings(test=test, agreement=0.9, signal=1.2, **sizes))
    (few, many), (few_apart, many_apart) = plan.curves.groupby("goal")["accuracy"].agg(list)
    assert few < many and many > 0.85
    assert few_apart + 0.1 < many_apart < many


def test_simulated_listeners_resemble_a_pilots_ratings(tmp_path):
    rng, (who, system, source) = np.random.default_rng(0), np.indices((12, 8, 10)).reshape(3, -1)
    means = np.linspace(-1, 1, 8) / np.linspace(-1, 1, 8).std()
    noisy = 2 * means[system] + rng.normal(0, 0.8, (8, 10))[system, source] + rng.normal(size=len(who))
    columns = {"participant": who, "system": system, "source": source, "score": 3 + noisy / 4}
    pd.DataFrame(columns).to_csv(tmp_path / "pilot.csv", index=False)
    settings = settings_like(load_dataset(tmp_path / "pilot.csv"), None)
    assert settings.test == "rating" and settings.agreement > 0.95
    assert (settings.signal, settings.source_spread) == pytest.approx((2, 0.8), rel=0.2)
    assert settings.rating_noise == pytest.approx(0.25, rel=0.1)
    assert 2 < settings.rating_range / settings.rating_noise < 30


@pytest.mark.parametrize(
    ("test", "pilots", "noise"), [("rating", None, 0.7), ("mushra", None, 17.5), ("mushra", 9, 9)]
)
def test_the_detectable_difference_is_the_textbooks_in_the_ratings_units(test, pilots, noise):
    sizes = {"comparisons": [60], "participants": [10], "repeats": 6}
    plan = plan_systems(
        Cells.complete(2, 30), PlanSettings(test=test, agreement=1, signal=4, rating_noise=pilots, **sizes)
    )
    # A paired t-test over 30 sources, each rated by all 10, has 80% power at 2.9 standard errors.
    error = noise * np.sqrt(2 * (0.5**2 + 1 / 10) / 30)
    assert plan.curves["detectable"].tolist() == pytest.approx([2.9 * error] * 2, rel=0.15)


def test_no_detectable_difference_is_given_for_one_listener_or_beyond_the_scale():
    sizes = {"test": "rating", "comparisons": [20], "participants": [1, 8], "repeats": 1}
    [table] = plan_systems(Cells.complete(2, 10), PlanSettings(**sizes)).tables()
    assert list(table.frame) == ["Participants", "Ratings", "Detectable"]
    assert table.frame["Detectable"].isna().tolist() == [True, False]
    narrow = plan_systems(Cells.complete(2, 10), PlanSettings(rating_range=0.1, **sizes))
    assert narrow.curves["detectable"].isna().all() and narrow.tables()


def test_a_plan_of_systems_says_what_it_assumes_and_what_a_study_would_refuse(antiphon):
    sizes = "--sources", "3", "--participants", "3", "--answers", "3", "--repeats", "1"
    full, over = (antiphon("simulate", "--systems", n, "--test", "mushra", *sizes).err for n in ("10", "11"))
    assert "drawn at random" in full and "of the time, in points from 0 to 100" in full
    assert "signals" not in full and "make 13 signals" in over
    assert (
        "not for a difference between systems" in antiphon("simulate", "--systems", "2", "--effect", "10").err
    )


@pytest.mark.parametrize(("spread", "signal"), [(0.5, 0.5), (100, 6)])
def test_a_pilots_choices_give_the_systems_spread_unless_none_errs(tmp_path, spread, signal):
    scores, found = np.linspace(-1, 1, 16) / np.linspace(-1, 1, 16).std() * spread, []
    who = np.arange(240) // 20
    for rng in map(np.random.default_rng, range(12)):
        a, b = np.array([rng.choice(16, 2, replace=False) for _ in range(240)]).T
        chosen = np.where(scores[a] - scores[b] > rng.normal(0, 2**0.5, len(a)), a, b)
        columns = {"system_a": a, "system_b": b, "chosen": chosen, "source": "speech", "participant": who}
        pd.DataFrame(columns).to_csv(tmp_path / "pilot.csv", index=False)
        settings = settings_like(load_dataset(tmp_path / "pilot.csv"), None)
        found.append(settings.signal * settings.agreement**0.5)
    assert np.mean(found) == pytest.approx(signal, rel=0.2)


def test_the_command_plans_for_a_number_of_systems_or_a_study_of_them(antiphon, make_systems):
    sizes = "--participants", "3", "--answers", "50", "--repeats", "1"
    result = antiphon("simulate", "--systems", "3", "--sources", "4", "--test", "rating", *sizes)
    assert pd.read_csv(io.StringIO(result.out))["goal"].tolist() == ["ranking", "significance"]
    assert "make only 12 ratings" in result.err
    make_systems(3, 2)
    assert "make only 6 comparisons" in antiphon("simulate", "test", *sizes).err
    assert "only among systems" in antiphon("simulate", "--excerpts", "5", "--test", "mushra").err
    assert "at least two systems" in antiphon("simulate", "--systems", "1").err


def test_trapping_clips_are_not_planned_as_a_system():
    dataset = unheard_systems(3, 4)
    with_traps = replace(dataset, origins={**dataset.origins, "traps/two": Origin("traps", "two")})
    assert cells_of(with_traps).index.shape == (3, 4)


def test_abx_trials_are_not_planned_as_preferences(tmp_path):
    (tmp_path / "abx.csv").write_text("participant,source,system_a,system_b,correct\np,s,x,y,1\np,t,x,y,0\n")
    assert settings_like(load_dataset(tmp_path / "abx.csv"), None).test == "abx"


def test_one_listeners_abx_has_the_power_of_the_binomial_test():
    settings = PlanSettings(test="abx", correct=0.999, comparisons=[4, 5, 40], participants=[1], repeats=20)
    alike, audible = plan_systems(Cells.complete(2, 1), settings).curves.groupby("goal")["accuracy"].agg(list)
    assert audible == [0, 1, 1] and alike[-1] == 1  # four right answers have p = 1/16


def test_more_listeners_decide_more_abx_tests():
    settings = PlanSettings(test="abx", comparisons=[16], participants=[2, 24], repeats=10)
    for few, many in (
        plan_systems(Cells.complete(2, 8), settings).curves.groupby("goal")["accuracy"].agg(list)
    ):
        assert few < 0.5 and many > 0.8
