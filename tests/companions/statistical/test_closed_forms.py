"""Each learner's formulae against refits from nothing, with what the formula holds still frozen."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from selsamp.companions.statistical.gaussians import Gaussians
from selsamp.companions.statistical.kernel import KernelRegressor
from selsamp.companions.statistical.local import ridge
from selsamp.companions.statistical.loess import Loess
from selsamp.companions.statistical.mixture import MixtureRegressor
from selsamp.companions.statistical.moments import RIDGE
from selsamp.companions.statistical.network import NetworkRegressor
from selsamp.companions.statistical.perceptron import Perceptron


@pytest.fixture(params=[(1, 1), (3, 2)], ids=["1 in, 1 out", "3 in, 2 out"])
def data(request):
    """Standardised examples, so that the learners' units are ours; queries; reference points."""
    d, k = request.param
    rng = np.random.default_rng(d)
    X = rng.uniform(size=(40, d))
    Y = np.sin(5 * X @ rng.uniform(0.3, 1, (d, k))) + rng.normal(0, 0.2, (40, k))
    X, Y = (X - X.mean(0)) / X.std(0), (Y - Y.mean(0)) / Y.std(0)
    return X, Y, rng.normal(size=(3, d)), rng.normal(size=(5, d))


def sample(mean, variance):
    """Gaussian labels, rescaled to have exactly that mean and variance: no sampling error."""
    draws = np.random.default_rng(0).normal(size=(8, len(mean)))
    return mean + (draws - draws.mean(0)) / draws.std(0) * np.sqrt(variance)


def least_squares(X, Y, weights, penalty, pooled):
    """A weighted line with the ridge as extra rows: smoother, coefficients, inverse, noise."""
    d = X.shape[1]
    design = np.block([[np.ones((len(X), 1)), X], [np.zeros((d, 1)), np.sqrt(penalty) * np.eye(d)]])
    targets, rows = np.vstack([Y, np.zeros((d, Y.shape[1]))]), np.r_[weights, np.ones(d)]
    inverse = np.linalg.inv(design.T * rows @ design)
    smoother = inverse @ design.T * rows
    residual = rows @ (targets - design @ smoother @ targets) ** 2
    return smoother, smoother @ targets, inverse, (residual + pooled) / (weights.sum() + 1)


def loess_at(x, X, Y, fitted):
    weights = np.exp(-((X - x) ** 2).sum(1) / (2 * fitted.width_**2))
    smoother, line, _, noise = least_squares(
        X, Y, weights, ridge(fitted.width_), fitted.pooled_noise_
    )
    return np.r_[1, x] @ line, noise * ((np.r_[1, x] @ smoother) ** 2).sum(), noise


def kernel_at(x, X, Y, fitted):
    weights = np.exp(-((X - x) ** 2).sum(1) / (2 * fitted.width_**2))
    mean = np.average(Y, axis=0, weights=weights)
    noise = (weights @ (Y - mean) ** 2 + fitted.pooled_noise_) / (weights.sum() + 1)
    return mean, noise / weights.sum(), noise


each_local = pytest.mark.parametrize(
    ("learner", "at"), [(Loess, loess_at), (KernelRegressor, kernel_at)], ids=["LOESS", "kernel"]
)


@each_local
def test_sensitivity_is_the_share_of_a_surprise_that_a_refit_follows(data, learner, at):
    X, Y, queries, _ = data
    fitted = learner(0.7).fit(X, Y)
    for q, share in zip(queries, fitted.sensitivity(queries), strict=True):
        before = fitted.predict([q])[0]
        after = at(q, np.vstack([X, q]), np.vstack([Y, before + 1]), fitted)[0]
        np.testing.assert_allclose(after - before, share)


@each_local
def test_locally_weighted_regression(data, learner, at):
    X, Y, queries, reference = data
    fitted = learner(0.7).fit(X, Y)
    for q, expected in zip(queries, fitted.expected_variance(queries, reference), strict=True):
        mean, variance, noise = at(q, X, Y, fitted)
        np.testing.assert_allclose(fitted.predict([q])[0], mean)
        np.testing.assert_allclose(fitted.variance([q])[0], variance)
        refits = [
            at(x, np.vstack([X, q]), np.vstack([Y, label]), fitted)[1]
            for label in sample(mean, noise)
            for x in reference
        ]
        np.testing.assert_allclose(expected, np.mean(refits, axis=0))


