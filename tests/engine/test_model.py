import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from antiphon import PreferenceModel, SquaredExponential
from antiphon.engine import gaussians
from antiphon.engine.inference import spaces
from antiphon.engine.likelihood import ROUGH_ERROR, Likelihood
from antiphon.engine.observations import Observations
from antiphon.engine.paper.tuning import Evidence
from antiphon.errors import InputError, LimitError
from tests.engine.made_up import problem

information, rough_information = Likelihood(noise=1).information, Likelihood(noise=1).rough_information
INFERENCES = ["laplace", "ep"]
BOTORCH = json.loads((Path(__file__).parent / "botorch_posteriors.json").read_text())


@pytest.mark.parametrize("case", BOTORCH)
def test_the_posterior_is_botorchs(case):
    """`python -m benchmarks.engine --freeze` writes these."""
    model = PreferenceModel(case["features"], SquaredExponential(case["scale"], case["length"]))
    posterior = model.posterior(case["winners"], case["losers"])
    np.testing.assert_allclose(posterior.mean, case["mean"], atol=1e-7)
    np.testing.assert_allclose(posterior.covariance, case["covariance"], atol=1e-7)


@pytest.mark.parametrize(("n_items", "count"), [(10, 8), (10, 80), (40, 30), (40, 300)])
def test_laplace_is_the_textbook_one(n_items, count):
    features, _, [(winners, losers)] = problem(n_items, count, n_features=8, signal=4)
    kernel, noise = SquaredExponential(3.0, 0.8), 0.7
    prior = 9 * np.exp(-((features[:, None] - features) ** 2).sum(2) / 0.64)
    inverse, design = (
        np.linalg.inv(prior),
        (np.eye(n_items)[winners] - np.eye(n_items)[losers]) / (2**0.5 * noise),
    )

    def ratio(f):
        return stats.norm.pdf(design @ f) / stats.norm.cdf(design @ f)

    mode = optimize.root(lambda f: design.T @ ratio(f) - inverse @ f, np.zeros(n_items), tol=1e-13).x
    hessian = design.T * (ratio(mode) * (ratio(mode) + design @ mode)) @ design
    fit = stats.norm.logcdf(design @ mode).sum() - mode @ inverse @ mode / 2

    posterior = PreferenceModel(features, kernel, noise).posterior(winners, losers)
    np.testing.assert_allclose(posterior.mean, mode, atol=1e-6)
    np.testing.assert_allclose(posterior.covariance, np.linalg.inv(inverse + hessian), atol=1e-6)
    determinant = np.linalg.slogdet(np.eye(n_items) + prior @ hessian)[1]
    assert posterior.log_evidence == pytest.approx(fit - determinant / 2, abs=1e-5)


def test_ep_is_nearer_than_laplace_to_the_true_posterior():
    features, _, [(winners, losers)] = problem(5, 9)
    prior = PreferenceModel(features).posterior([], []).covariance
    draws = np.random.default_rng(0).multivariate_normal(np.zeros(5), prior, 300_000)
    weights = stats.norm.cdf((draws[:, winners] - draws[:, losers]) / 2**0.5).prod(1)
    draws -= draws.mean(1, keepdims=True)
    mean = np.average(draws, 0, weights)
    laplace, ep = (
        PreferenceModel(features, inference=name).posterior(winners, losers) for name in INFERENCES
    )
    assert abs(ep.scores - mean).max() < min(0.03, abs(laplace.scores - mean).max())
    np.testing.assert_allclose(ep.score_sd**2, np.average((draws - mean) ** 2, 0, weights), rtol=0.08)
    assert ep.log_evidence == pytest.approx(np.log(weights.mean()), abs=0.03)


