"""The arithmetic of one process, against finite differences, brute force and SciPy."""

import numpy as np
import pytest
from scipy import stats
from sklearn.gaussian_process.kernels import Matern

from selsamp import MarginModel
from selsamp.learners.margins.band import Band
from selsamp.learners.margins.covariance import TEXTURES, evaluate, supple
from selsamp.learners.margins.process import Process, student
from selsamp.learners.margins.tuning import Answers, Design, Tuning
from selsamp.learners.margins.warps import WARPS, Warp

X = np.random.default_rng(0).uniform(-1, 1, (25, 3))
MARGINS = np.exp(X[:, 0]) * np.sin(3 * X[:, 1]) + abs(X[:, 2]) - 0.3
ANSWERS = Answers(X, MARGINS)
NEW = np.random.default_rng(1).uniform(-1, 1, (30, 3))


def test_student_and_matern_agree_with_scipy_and_scikit_learn():
    t = np.array([-300, -5, -0.3, 0, 2, 40])
    assert student(t) == pytest.approx(stats.t(4).cdf(t), rel=1e-6)
    assert evaluate(supple, X, NEW, 4.0) == pytest.approx(Matern(0.5, nu=2.5)(X, NEW))


@pytest.mark.parametrize("kind", WARPS)
def test_a_warp_rises_keeps_the_threshold_and_knows_its_slope(kind):
    warp, grid = Warp(kind, MARGINS, 0), np.linspace(-10, 10, 201)
    settings = warp.prior[0]
    z, log_slope = warp(grid, settings)
    assert (np.diff(z) > 0).all()
    assert z[100] == pytest.approx(0)
    slope = (warp(grid + 1e-7, settings)[0] - warp(grid - 1e-7, settings)[0]) / 2e-7
    assert np.exp(log_slope) == pytest.approx(slope, rel=1e-3)


@pytest.mark.parametrize(("warp", "texture"), list(zip(WARPS, [*TEXTURES] * 2, strict=False)))
def test_the_gradient_matches_finite_differences(warp, texture):
    design = Design(warp, texture)
    centre = Tuning(ANSWERS, design).centre
    start = centre + np.random.default_rng(2).normal(0, 0.15, len(centre))

    def cost(settings):
        return Tuning(ANSWERS, design, settings).best.cost

    slopes = [(cost(start + h) - cost(start - h)) / 2e-5 for h in 1e-5 * np.eye(len(start))]
    assert Tuning(ANSWERS, design, start).linearised()[0] == pytest.approx(slopes, abs=2e-3)


def test_the_three_forms_of_the_covariance_agree():
    covariance = Tuning(ANSWERS, Design()).climb(2).best.covariance
    full = covariance(X, X)
    assert covariance.variance(X) == pytest.approx(full.diagonal())
    assert covariance.among(X, ANSWERS.curves) == pytest.approx(
        full + covariance.noise * np.eye(25)
    )


def test_answers_left_out_match_refits_without_them():
    tuning = Tuning(ANSWERS, Design(texture="rough")).climb(2)
    process = Process(tuning, ANSWERS[np.arange(25)])
    prior = process.covariance(X, X) + process.covariance.noise * np.eye(25)
    for i in 0, 7, 24:
        rest = np.arange(25) != i
        pull = np.linalg.solve(prior[rest][:, rest], prior[rest, i])
        variance = tuning.best.variance * (prior[i, i] - pull @ prior[rest, i])
        assert process.left_out[0][i] == pytest.approx(pull @ process.z[rest])
        assert process.left_out[1][i] ** 2 == pytest.approx(variance)


def test_bounds_move_the_mean_as_rejection_sampling_does():
    process = Process(Tuning(ANSWERS, Design(texture="rough")).climb(2), ANSWERS)
    points, rng = 1.5 * NEW[:4], np.random.default_rng(3)
    covariance, noise = process.posterior(points)
    before = process.mean(points)
    draws = rng.multivariate_normal(before, process.scale * covariance, 400_000)
    noisy = draws + rng.normal(0, (process.scale * noise) ** 0.5, draws.shape)
    above = np.array([True, False, True, True])
    expected = draws[((noisy > before) == above).all(axis=1)].mean(axis=0)
    process.bound(points, before * MARGINS.std() + MARGINS.mean(), above)
    assert process.mean(points) - before == pytest.approx(expected - before, rel=0.05)


def test_a_pick_lowers_the_deviation_most_and_a_pending_point_is_not_worth_asking():
    model = MarginModel().fit(X, MARGINS)
    process = model.beliefs_[0].members[0]
    model.beliefs_ = [process]
    covariance, noise = process.posterior(model.scaled(NEW))

    def left(c):
        after = covariance.diagonal() - covariance[c] ** 2 / (covariance[c, c] + noise)
        return np.sqrt(after.clip(0) / covariance.diagonal()).sum()

    best = min(range(len(NEW)), key=left)
    picks = Band(model, NEW, np.ones(30), NEW[:0]).pick(3)
    assert picks[0] == best
    assert Band(model, NEW, np.ones(30), NEW[[best]]).pick(2) == picks[1:]


def test_a_bound_that_the_answers_rule_out_is_ignored():
    plane = Answers(X, X[:, 0] + X[:, 1] ** 2)
    process = Process(Tuning(plane, Design()).climb(), plane)
    process.bound(X[:1] + 0.01, plane.margins[:1] + 1, np.array([True]))
    truth = NEW[:, 0] + NEW[:, 1] ** 2
    assert process.mean(NEW) == pytest.approx(process.tuning.warped(truth)[0], abs=0.01)
