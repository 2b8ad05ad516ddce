import numpy as np
import pytest

from antiphon.analysis.evaluation.baselines import leads_of, mistakes, win_counts
from antiphon.analysis.evaluation.folds import excerpt_folds, pair_folds
from antiphon.analysis.evaluation.selection import coverage_of
from antiphon.engine.observations import Observations
from tests.analysis.evaluation.listeners import simulated, typed
from tests.analysis.made_up import with_rows


def test_leaving_one_out_gives_the_papers_sizes():
    answers = simulated(people=2, excerpts=20).on("arousal")
    folds = excerpt_folds(answers, 20, np.random.default_rng(0))
    assert len(folds) == 20
    assert {(len(s.train), len(s.test)) for fold in folds for s in fold.splits} == {(171, 19)}


@pytest.mark.parametrize("most", [3, 9, 50])
def test_training_never_touches_an_unseen_excerpt_or_another_participant(most):
    answers = simulated(people=3, excerpts=9).on("arousal")
    folds = excerpt_folds(answers, most, np.random.default_rng(0))
    assert sorted(np.concatenate([fold.unseen for fold in folds])) == list(range(9))
    for fold in folds:
        for split in fold.splits:
            assert not set(fold.unseen) & {*answers.a[split.train], *answers.b[split.train]}
            assert len({*answers.who[split.train], *answers.who[split.test]}) == 1
            assert len(split.train) + len(split.test) == 36


def test_repeats_of_a_pair_are_held_out_together_and_tested_once():
    answers = simulated(people=2, excerpts=6, repeats=3).on("arousal")
    splits = [s for fold in pair_folds(answers, 4, np.random.default_rng(0)) for s in fold.splits]
    for split in splits:
        trained = {
            frozenset(pair) for pair in zip(answers.a[split.train], answers.b[split.train], strict=True)
        }
        assert all(frozenset((answers.a[row], answers.b[row])) not in trained for row in split.test)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(90))


def test_adaptive_data_is_tested_on_its_random_pairs_alone():
    dataset = simulated(people=1, excerpts=6)
    table = dataset.comparisons.assign(reason=["random", "evoi", "easy", "evoi", "repeat"] * 3)
    answers = with_rows(dataset, table).on("arousal")
    splits = [s for fold in excerpt_folds(answers, 6, np.random.default_rng(0)) for s in fold.splits]
    assert set(np.concatenate([split.test for split in splits])) == {0, 5, 10}
    assert answers.adaptive


def test_coverage_counts_a_repeated_pair_once():
    dataset = typed(("p", "x", "y", "x"), ("p", "y", "x", "x"), ("q", "x", "z", "z"), ("q", "y", "z", "z"))
    assert coverage_of(dataset.judgements) == pytest.approx([1 / 3, 2 / 3])


def test_base_low_gives_an_unseen_excerpt_the_mean_and_a_tie_a_coin():
    scores = win_counts(4, Observations.checked(4, "binary", [0, 0, 1], [1, 2, 2]))
    assert scores.tolist() == [2, 1, 0, 1]
    assert mistakes(leads_of(scores, np.array([3, 3, 3]), np.array([0, 1, 2]))).tolist() == [1, 0.5, 0]