@pytest.mark.parametrize("inference", INFERENCES)
def test_every_space_gives_the_same_posterior(inference, monkeypatch):
    features, _, [answers] = problem(12, 25)
    results = []
    for comparisons_per_excerpt, small_design in [(99, 0), (0, 0), (0, 10**6)]:
        monkeypatch.setattr(spaces, "_COMPARISONS_PER_EXCERPT", comparisons_per_excerpt)
        monkeypatch.setattr(spaces, "_SMALL_DESIGN", small_design)
        posterior = PreferenceModel(features, inference=inference).posterior(*answers)
        results.append([*posterior.mean, *posterior.covariance.ravel(), posterior.log_evidence])
    np.testing.assert_allclose(results[1:], [results[0]] * 2, atol=1e-7)


@pytest.mark.parametrize("variance", [1e-6, 0.05, 1, 8, 300, 1e5])
@pytest.mark.parametrize("mean", [0, 0.7, -2.5, 6, 40])
def test_evoi_is_adaptive_quadratures(mean, variance):
    def entropy(z):
        return stats.entropy(stats.norm.cdf([z, -z]), base=2)

    sd = variance**0.5
    low, high = max(mean - 9 * sd, -10), min(mean + 9 * sd, 10)
    expected = integrate.quad(
        lambda z: entropy(z) * np.exp(-((z - mean) ** 2) / (2 * variance)), low, max(low, high)
    )[0]
    exact = entropy(mean / (1 + variance) ** 0.5) - expected / (2 * np.pi * variance) ** 0.5
    assert information(np.array(float(mean)), np.array(float(variance))) == pytest.approx(exact, abs=1e-7)


def test_the_sieve_stays_within_its_bound():
    mean, variance = np.meshgrid(np.geomspace(1e-3, 300, 300), np.geomspace(1e-4, 1e4, 200))
    assert abs(rough_information(mean, variance) - information(mean, variance)).max() < ROUGH_ERROR


@pytest.mark.parametrize("inference", INFERENCES)
@pytest.mark.parametrize("count", [10, 70])
def test_gradients_match_finite_differences(inference, count):
    features, _, answers = problem(12, count)
    at = np.array([[0.5, -0.2]])

    def evidence(logs):
        return Evidence(features, [Observations.checked(12, "binary", *answers[0])], 1.0, inference)(logs)

    slopes = [(evidence(at + step)[0] - evidence(at - step)[0])[0] / 2e-3 for step in 1e-3 * np.eye(2)]
    np.testing.assert_allclose(evidence(at)[1][0], slopes, atol=2e-4)


@pytest.mark.parametrize("inference", INFERENCES)
def test_tuning_finds_a_maximum(inference):
    features, _, [answers] = problem(15, 60)

    def objective(scale, length):
        model = PreferenceModel(features, SquaredExponential(scale, length), inference=inference)
        return model.posterior(*answers).log_evidence + stats.t.logpdf([scale, length], 4, scale=6).sum()

    model = PreferenceModel(features, inference=inference)
    best = model.tuned(*answers).kernel
    assert model.kernel == SquaredExponential()
    for up, out in [(1.1, 1), (0.9, 1), (1, 1.1), (1, 0.9)]:
        assert objective(best.scale, best.length) > objective(best.scale * up, best.length * out)


@pytest.mark.parametrize("inference", INFERENCES)
@pytest.mark.parametrize("scale", [0.01, 2, 100])
@pytest.mark.parametrize(
    "answers",
    [
        ([], []),
        ([0, 1] * 20, [1, 0] * 20),
        np.triu_indices(8, 1),
        np.tile(np.triu_indices(8, 1), 30),
        ([2] * 500, [3] * 500),
    ],
    ids=["none", "contradictory", "ordered", "ordered often", "one pair"],
)
def test_awkward_answers_and_duplicate_clips_give_finite_results(inference, scale, answers):
    features = problem(8, 1)[0][[0, 0, 2, 3, 4, 5, 6, 6]]
    model = PreferenceModel(features, SquaredExponential(scale), inference=inference)
    a, b = np.triu_indices(8, 1)
    for posterior in (model.posterior(*answers), model.tuned(*answers).posterior(*answers)):
        results = [
            posterior.mean,
            posterior.score_sd,
            posterior.evoi(a, b),
            posterior.voi(a, b),
            [posterior.log_evidence],
        ]
        assert np.isfinite(np.concatenate(results)).all()
        assert posterior.probability(0, 1) == pytest.approx(0.5, abs=1e-4)


