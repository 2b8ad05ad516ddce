import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.stats import multivariate_normal

from antiphon.tracking.chain import Chains, NeuralField

lengths = st.lists(st.integers(1, 9), min_size=1, max_size=4)
seeds = st.integers(0, 1000)


def problem(lengths, seed):
    rng = np.random.default_rng(seed)
    field = NeuralField(rng.normal(size=(4, 2)), np.exp(rng.normal(size=2)), float(np.exp(2 * rng.normal())))
    return [rng.normal(size=(n, 3)) for n in lengths], rng.random(sum(lengths)), field


def neurons(songs, field):
    return 1 / (1 + np.exp(-np.concatenate(songs) @ field.theta[:-1] - field.theta[-1]))


def dense(songs, field):
    steps = [np.diff(np.eye(len(song)), axis=0) for song in songs]
    laplacian = block_diag(*(step.T @ step for step in steps))
    covariance = np.linalg.inv(2 * (field.alpha.sum() * np.eye(len(laplacian)) + field.beta * laplacian))
    return multivariate_normal(covariance @ (2 * neurons(songs, field) @ field.alpha), covariance)


@given(lengths, seeds)
def test_likelihood_mean_and_variance_match_dense_matrices(lengths, seed):
    songs, curve, field = problem(lengths, seed)
    chains, normal = Chains(songs), dense(songs, field)
    assert chains.log_likelihood(field, curve)[0] == pytest.approx(normal.logpdf(curve), rel=1e-9)
    np.testing.assert_allclose(chains.mean(field), normal.mean, rtol=1e-9)
    np.testing.assert_allclose(chains.variance(field), np.diag(normal.cov), rtol=1e-9)


def test_the_density_is_the_papers_potential():
    songs, first, field = problem([7], 1)
    second = first[::-1] / 2

    def potential(y):
        edges = sum(-0.5 * (y[i] - y[j]) ** 2 for i in range(7) for j in range(7) if abs(i - j) == 1)
        return -(field.alpha * (y[:, None] - neurons(songs, field)) ** 2).sum() + field.beta * edges

    likelihoods = [Chains(songs).log_likelihood(field, y)[0] for y in (first, second)]
    assert likelihoods[0] - likelihoods[1] == pytest.approx(potential(first) - potential(second))


@given(lengths, seeds)
def test_gradients_match_finite_differences_of_the_dense_likelihood(lengths, seed):
    songs, curve, field = problem(lengths, seed)
    point = np.r_[field.theta.ravel(), field.alpha, field.beta]

    def value(x):
        return dense(songs, NeuralField(x[:8].reshape(4, 2), x[8:10], x[10])).logpdf(curve)

    numeric = [(value(point + step) - value(point - step)) / 2e-6 for step in 1e-6 * np.eye(11)]
    slope = Chains(songs).log_likelihood(field, curve)[1]
    np.testing.assert_allclose(np.r_[slope.theta.ravel(), slope.alpha, slope.beta], numeric, atol=1e-5)


def test_a_long_song_is_the_same_in_single_precision_and_takes_linear_memory():
    songs, curve, field = problem([50_000], 2)
    tracemalloc.start()
    exact, slope = Chains(songs).log_likelihood(field, curve)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    quick, quick_slope = Chains(songs, np.float32).log_likelihood(field, curve)
    assert peak < 300 * len(curve)
    assert quick == pytest.approx(exact, rel=1e-6)
    np.testing.assert_allclose(quick_slope.theta, slope.theta, rtol=1e-3)
    nudged = NeuralField(field.theta + 1e-6, field.alpha, field.beta)
    rise = Chains(songs).log_likelihood(nudged, curve)[0] - exact
    assert rise / 1e-6 == pytest.approx(slope.theta.sum(), rel=1e-3)
