import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import check_estimator

from selsamp.companions.statistical.kernel import KernelRegressor
from selsamp.companions.statistical.local import RULES
from selsamp.companions.statistical.loess import Loess
from selsamp.companions.statistical.mixture import MixtureRegressor
from selsamp.companions.statistical.network import NetworkRegressor

DEFAULTS = [Loess(), KernelRegressor(), MixtureRegressor(), NetworkRegressor()]
OTHERS = [*map(Loess, RULES[1:]), Loess(0.01), KernelRegressor(0.01), MixtureRegressor(60)]
each_default = pytest.mark.parametrize("learner", DEFAULTS, ids=repr)
rng = np.random.default_rng(0)
X, TEST = rng.uniform(size=(80, 2)), rng.uniform(size=(300, 2))
NOISE = rng.normal(0, 0.05, (80, 2))


def target(X):
    return np.c_[np.sin(5 * X[:, 0]) * X[:, 1], (X[:, 0] - X[:, 1]) ** 2 * 3]


Y = target(X) + NOISE


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "learner",
    [Loess(), KernelRegressor(), MixtureRegressor(iterations=2), NetworkRegressor(3, 5)],
    ids=repr,
)
def test_scikit_learn_conventions(learner):
    check_estimator(learner)


@each_default
def test_defaults_learn_a_curved_function_and_know_roughly_how_well(learner):
    fitted = clone(learner).fit(X, Y)
    error = np.mean((fitted.predict(TEST) - target(TEST)) ** 2)
    straight = np.mean((LinearRegression().fit(X, Y).predict(TEST) - target(TEST)) ** 2)
    assert error < straight / 5
    slack = 2 if isinstance(learner, KernelRegressor) else 1  # it counts a slope as noise
    assert error / 10 < fitted.variance(TEST).mean() < error * 3 * slack
    assert 0.05**2 / 2 < fitted.noise(TEST).mean() < 0.05**2 * 8 * slack


@each_default
def test_units_do_not_matter(learner):
    a, b = np.array([1e-6, 1e9]), np.array([1e9, 1e-9])
    tidy, untidy = clone(learner).fit(X, Y), clone(learner).fit((X + 100) * a, (Y - 50) * b)
    points = (TEST + 100) * a
    np.testing.assert_allclose(untidy.predict(points) / b + 50, tidy.predict(TEST), atol=1e-5)
    np.testing.assert_allclose(
        untidy.expected_variance(points[:70], points) / b**2,
        tidy.expected_variance(TEST[:70], TEST),
        rtol=1e-4,
    )


@each_default
def test_a_constant_column_changes_nothing(learner):
    def error(pad):
        return np.mean((clone(learner).fit(pad(X), Y).predict(pad(TEST)) - target(TEST)) ** 2)

    assert error(lambda X: np.c_[X, np.full(len(X), 0.1)]) == pytest.approx(error(np.array))


