"""Awkward problems, with nothing but the defaults."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from selsamp import Pool, SelectiveSampler


@pytest.fixture
def table():
    return pd.DataFrame(np.random.default_rng(0).random((500, 2)), columns=["label", "round"])


def test_one_class_is_not_read_as_convergence(square):
    sampler = SelectiveSampler(square).run(lambda point: "safe", budget=40, stop_at_doubt=0.5)
    assert sampler.history["doubt"].tolist() == [1, 1, 1, 1]
    assert pdist(sampler.X[10:]).min() > 0.08


def test_a_class_of_one_per_cent_is_found(table):
    distance = np.hypot(*(table - 0.3).to_numpy().T)
    rare = distance < np.quantile(distance, 0.01)
    sampler = SelectiveSampler(Pool(table))
    while sampler.y.nunique() < 2:
        sampler.run(lambda point: rare[point.name], budget=len(sampler.y) + 10)
    assert len(sampler.y) <= 100


def test_awkward_units_do_as_well_as_tidy_ones(table):
    truth = table.sum(axis=1) > 1
    for points in table, (table * [1e-6, 1e9]).assign(constant=7.0):
        sampler = SelectiveSampler(Pool(points)).run(lambda point: truth[point.name], budget=30)
        assert np.mean(sampler.predict(points) != truth) < 0.02


def test_flipped_and_contradictory_labels_are_survived(table):
    truth = table.sum(axis=1) > 1
    noisy = truth ^ (np.arange(len(truth)) % 10 == 0)
    sampler = SelectiveSampler(Pool(table))
    sampler.add([[0.2, 0.2], [0.2, 0.2]], [False, True])
    sampler.run(lambda point: noisy[point.name], budget=80, batch_size=20)
    assert len(sampler.y) == 82
    assert np.mean(sampler.predict(table) != truth) < 0.08
