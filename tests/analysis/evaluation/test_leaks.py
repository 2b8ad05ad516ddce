"""Nothing that is tested may reach a model. Each test first plants something that could."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from antiphon.analysis.evaluation import Protocol
from antiphon.analysis.evaluation.cross_validation import Validation, cross_validate
from antiphon.analysis.evaluation.folds import excerpt_folds
from antiphon.analysis.evaluation.learner import Learner
from antiphon.engine.observations import Observations
from antiphon.progress import silent
from antiphon.workflows.evaluate import evaluate
from antiphon.workflows.load import load_dataset
from tests.analysis.evaluation.listeners import shuffled, simulated, typed
from tests.analysis.made_up import with_rows

ERROR_ALONE = Protocol(fractions=(1.0,), analyses=())


@pytest.mark.parametrize("method", ["paper", "individual"])
@pytest.mark.parametrize("fraction", [0.4, 1.0])
def test_reversing_the_test_answers_reverses_the_marks_exactly(method, fraction):
    dataset = simulated(people=2, excerpts=7, strength=1)
    answers = dataset.on("arousal")
    fold = excerpt_folds(answers, 7, np.random.default_rng(0))[0]
    flipped = np.where(np.isin(np.arange(len(answers)), fold.held_out), -answers.grade, answers.grade)
    job = Validation(Learner(method, dataset.features.to_numpy(), ("a", "b", "c")), [fold], fraction, 2)
    before, after = (
        next(cross_validate(given, [job], seed=0, what="", progress=silent)).loss[fold.held_out]
        for given in (answers, replace(answers, grade=flipped))
    )
    assert before + after == pytest.approx(1)
    assert (before != 0.5).any()


@pytest.mark.parametrize("method", ["paper", "individual", "untuned"])
def test_scaling_does_not_see_the_unseen_excerpt(method):
    features = np.random.default_rng(0).normal(size=(6, 2))
    outlying = features.copy()
    outlying[5, 0] = 1e3
    training = [Observations.checked(6, "binary", [0, 1, 2, 0], [1, 2, 3, 4])]
    learners = [Learner(method, raw, ("g", "g")) for raw in (features, outlying)]
    plain, planted = (learner.leads(np.array([5]), training, training)[0] for learner in learners)
    assert planted == pytest.approx(plain, abs=1e-4)


def test_repeats_do_not_give_a_held_out_pair_away():
    once = shuffled(simulated(people=12, excerpts=8))
    echoed = with_rows(once, pd.concat([once.comparisons] * 4, ignore_index=True), features=None)
    found = evaluate(echoed, ERROR_ALONE).as_json()["arousal"]
    assert found["held_out"] == "pairs"
    assert found["error"] == pytest.approx(0.5, abs=0.08)
    assert found["base_upper"] < 0.35


def test_pairs_chosen_after_an_answer_do_not_give_it_away():
    # Guessers, whose winners go on to meet the strongest excerpt and whose losers meet the weakest.
    rng, rows = np.random.default_rng(0), []
    for who in map(str, range(150)):
        rows += [(who, "strong", "weak", "strong", "evoi")] * 4
        winner, loser = rng.permutation(["x", "y"])
        rows.append((who, "x", "y", winner, "random"))
        for pair in [(winner, "strong"), (loser, "weak")] * 2:
            rows.append((who, *pair, rng.choice(pair), "evoi"))
    dataset = typed(*(row[:4] for row in rows))
    marked = with_rows(dataset, dataset.comparisons.assign(reason=[row[4] for row in rows]))
    naive = with_rows(marked, marked.comparisons.replace({"evoi": "easy"}))
    careful, leaky = (evaluate(data, ERROR_ALONE).as_json()["arousal"]["error"] for data in (marked, naive))
    assert careful == 0.5
    assert leaky < 0.4


def test_the_nested_estimate_stays_at_chance_where_the_optimistic_one_does_not():
    protocol = Protocol(fractions=(1.0,), analyses=("forward",), folds=5, effort=10, method="paper")
    optimistic, nested = [], []
    for seed in range(3):
        dataset = simulated(people=1, excerpts=15, seed=seed)
        noise = np.random.default_rng(seed + 100).normal(size=(15, 7))
        useless = pd.DataFrame(noise, index=dataset.features.index, columns=[f"g{i}.x" for i in range(7)])
        found = evaluate(replace(dataset, features=useless), protocol).dimensions["arousal"].forward
        # A feature of noise still leaves the other excerpt's rank, which is what base_low knows.
        optimistic.append(found.optimistic.value - found.base_low.value)
        nested.append(found.nested.value - found.base_low.value)
    assert np.mean(nested) > 0
    assert np.mean(optimistic) < np.mean(nested) - 0.04


def test_real_answers_are_predicted_until_they_are_shuffled(real_data):
    dataset = load_dataset(real_data / "envirosound/comparisons.csv", real_data / "envirosound/items.csv")
    some = with_rows(dataset, dataset.comparisons[dataset.comparisons["participant"] <= "p20"])
    real, noise = (evaluate(data, ERROR_ALONE).as_json()["unpleasantness"] for data in (some, shuffled(some)))
    assert real["base_upper"] < real["error"] < 0.35
    assert noise["error"] == pytest.approx(0.5, abs=0.04)
    assert noise["base_low"] == pytest.approx(0.5, abs=0.04)
