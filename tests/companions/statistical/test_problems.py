import numpy as np
import pandas as pd
import pytest

from selsamp.companions.statistical.curves import Study, labels_to_reach, learning_curve
from selsamp.companions.statistical.loess import Loess
from selsamp.companions.statistical.problems import Arm, NoisySine


def test_arm_reaches_known_positions():
    poses = np.array([[0, 0], [0, 0.5], [0.5, 0.5], [1, 1]]) * np.pi
    np.testing.assert_allclose(Arm()(poses), [[2, 0], [1, 1], [-1, 1], [0, 0]], atol=1e-12)


def test_noise_has_the_stated_size():
    rng, zeros = np.random.default_rng(0), np.zeros((20_000, 2))
    assert NoisySine(0.3).measure(zeros[:, :1], rng).std() == pytest.approx(0.3, rel=0.03)
    sideways = np.hypot(2 * 0.01 * 2 * np.pi, 0.01 * np.pi)  # each joint's lever times its noise
    assert Arm().measure(zeros, rng)[:, 1].std() == pytest.approx(sideways, rel=0.03)


def test_random_and_active_runs_share_their_first_example_and_repeat_exactly():
    random, active = (Study(Arm(), Loess(0.5), way, [1, 8]) for way in ("random", "variance"))
    curve, other = learning_curve(active, 3), learning_curve(random, 3)
    assert curve["labels"].tolist() == [1, 8]
    assert (curve["MSE"] == other["MSE"]).tolist() == [True, False]
    pd.testing.assert_frame_equal(curve, learning_curve(active, 3))


def test_labels_to_reach():
    sizes = np.array([10, 20, 40, 80])
    assert labels_to_reach(pd.Series(1 / sizes, sizes), 1 / 30) == pytest.approx(30)
    assert labels_to_reach(pd.Series(1 / sizes, sizes), 1 / 100) == np.inf
    assert 40 < labels_to_reach(pd.Series([4, 1, 3, 1], sizes), 2) < 80
