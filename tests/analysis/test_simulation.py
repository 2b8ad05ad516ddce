import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from antiphon import Panel
from antiphon.analysis.dataset import Procedure
from antiphon.analysis.simulation import Listener, simulate_listeners
from antiphon.analysis.simulation_runs import ordered_right, pilot_tastes
from antiphon.errors import InputError, LimitError
from antiphon.workflows.simulate import PlanSettings, dimension_to_plan, plan_study, settings_like
from tests.analysis.made_up import listened
from tests.engine.made_up import problem


def test_a_listener_follows_the_probit_law():
    listener, rng = Listener(np.array([1.0, 0.0]), noise=2), np.random.default_rng(0)
    expected = pytest.approx(norm.cdf(1 / (2 * 2**0.5)), abs=0.015)
    assert np.mean(listener.answer([(1, 0)] * 10_000, rng).grades > 0) == expected
    assert np.mean([listener.grade(0, 1, rng) < 0 for _ in range(10_000)]) == expected


def test_listeners_have_the_agreement_and_signal_asked_for():
    scores = [
        one.scores
        for one in simulate_listeners(2, rng=np.random.default_rng(0), n_items=5000, agreement=0.3, signal=3)
    ]
    np.testing.assert_allclose(np.cov(scores), [[9, 2.7], [2.7, 9]], atol=0.4)


@pytest.mark.parametrize(("agreement", "signal"), [(0.3, 1.5), (0.8, 3)])
def test_a_pilot_shows_its_listeners_agreement_and_signal(agreement, signal):
    features, _, answers = problem(16, 60, people=25, agreement=agreement, signal=signal)
    found = pilot_tastes(Panel(16, features).fitted(answers))
    assert found[0] == pytest.approx(agreement, abs=0.15)
    assert found[1] == pytest.approx(signal, rel=0.25)


def test_accuracy_counts_pairs_and_halves_ties():
    assert ordered_right(np.array([0.0, 0, 2, 1]), np.arange(4.0)) == pytest.approx(4.5 / 6)
    assert ordered_right(np.zeros(4), np.arange(4.0)) == 0.5


def test_a_plan_names_the_cheapest_design_that_is_enough():
    settings = PlanSettings(0.8, (3, 25), (1, 8), seconds_per_comparison=30, dimensions=2, repeats=3)
    plan = plan_study(10, settings=settings)
    own = plan.needs.set_index("goal").loc["participant"]
    assert (own.reached, own.comparisons, own.minutes_each) == (True, 25, 25)
    accuracy = plan.curves.set_index(["goal", "participants", "comparisons"])["accuracy"]
    assert accuracy["consensus", 8, 25] > accuracy["consensus", 1, 25] > accuracy["consensus", 1, 3]
    assert all("simulated" in chart.caption for chart in plan.charts())
    hopeless = plan_study(10, settings=replace(settings, target=0.99, comparisons=(3,), repeats=1))
    assert all("not reached" in line for line in hopeless.sentences())


def test_a_study_brings_its_own_settings():
    design = Procedure(selection="voi", random_share=0.3, listening="full")
    settings = settings_like(replace(listened(), design=design, recipe={"seconds": 10.0}), "arousal")
    assert (
        settings.selection,
        settings.random_share,
        settings.seconds_per_comparison,
        settings.dimensions,
    ) == ("voi", 0.3, 23, 2)
    assert settings.agreement > 0.65


def test_a_dimension_can_be_planned_before_anyone_has_answered():
    dataset = replace(listened(people=0), design=Procedure(questions={"arousal": "", "valence": ""}))
    assert [dimension_to_plan(dataset, wanted) for wanted in (None, ["Valence"])] == ["arousal", "valence"]


def test_bad_plans_are_refused():
    for wrong in [
        {"target": 85},
        {"agreement": 2},
        {"signal": float("nan")},
        {"participants": (0,)},
        {"seed": -1},
    ]:
        with pytest.raises(InputError):
            PlanSettings(**wrong)
    with pytest.raises(LimitError):
        plan_study(10, settings=PlanSettings(participants=(10**7,)))


def test_the_command_plans_from_a_count_a_table_or_a_pilot(antiphon, tmp_path):
    pilot = listened()
    pilot.comparisons.to_csv(tmp_path / "pilot.csv", index=False)
    pilot.features.to_csv(tmp_path / "items.csv", index_label="item")
    small = ["--participants", "2", "--answers", "4,6", "--repeats", 1]
    for source in (["--excerpts", 8], ["--excerpts", tmp_path / "items.csv"], [tmp_path / "pilot.csv"]):
        result = antiphon("simulate", *source, *small)
        assert pd.read_csv(io.StringIO(result.out))["comparisons"].tolist() == [4, 6, 4, 6]
        assert "Simulated listeners" in result.err
    assert "--excerpts" in antiphon("simulate").err
    assert "at least two" in antiphon("simulate", "--excerpts", 1).err


def test_a_plan_asks_no_more_comparisons_than_there_are_pairs():
    plan = plan_study(5, settings=PlanSettings(0.99, (6, 30, 45), (2,), repeats=1))
    assert set(plan.curves["comparisons"]) == {6, 10}
    assert plan.sentences()[-1] == "5 excerpts make only 10 pairs, so nobody is asked more than that."


def test_the_command_plans_for_another_kind_of_answer(antiphon):
    def accuracy(*options):
        sizes = ("--excerpts", "8", "--participants", "3", "--answers", "8", "--repeats", "6")
        return pd.read_csv(io.StringIO(antiphon("simulate", *sizes, *options).out))["accuracy"].mean()

    assert accuracy("--answer-kind", "graded") > accuracy()
