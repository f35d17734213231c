import numpy as np
import pytest
from matplotlib.figure import Figure

from selsamp.concepts.rectangle import Rectangle
from selsamp.learners.version_space import ExactRectangle
from selsamp.study.rectangles import area_in_doubt, consistent_rectangles, draw_region

target = Rectangle()


def examples(seed, m=15):
    X = np.vstack([[0.5, 0.5], np.random.default_rng(seed).random((m - 1, 2))])
    return X, target(X)


def test_area_of_a_case_worked_by_hand():
    X = np.array([[0.4, 0.4], [0.6, 0.6], [0.8, 0.9], [0.1, 0.5]])
    learner = ExactRectangle().fit(X, [1, 1, 0, 0])
    assert area_in_doubt(learner, X) == pytest.approx(1 - 0.2 * 0.2 - 0.2 * 0.1 - 0.1)


@pytest.mark.parametrize("seed", range(3))
def test_area_matches_counting(seed):
    X, y = examples(seed)
    learner = ExactRectangle().fit(X, y)
    counted = learner.in_doubt(np.random.default_rng(9).random((40_000, 2))).mean()
    assert area_in_doubt(learner, X) == pytest.approx(counted, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_extreme_rectangles_fit_and_no_other_errs_more(seed):
    def fit(low, high):
        return (((low[:, None] <= X) & (high[:, None] >= X)).all(axis=2) == y).all(axis=1)

    X, y = examples(seed)
    extremes = consistent_rectangles(X, y)
    assert fit(*extremes).all()
    rng = np.random.default_rng(9)
    low = rng.uniform(0, X[y == 1].min(axis=0), (20_000, 2))
    high = rng.uniform(X[y == 1].max(axis=0), 1, (20_000, 2))
    assert target.error(low, high)[fit(low, high)].max() <= target.error(*extremes).max()


def test_the_picture_shades_the_whole_square_before_any_positive():
    X, y = np.array([[0.1, 0.1], [0.9, 0.2]]), np.array([0, 0])
    ax = Figure().subplots()
    draw_region(ax, ExactRectangle().fit(X, y), X, y, target)
    assert ax.collections[0].get_array().all()
