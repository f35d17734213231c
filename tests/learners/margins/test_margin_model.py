"""The margin model finds the form of an output, whatever its kind."""

import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.linear_model import BayesianRidge, Ridge

from selsamp import MarginModel, SGCommittee

rng = np.random.default_rng(0)
X, TEST = rng.random((60, 3)), rng.random((2000, 3))


def fitted(Y, points=X, **options):
    return MarginModel(random_state=0, **options).fit(points, Y, TEST)


def smooth(X):
    return np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2] - 0.9


def jump(X):
    return smooth(X) - 2 * (X[:, 1] > 0.7)


#: Each output, and the error allowed after 60 random points. The sign alone leaves about 0.08.
KINDS = {
    "smooth": (smooth, 0.002),
    "orders of magnitude": (lambda X: np.exp(25 * smooth(X)) - 1, 0.01),
    "powers": (lambda X: 1 - (0.1 + X[:, 0]) ** 4 / (0.2 + X[:, 1]) ** 3 / (0.1 + X[:, 2]), 0.003),
    "saturating": (lambda X: np.tanh(8 * smooth(X)), 0.01),
    "lowest": (lambda X: np.minimum(0.7 - X[:, 0], X[:, 1] + X[:, 2] ** 2 - 0.6), 0.002),
    "highest": (lambda X: np.maximum(X[:, 0] - 0.7, 0.6 - X[:, 1] - X[:, 2] ** 2), 0.002),
    "jump": (jump, 0.03),
    "infinite beyond": (lambda X: np.where(smooth(X) > -0.3, smooth(X), -np.inf), 0.003),
    "infinite within": (lambda X: np.where(X[:, 1] > 0.7, -np.inf, smooth(X)), 0.03),
    "clipped at the threshold": (lambda X: np.maximum(smooth(X) + 0.2, 0), 0.01),
    "tiny": (lambda X: 1e-60 * smooth(X), 0.002),
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_finds_the_boundary(kind):
    function, allowed = KINDS[kind]
    assert np.mean(fitted(function(X)).predict(TEST) != (function(TEST) > 0)) <= allowed


def test_it_does_as_well_as_the_signs_where_the_sizes_mislead():
    passed = smooth(X) > 0
    sizes = np.exp(3 * np.random.default_rng(1).standard_normal(60))
    ours = fitted(np.where(passed, sizes, -sizes))
    signs = SGCommittee(random_state=0).fit(X, passed, TEST)
    errors = [np.mean(each.predict(TEST) != (smooth(TEST) > 0)) for each in (ours, signs)]
    assert errors[0] <= errors[1] + 0.01
    assert ((ours.predict_value(TEST[:200])[0][:, 0] > 0) == ours.predict(TEST[:200])).all()


def test_intervals_cover_the_value_without_its_noise_and_are_not_idle():
    noisy = 100 + 10 * smooth(X) + np.random.default_rng(2).standard_normal(60)
    model, truth = fitted(noisy, threshold=100), 100 + 10 * smooth(TEST)
    value, low, high = (each[:, 0] for each in model.predict_value(TEST))
    assert np.mean((low < truth) & (truth < high)) > 0.9
    assert np.median(high - low) < 3
    assert ((value > 100) == model.predict(TEST)).all()


def test_outputs_are_modelled_singly_against_their_own_thresholds():
    def both(X):
        return np.column_stack([smooth(X), 1e4 * X[:, 2]])

    model = fitted(both(X), threshold=[-0.1, 3000])
    assert np.mean(model.predict(TEST) != (both(TEST) > [-0.1, 3000]).all(axis=1)) < 0.002
    assert model.predict_value(TEST[:50])[0] == pytest.approx(both(TEST[:50]), rel=0.01, abs=0.01)


def test_a_value_is_infinite_where_the_output_is():
    model = fitted(KINDS["infinite within"][0](X))
    value = model.predict_value([[0.5, 0.95, 0.5], [0.5, 0.2, 0.5]])[0][:, 0]
    assert value == pytest.approx([-np.inf, np.sin(1.5) - 0.8], abs=0.01)


def test_an_output_that_lies_on_its_threshold_is_false():
    grid = np.indices((5, 5, 2)).reshape(3, -1).T.astype(float)
    count = grid[:, 0] - grid[:, 1]
    assert (MarginModel().fit(grid, count).predict(grid) == (count > 0)).all()


@pytest.mark.parametrize("Y", [[2.0], [1.0, 1.0, 1.0], [np.inf, np.inf], [0.0] * 4])
def test_answers_that_say_nothing_leave_it_in_doubt(Y):
    model = fitted(Y, X[: len(Y)])
    assert model.in_doubt(TEST).mean() > 0.5
    assert model.predict_proba(TEST).sum(axis=1) == pytest.approx(1)


def test_more_answers_than_it_tunes_on_are_all_used():
    points = np.random.default_rng(3).random((400, 3))
    function = KINDS["lowest"][0]
    assert np.mean(fitted(function(points), points).predict(TEST) != (function(TEST) > 0)) < 0.001


def test_a_fit_is_a_function_of_its_arguments_and_pickles():
    first, second = fitted(jump(X)), pickle.loads(pickle.dumps(fitted(jump(X))))
    assert (first.predict_proba(TEST) == second.predict_proba(TEST)).all()


def test_a_regressor_gives_its_own_normal_prediction():
    mean, deviation = BayesianRidge().fit(X, smooth(X)).predict(TEST, return_std=True)
    model = fitted(smooth(X), threshold=0.1, regressor=BayesianRidge())
    assert model.predict_proba(TEST)[:, 0] == pytest.approx(stats.norm(mean, deviation).cdf(0.1))
    assert model.predict_value(TEST)[2][:, 0] == pytest.approx(mean + 1.959964 * deviation)


def test_a_regressor_is_spared_infinite_outputs():
    function = KINDS["infinite beyond"][0]
    model = fitted(function(X), regressor=GaussianProcessRegressor(alpha=1e-3))
    assert np.mean(model.predict(TEST) != (function(TEST) > 0)) < 0.1


@pytest.mark.parametrize(
    ("Y", "options", "error", "words"),
    [
        (smooth(X), {"regressor": Ridge()}, TypeError, "no standard deviation"),
        (smooth(X), {"threshold": [0, 1]}, ValueError, "one for each of the 1 outputs"),
        (smooth(X), {"threshold": np.nan}, ValueError, "finite"),
        (np.full(60, np.nan), {}, ValueError, "Leave out the points"),
        (np.ones(59), {}, ValueError, "each of the 60 points"),
    ],
)
def test_bad_input_is_refused_with_a_remedy(Y, options, error, words):
    with pytest.raises(error, match=words):
        fitted(Y, **options)