@given(
    st.integers(2, 40),
    st.integers(1, 90),
    st.sampled_from(INFERENCES),
    st.floats(0.1, 30),
    st.integers(0, 999),
)
def test_answers_count_in_any_order_and_mirror_when_swapped(n_items, count, inference, scale, seed):
    features, _, [(winners, losers)] = problem(n_items, count, seed, signal=scale)
    model = PreferenceModel(features, SquaredExponential(scale), inference=inference)
    posterior = model.posterior(winners, losers)
    np.testing.assert_allclose(model.posterior(losers[::-1], winners[::-1]).mean, -posterior.mean, atol=1e-4)
    assert (posterior.variance <= scale**2 * (1 + 1e-6)).all()


def test_a_prediction_is_the_posterior_of_an_unheard_excerpt():
    features, _, [answers] = problem(10, 30)
    new = problem(4, 1, seed=1)[0]
    whole = PreferenceModel(np.vstack([features, new])).posterior(*answers)
    posterior = PreferenceModel(features + 1e6).posterior(*answers)
    np.testing.assert_allclose(
        posterior.predict(new + 1e6), [whole.mean[10:], whole.variance[10:]], atol=1e-6
    )
    centred = posterior.predict(features + 1e6, centred=True)
    np.testing.assert_allclose([centred.mean, centred.sd], [posterior.scores, posterior.score_sd], atol=1e-6)


def test_a_large_catalogue_gives_what_the_whole_matrix_would(monkeypatch):
    features, _, [answers] = problem(600, 40)
    a, b = np.arange(599), np.arange(1, 600)
    lazy = PreferenceModel(features).posterior(*answers)
    assert not isinstance(lazy.belief, gaussians.Dense)
    monkeypatch.setattr(gaussians, "SMALL_CATALOGUE", 600)
    dense = PreferenceModel(features).posterior(*answers)
    centring = np.eye(600) - 1 / 600
    np.testing.assert_allclose(lazy.score_sd**2, np.diag(centring @ dense.covariance @ centring), atol=1e-9)
    for name in ("probability", "evoi", "voi"):
        np.testing.assert_allclose(getattr(lazy, name)(a, b), getattr(dense, name)(a, b), atol=1e-8)


@pytest.mark.parametrize(
    ("winners", "losers", "cause"),
    [
        ([0], [5], "holds 5"),
        ([-1], [0], "holds -1"),
        ([0.5], [1], "integers"),
        ([0, 1], [2], "one length"),
        ([1], [1], "itself"),
    ],
)
def test_bad_answers_are_refused(winners, losers, cause):
    with pytest.raises(InputError, match=cause):
        PreferenceModel(np.eye(3)).posterior(winners, losers)


def test_bad_models_are_refused():
    for make, cause in [
        (lambda: PreferenceModel([[0.0], [np.nan]]), "Feature 0 of excerpt 1"),
        (lambda: PreferenceModel([1, 2]), "shape"),
        (lambda: PreferenceModel(np.eye(2), noise=0), "noise"),
        (lambda: PreferenceModel(np.eye(2), inference="mcmc"), "laplace, ep"),
        (lambda: SquaredExponential(length=-1), "length"),
        (lambda: PreferenceModel(np.eye(2)).posterior([], []).predict(np.eye(3)), "takes 2 features"),
    ]:
        with pytest.raises(InputError, match=cause):
            make()
    with pytest.raises(LimitError, match="at most"):
        PreferenceModel(np.empty((6001, 0))).posterior(np.arange(6000), np.arange(1, 6001))
