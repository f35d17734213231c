import numpy as np
import pytest

from selsamp.concepts.rectangle import Rectangle


def test_edges_are_inside():
    X = np.array([[0.2, 0.3], [0.7, 0.5], [0.71, 0.5], [0.5, 0.29]])
    assert Rectangle((0.2, 0.3), (0.7, 0.8))(X).tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("dimensions", [1, 2, 16])
def test_a_cube_has_the_volume_asked_for(dimensions):
    cube = Rectangle.cube(dimensions, volume=0.3)
    X = cube.domain.sample(20_000, np.random.default_rng(0))
    assert cube(X).mean() == pytest.approx(0.3, abs=0.015)


def test_exact_error_matches_counting():
    rng = np.random.default_rng(0)
    target, X = Rectangle.cube(3), rng.random((40_000, 3))
    low, high = rng.uniform(-0.2, 0.6, (10, 3)), rng.uniform(0.4, 1.2, (10, 3))
    low[0], high[0] = np.inf, -np.inf
    counted = (((low[:, None] <= X) & (high[:, None] >= X)).all(axis=2) != target(X)).mean(axis=1)
    np.testing.assert_allclose(target.error(low, high), counted, atol=0.01)


@pytest.mark.parametrize("corners", [((0.5,), (0.4,)), ((0, 0), (1,)), ((0,), (2,)), ((), ())])
def test_refuses_bad_corners(corners):
    with pytest.raises(ValueError, match="not corners"):
        Rectangle(*corners)


@pytest.mark.parametrize(("dimensions", "volume"), [(0, 0.5), (2, 0), (2, 1.5)])
def test_refuses_an_impossible_cube(dimensions, volume):
    with pytest.raises(ValueError, match="No cube"):
        Rectangle.cube(dimensions, volume)
