import numpy as np
import pytest
from scipy import stats

from selsamp.study.theory import (
    Halfspaces,
    Rectangles,
    Thresholds,
    cal,
    disagreement_coefficient,
    random_halfspaces,
)


@pytest.mark.parametrize(
    ("problem", "expected"),
    [(Thresholds(), 2), (Rectangles(1, 0.5), 4), (Rectangles(1, 0.02), 50), (Halfspaces(2), 2)],
)
def test_the_coefficient_has_its_closed_form(problem, expected):
    found = disagreement_coefficient(problem, 0.01, np.random.default_rng(0))
    assert found == pytest.approx(expected, rel=0.03)


def test_no_rectangle_flips_a_point_for_less_and_some_come_close():
    problem, rng = Rectangles(2, 0.25), np.random.default_rng(0)
    ends = np.where(
        rng.random((200_000, 2, 2)) < 0.5, [[0.25], [0.75]], rng.random((200_000, 2, 2))
    )
    low, high = np.sort(ends, axis=1).transpose(1, 0, 2)
    shared = (np.minimum(high, 0.75) - np.maximum(low, 0.25)).clip(min=0).prod(axis=1)
    errors = (high - low).prod(axis=1) + 0.25 - 2 * shared
    for x in problem.sample(20, rng):
        flips = ((low < x) & (x < high)).all(axis=1) != problem.label(x[None])[0]
        assert -1e-12 <= errors[flips].min() - problem.flip_cost(x[None])[0] < 0.02


@pytest.mark.parametrize("problem", [Thresholds(), Rectangles(2, 0.25), Halfspaces(3)])
def test_cal_buys_just_the_points_that_all_earlier_ones_leave_in_doubt(problem):
    stream = problem.sample(80, np.random.default_rng(0))
    doubtful = [i for i in range(1, 80) if problem.in_doubt(stream[:i], stream[i : i + 1])[0]]
    assert cal(problem, stream) == [0, *doubtful]


def test_the_walk_draws_as_rejection_sampling_does():
    rng, X = np.random.default_rng(0), np.array([[1, 0.2, 0], [0.5, -1, 0.3], [1, 1, -2]])
    walked = random_halfspaces(X, np.tile([1.0, 0, 0], (1000, 1)), rng)
    drawn = stats.uniform_direction(3).rvs(20_000, random_state=rng)
    drawn = drawn[(drawn @ X.T > 0).all(axis=1)]
    assert stats.ks_2samp(walked, drawn).pvalue.min() > 0.001
