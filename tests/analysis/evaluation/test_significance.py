import numpy as np
import pytest
from scipy import stats

from antiphon.analysis.evaluation.significance import difference, estimate, mcnemar, mean_error
from tests.analysis.evaluation.listeners import simulated, typed


@pytest.mark.parametrize(("first", "second"), [(3, 12), (40, 25), (7, 7), (0, 5)])
def test_mcnemar_is_the_exact_binomial_test(first, second):
    assert mcnemar(first, second).p == pytest.approx(stats.binomtest(first, first + second).pvalue)


def test_methods_that_never_differ_are_not_told_apart():
    answers = simulated(people=9, excerpts=4).on("arousal")
    loss = np.linspace(0, 1, len(answers))
    assert mcnemar(0, 0).p == 1
    assert difference(answers, loss, loss).p == 1


def test_participants_count_the_same_and_untested_rows_not_at_all():
    answers = typed(*[("p", "x", "y", "x")] * 3, *[("q", "x", "y", "x")] * 2).on("arousal")
    assert mean_error(answers, np.array([0, 0, 0, 1, np.nan])) == 0.5


def test_many_participants_get_a_paired_test_and_a_bootstrap_interval():
    answers = simulated(people=30, excerpts=5).on("arousal")
    first, second = np.random.default_rng(0).random((2, 30, 10))
    found = difference(answers, first.ravel(), second.ravel())
    oracle = stats.ttest_rel(first.mean(axis=1), second.mean(axis=1))
    assert found.p == pytest.approx(oracle.pvalue)
    assert (found.low, found.high) == pytest.approx(oracle.confidence_interval(), abs=0.008)


@pytest.mark.parametrize("shared", [0.0, 0.1])
def test_intervals_over_excerpts_cover_the_truth_when_comparisons_share_excerpts(shared):
    answers = simulated(people=1, excerpts=20).on("arousal")
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):
        hardness = rng.normal(scale=shared, size=20)
        loss = rng.random(len(answers)) < 0.4 + hardness[answers.a] + hardness[answers.b]
        found = estimate(answers, loss.astype(float))
        covered.append(found.low <= 0.4 <= found.high)
    assert 0.89 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("each", [1, 2, 4])
def test_a_coin_seldom_beats_chance_on_a_few_tests_per_participant(each):
    answers = simulated(people=6, excerpts=20).on("arousal")
    rng, significant = np.random.default_rng(0), []
    for _ in range(600):
        loss = np.full(len(answers), np.nan)
        for person in range(6):
            rows = rng.choice(np.flatnonzero(answers.who == person), each, replace=False)
            loss[rows] = rng.random(each) < 0.5
        significant.append(difference(answers, loss, np.full(len(loss), 0.5)).significant)
    assert np.mean(significant) <= 0.075