def test_mixture(data):
    X, Y, queries, reference = data
    fitted = MixtureRegressor(3).fit(X, Y)
    shares = fitted.gaussians_.responsibilities(X, Y)
    fitted.gaussians_ = frozen = Gaussians.fit(X, Y, shares)
    penalty = RIDGE * 3 ** (-2 / X.shape[1])

    def variance(i, X, Y, weights):
        *_, inverse, noise = least_squares(X, Y, weights, penalty, frozen.pooled_noise)
        rows = np.c_[np.ones(len(reference)), reference]
        return noise * np.mean(frozen.gates(reference)[:, i] ** 2 * (rows @ inverse * rows).sum(1))

    now = sum(variance(i, X, Y, shares[i]) for i in range(3))
    np.testing.assert_allclose(fitted.variance(reference).mean(0), now)
    for q, expected in zip(queries, fitted.expected_variance(queries, reference), strict=True):
        after, prediction = 0, 0
        for i, gate in enumerate(frozen.gates(q[None])[0]):
            _, line, _, noise = least_squares(X, Y, shares[i], penalty, frozen.pooled_noise)
            mean = np.r_[1, q] @ line
            refits = [
                variance(i, np.vstack([X, q]), np.vstack([Y, label]), np.r_[shares[i], gate])
                for label in sample(mean, noise)
            ]
            after, prediction = after + np.mean(refits, axis=0), prediction + gate * mean
        np.testing.assert_allclose(expected, after)
        np.testing.assert_allclose(fitted.predict([q])[0], prediction)


def test_gates_and_responsibilities_are_ratios_of_gaussian_densities(data):
    X, Y, *_ = data
    fitted = MixtureRegressor(3).fit(X, Y).gaussians_
    covariances = np.linalg.inv(fitted.whitening.swapaxes(1, 2) @ fitted.whitening)
    errors = Y[:, None] - fitted.lines.line(X[:, None])
    inputs, outputs = np.empty((2, 3, len(X)))
    for i in range(3):
        inputs[i] = multivariate_normal(fitted.lines.x_mean[i], covariances[i]).pdf(X)
        outputs[i] = multivariate_normal(cov=np.diag(fitted.noise[i])).pdf(errors[:, i])
    joint = inputs * outputs
    np.testing.assert_allclose(fitted.gates(X).T, inputs / inputs.sum(0), atol=1e-12)
    np.testing.assert_allclose(fitted.responsibilities(X, Y), joint / joint.sum(0), atol=1e-12)


def test_network(data):
    X, Y, queries, reference = data
    fitted = NetworkRegressor(hidden=4).fit(X, Y)
    training = fitted.training_
    size, rng = len(training.weights), np.random.default_rng(0)

    def variance(X):
        """Refit the linearised network to many draws of the noise, on the ridge's rows too."""
        rows = training.network.jacobian(training.weights, X) / np.sqrt(training.noise)[:, None]
        design = np.vstack([rows.reshape(-1, size), np.sqrt(training.decay) * np.eye(size)])
        draws = rng.normal(size=(len(design), 500))
        draws = np.linalg.solve(np.linalg.cholesky(np.cov(draws, bias=True)), draws)
        weights = np.linalg.lstsq(design, draws, rcond=None)[0]
        return (training.network.jacobian(training.weights, reference) @ weights).var(-1).mean(0)

    np.testing.assert_allclose(fitted.variance(reference).mean(0), variance(X))
    for q, expected in zip(queries, fitted.expected_variance(queries, reference), strict=True):
        np.testing.assert_allclose(expected, variance(np.vstack([X, q])))
    supposed = fitted.supposing(queries).variance(reference).mean(0)
    np.testing.assert_allclose(supposed, variance(np.vstack([X, queries])))


def test_jacobian_matches_finite_differences():
    network, rng = Perceptron(3, 4, 2), np.random.default_rng(0)
    weights, X = rng.normal(size=26), rng.normal(size=(5, 3))
    slopes = [network(weights + e, X) - network(weights - e, X) for e in 1e-6 * np.eye(26)]
    np.testing.assert_allclose(network.jacobian(weights, X), np.stack(slopes, -1) / 2e-6, atol=1e-7)
