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
