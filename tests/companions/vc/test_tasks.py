import numpy as np
import pandas as pd
import pytest

from selsamp.companions.vc.driver import Schedule
from selsamp.companions.vc.tasks import TASKS, generalisation


@pytest.mark.parametrize(
    ("name", "bits", "rule"),
    [
        ("majority", 50, lambda x: sum(x) > 25),
        ("threshold", 0, lambda x: sum(x) > 25),
        ("majority-XOR", 26, lambda x: (sum(x[:25]) > 12.5) != x[25]),
        ("threshold-XOR", 1, lambda x: (sum(x[:25]) > 12.5) != x[25]),
    ],
)
def test_tasks_are_the_papers(name, bits, rule):
    X, t = TASKS[name].sample(300, np.random.default_rng(0))
    X = X + 0.5
    assert np.isin(X, [0, 1]).all(axis=0).sum() == bits
    assert t.tolist() == [rule(x) for x in X]
    assert 0.35 < t.mean() < 0.65


def test_error_falls_and_asking_for_more_leaves_earlier_networks_alone():
    task = TASKS["threshold"]
    many = generalisation(task, [40, 300], 6, 0, Schedule())
    errors = many.groupby("labels").error.mean()
    assert errors[300] < 0.12 < 0.2 < errors[40] < 0.45
    pd.testing.assert_frame_equal(generalisation(task, [40], 2, 0, Schedule()), many[:2])
