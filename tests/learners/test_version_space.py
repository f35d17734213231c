from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from selsamp.concepts.rectangle import Rectangle
from selsamp.learners.version_space import (
    ExactBall,
    ExactRectangle,
    ExactThreshold,
    SubsetRectangle,
    SupersetBall,
    SupersetRectangle,
    halfspace_doubt,
)

SIDE = 5
quick = settings(derandomize=True, deadline=None, max_examples=80, database=None)


def lattice(d):
    return np.array(list(product(range(SIDE), repeat=d)), dtype=float)


def all_rectangles(d):
    """One row a concept and one column a lattice point; the empty rectangle is last."""
    sides = np.array(list(product(combinations_with_replacement(range(SIDE), 2), repeat=d)))
    points = lattice(d)[None]
    inside = ((points >= sides[:, None, :, 0]) & (points <= sides[:, None, :, 1])).all(axis=2)
    return np.vstack([inside, np.zeros(SIDE**d, dtype=bool)])


RECTANGLES = {d: all_rectangles(d) for d in (1, 2, 3)}
THRESHOLDS = {1: np.arange(SIDE) >= np.arange(SIDE + 1)[:, None]}
BALLS = {d: (lattice(d) ** 2).sum(axis=1) < np.arange(d * SIDE**2)[:, None] for d in (1, 2, 3)}


@st.composite
def problems(draw, classes):
    """Examples on a lattice, where ties abound, and every concept that fits them."""
    d = draw(st.sampled_from(sorted(classes)))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    target = rng.choice(classes[d])
    rows = rng.integers(SIDE**d, size=draw(st.integers(1, 3 * 3**d)))
    consistent = classes[d][(classes[d][:, rows] == target[rows]).all(axis=1)]
    return lattice(d), lattice(d)[rows], target[rows].astype(int), consistent


def disputed(concepts):
    return concepts.any(axis=0) & ~concepts.all(axis=0)


@pytest.mark.parametrize(
    ("learner", "classes"),
    [(ExactThreshold, THRESHOLDS), (ExactRectangle, RECTANGLES), (ExactBall, BALLS)],
)
@quick
@given(data=st.data())
def test_exact_learners_equal_brute_force(learner, classes, data):
    points, X, y, consistent = data.draw(problems(classes))
    fitted = learner().fit(X, y)
    np.testing.assert_array_equal(fitted.in_doubt(points), disputed(consistent))
    expected = consistent.all(axis=0) | y.all()
    np.testing.assert_array_equal(fitted.predict(points), expected)


@quick
@given(problems(RECTANGLES))
def test_superset_is_the_bounding_box_less_s(problem):
    points, X, y, consistent = problem
    reachable = points[consistent.any(axis=0)]
    doubted = SupersetRectangle().fit(X, y).in_doubt(points)
    assert doubted[disputed(consistent)].all()
    if y.any():
        box = ((points >= reachable.min(axis=0)) & (points <= reachable.max(axis=0))).all(axis=1)
        np.testing.assert_array_equal(doubted, box & ~consistent.all(axis=0))


def test_a_balls_superset_takes_in_the_corners():
    X, y = [[3, 0], [3, 4]], [1, 0]
    points = [[1, 1], [0, -4], [-4.9, 4.9], [5, 0]]
    assert ExactBall().fit(X, y).in_doubt(points).tolist() == [False, True, False, False]
    assert SupersetBall().fit(X, y).in_doubt(points).tolist() == [False, True, True, False]


@quick
@given(problems(RECTANGLES))
def test_subset_is_the_longest_stretch_of_s_along_its_axis(problem):
    points, X, y, consistent = problem
    learner = SubsetRectangle().fit(X, y)
    if y.any():
        others = np.arange(X.shape[1]) != learner.axis_
        s = X[y == 1][:, others]
        beside = ((points[:, others] < s.min(axis=0)) | (points[:, others] > s.max(axis=0))).any(1)
        consistent = consistent[~consistent[:, beside].any(axis=1)]
    np.testing.assert_array_equal(learner.in_doubt(points), disputed(consistent))


@pytest.mark.parametrize(("d", "hidden", "m"), [(1, 0, 6), (2, 0, 10), (5, 0, 40), (2, 4, 40)])
def test_halfspace_doubt_equals_linear_programming(d, hidden, m):
    rng = np.random.default_rng(0)
    Z = rng.uniform(-1, 1, (m + 30, d))
    y = Z[:m].sum(axis=1) > 0
    Z = np.column_stack([Z, np.tanh(Z @ rng.normal(size=(d, hidden)) + rng.normal(size=hidden))])

    def separable(point, label):
        rows = np.column_stack([[*Z[:m], point], np.ones(m + 1)])
        signed = rows * np.where([*y, label], 1, -1)[:, None]
        return linprog(0 * rows[0], -signed, -np.ones(m + 1), bounds=(None, None)).success

    expected = [separable(point, 0) and separable(point, 1) for point in Z[m:]]
    assert 0 < sum(expected) < len(expected)
    assert halfspace_doubt(Z[:m], y, Z[m:]).tolist() == expected


def test_the_subsets_axis_is_fixed_or_takes_turns():
    X = np.random.default_rng(0).random((30, 3))
    y = Rectangle.cube(3)(X)
    assert {SubsetRectangle().fit(X[:m], y[:m]).axis_ for m in range(1, 30)} == {0, 1, 2}
    assert {SubsetRectangle(axis=1).fit(X[:m], y[:m]).axis_ for m in range(1, 30)} == {1}


@pytest.mark.parametrize(("inside", "outside"), [("in", "out"), (True, False), (1, -1), (2, 4)])
def test_answers_in_the_users_labels(inside, outside):
    learner = ExactRectangle(positive=inside).fit([[1], [3], [5]], [inside, inside, outside])
    assert learner.predict([[2], [6]]).tolist() == [inside, outside]


@pytest.mark.parametrize(
    ("learner", "X", "y", "message"),
    [
        (ExactRectangle(), [[0], [1], [2]], [1, 0, 1], "No concept"),
        (ExactRectangle(), [[0], [0]], [1, 0], "No concept"),
        (ExactThreshold(), [[0], [1]], [1, 0], "No concept"),
        (ExactThreshold(), [[0, 0]], [1], "one input"),
        (ExactRectangle(), [[0], [1]], ["a", "b"], "positive="),
        (ExactRectangle(), [[0], [1], [2]], [0, 1, 2], "one other"),
        (ExactRectangle(), [[np.nan]], [1], "NaN"),
        (SubsetRectangle(axis=2), [[0, 0]], [1], "give 0 to 1"),
    ],
)
def test_refuses_what_it_cannot_learn(learner, X, y, message):
    with pytest.raises(ValueError, match=message):
        learner.fit(X, y)