AWKWARD = {
    "one example": (X[:1], Y[:1]),
    "two examples": (X[:2], Y[:2]),
    "one point, repeated": (X[[0] * 12], Y[:12]),
    "two examples, repeated": (X[[0, 1] * 6], Y[[0, 1] * 6]),
    "collinear inputs": (X[:15, [0, 0]], Y[:15]),
    "constant labels": (X[:15], np.full((15, 2), 0.1)),
    "an exact line": (X[:15], 3 * X[:15]),
    "a wild label": (X[:15], np.vstack([Y[:14], [1e12, 0]])),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("learner", DEFAULTS + OTHERS, ids=repr)
def test_awkward_examples_give_finite_predictions_and_positive_variances(learner, case):
    inputs, labels = AWKWARD[case]
    fitted = clone(learner).fit(inputs, labels, background=TEST)
    points = np.vstack([inputs[:3], TEST[:3], [1e3, -1e3]])
    assert np.isfinite(fitted.predict(points)).all()
    for variance in (
        fitted.variance(points),
        fitted.noise(points),
        fitted.expected_variance(points, points),
        fitted.supposing(points).variance(points),
    ):
        assert np.isfinite(variance).all()
        assert (variance > 0).all()


@each_default
def test_collinear_examples_send_the_next_query_off_their_line(learner):
    fitted = clone(learner).fit(X[:20, [0, 0]], X[:20, 0] + NOISE[:20, 0], background=TEST)
    on, off = fitted.expected_variance([[0.9, 0.9], [0.9, 0.1]], TEST)
    assert off < on


@each_default
def test_supposing_lowers_the_variance_of_a_copy_and_keeps_its_prediction(learner):
    fitted, corner = clone(learner).fit(X, Y), [[1.0, 0.0]]
    before = fitted.variance(corner)
    supposed = fitted.supposing(corner)
    assert (supposed.variance(corner) < 0.9 * before).all()
    np.testing.assert_allclose(supposed.predict(corner), fitted.predict(corner), atol=1e-3)
    np.testing.assert_array_equal(fitted.variance(corner), before)


@each_default
def test_results_take_the_shape_of_the_labels(learner):
    frame = pd.DataFrame(X[:10], columns=["a", "b"])
    for labels in Y[:10, 0], Y[:10, :1], Y[:10]:
        fitted = clone(learner).fit(frame, labels, background=frame)
        assert fitted.variance(frame).shape == labels.shape
        assert fitted.expected_variance(frame, frame[:3]).shape == labels.shape


def test_many_points_are_scored_as_few_are():
    fitted, many = Loess(0.5).fit(X, Y), np.tile(TEST, (4, 1))
    np.testing.assert_allclose(fitted.predict(many)[-5:], fitted.predict(many[-5:]))
    few = fitted.expected_variance(TEST[65:70], TEST)
    np.testing.assert_allclose(fitted.expected_variance(TEST[:70], many)[-5:], few)


def test_leave_one_out_picks_the_width_that_refitting_without_each_example_would():
    inputs, labels = X[:25, :1], np.sin(8 * X[:25, 0]) + 3 * NOISE[:25, 0]

    def error(width):
        fits = (
            Loess(width).fit(np.delete(inputs, i, 0), np.delete(labels, i), inputs)
            for i in range(25)
        )
        return np.mean([(fit.predict(inputs[[i]]) - labels[i]) ** 2 for i, fit in enumerate(fits)])

    width = Loess().fit(inputs, labels).width_
    assert error(width) < min(error(width * 2**0.5), error(width / 2**0.5))


@pytest.mark.parametrize("rule", ["variance", "predictive"])
def test_a_variance_rule_picks_a_width_with_less_of_that_variance_than_its_neighbours(rule):
    inputs, labels = X[:60, :1], np.sin(8 * X[:60, 0]) + 3 * NOISE[:60, 0]

    def variance(width):
        fitted = Loess(width).fit(inputs, labels)
        return np.mean(fitted.variance(inputs) + (rule == "predictive") * fitted.noise(inputs))

    width = Loess(rule).fit(inputs, labels).width_
    assert variance(width) < min(variance(width * 2**0.5), variance(width / 2**0.5))


def test_a_warm_network_needs_fewer_steps_and_forgets_fits_to_far_fewer_examples():
    cold, warm = NetworkRegressor().fit(X[:79], Y[:79], X), NetworkRegressor(warm_start=True)
    for m in 1, 5, 6, 79:
        warm.fit(X[:m], Y[:m], X)
    np.testing.assert_array_equal(warm.predict(TEST), cold.predict(TEST))
    assert warm.fit(X, Y).n_steps_ < cold.n_steps_ / 2


def test_a_warm_mixture_carries_on_with_em():
    warm = MixtureRegressor(4, iterations=3, warm_start=True).fit(X, Y).fit(X, Y)
    np.testing.assert_allclose(warm.predict(TEST), MixtureRegressor(4, 6).fit(X, Y).predict(TEST))


@pytest.mark.parametrize(
    ("learner", "name"),
    [
        (Loess(0), "width"),
        (Loess("auto"), "width"),
        (MixtureRegressor(0), "components"),
        (MixtureRegressor(iterations=0), "iterations"),
        (NetworkRegressor(0), "hidden"),
        (NetworkRegressor(max_steps=0), "max_steps"),
    ],
)
def test_a_bad_setting_is_named(learner, name):
    with pytest.raises(ValueError, match=name):
        learner.fit(X, Y)
