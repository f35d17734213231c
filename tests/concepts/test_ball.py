import numpy as np
import pytest

from selsamp.concepts.ball import Ball


@pytest.mark.parametrize(
    ("dimensions", "radius"), [(1, 0.25), (2, np.pi**-0.5), (3, (1.5 / np.pi) ** (1 / 3))]
)
def test_radius_matches_the_closed_form(dimensions, radius):
    assert Ball(dimensions).radius == pytest.approx(radius, abs=0.01)


def test_a_quarter_is_positive_where_the_ball_leaves_the_cube():
    ball = Ball(16)
    X = ball.domain.sample(20_000, np.random.default_rng(1))
    assert ball.radius > 1
    assert ball(X).mean() == pytest.approx(0.25, abs=0.015)
