import numpy as np
import pytest
from matplotlib.path import Path

from selsamp.concepts.threshold import Threshold
from selsamp.concepts.triangles import Triangles

POINTS = np.random.default_rng(0).random((20_000, 2))


@pytest.mark.parametrize("target", [Triangles(), *map(Triangles.random, range(3))])
def test_triangles_agree_with_matplotlib_and_do_not_overlap(target):
    expected = np.column_stack([Path(each).contains_points(POINTS) for each in target.vertices])
    np.testing.assert_array_equal(target.components(POINTS), expected)
    np.testing.assert_array_equal(target(POINTS), expected.sum(axis=1))
    assert np.all(np.abs(expected.mean(axis=0) - 0.11) < 0.05)


def test_threshold_splits_its_domain_at_half_the_inputs():
    target = Threshold(25)
    assert target(np.outer([0.499, 0.501], np.ones(25))).tolist() == [0, 1]
    X = target.domain.sample(20_000, np.random.default_rng(0))
    assert target(X).mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (1, 0), (0, 1)],
        [[(0, 0), (2, 0), (0, 1)]],
        [[(0, 0), (0.5, 0.5), (1, 1)]],
        [[(0, 0), (1,)]],
        [],
    ],
)
def test_bad_triangles_are_refused_at_once(corners):
    with pytest.raises(ValueError, match="no triangles"):
        Triangles(corners)


def test_triangles_take_plain_lists_and_a_threshold_needs_a_dimension():
    assert Triangles([[(0, 0), (1, 0), (0, 1)]]).vertices.shape == (1, 3, 2)
    with pytest.raises(ValueError, match="dimensions must"):
        Threshold(0)
