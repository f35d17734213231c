"""Inputs on which the default learner, or compiling, once went wrong."""

import os
import pickle
import subprocess
import sys
from time import process_time

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from selsamp import Pool, SelectiveSampler, SGCommittee
from selsamp.companions.statistical.loess import Loess
from selsamp.learners.backprop import lanes


def spend(pool, y, budget, seed=0):
    sampler = SelectiveSampler(pool, seed=seed)
    for _ in range(budget // 10):
        rows = sampler.ask(10).index
        sampler.tell(rows, y[rows])
    return sampler


@pytest.mark.parametrize(
    ("columns", "every", "spread"), [(20, 2, 0.5), (200, 2, 0.5), (20, 20, 0.5), (20, 20, 2)]
)
def test_a_class_is_met_as_soon_as_at_random_whatever_its_spread(columns, every, spread):
    odd = np.arange(2000) % every == 0
    X = np.random.default_rng(0).normal(size=(2000, columns)) * np.where(odd, spread, 1)[:, None]
    pool, waits = Pool(X), []
    for seed in range(8):
        sampler = SelectiveSampler(pool, seed=seed)
        while sampler.y.nunique() < 2:
            rows = sampler.ask(5).index
            sampler.tell(rows, odd[rows])
        waits.append(len(sampler.y))
    assert np.mean(waits) <= 5 + every
    assert max(waits) <= 5 + 3 * every


def test_wild_cells_do_little_harm():
    errors = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        X, test = rng.normal(size=(2, 3000, 4))
        y, truth = (points @ [1, -1, 0.5, 0.3] > 0.2 for points in (X, test))
        X[rng.integers(3000, size=10), rng.integers(4, size=10)] = [-9999, 1e9] * 5
        errors.append(np.mean(spend(Pool(X), y, 50, seed).predict(test) != truth))
    assert np.mean(errors) < 0.01


@pytest.mark.parametrize("dense", [False, True])
def test_word_counts_are_learned_as_well_as_by_logistic_regression(dense):
    rng = np.random.default_rng(0)
    y = rng.integers(5, size=1200)
    words = rng.zipf(1.3, (1200, 20)) + 100 * (1 + y[:, None]) * (rng.random((1200, 20)) < 0.12)
    places = np.arange(1200).repeat(20), words.ravel() % 2000
    X = normalize(sparse.csr_matrix((np.ones(words.size), places)).sign())
    table = pd.DataFrame({"row": range(1200)})
    sampler = spend(Pool(table, features=X.toarray() if dense else X), y, 60)
    rival = LogisticRegression(C=30).fit(X[sampler.y.index], sampler.y)
    assert np.mean(sampler.predict(table) != y) <= np.mean(rival.predict(X) != y)


def test_a_rare_class_with_weak_signs_is_still_predicted():
    rng = np.random.default_rng(0)
    y = rng.random(8000) < 0.025
    X = rng.normal(size=(8000, 10)) + 0.5 * y[:, None]
    sampler = spend(Pool(X[:3000]), y[:3000], 150)
    rival = LogisticRegression(class_weight="balanced").fit(sampler.X.to_numpy(), sampler.y)
    ours, theirs = (f1_score(y[3000:], each.predict(X[3000:])) for each in (sampler, rival))
    # The rival has the true form, and is usually a little ahead. The likelier class scores near 0.
    assert ours > theirs / 2 > 0


@pytest.mark.parametrize(("classes", "labels"), [(30, 200), (200, 400)])
def test_many_classes_are_quick_and_small(classes, labels):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=3000)
    X = 2 * rng.normal(size=(classes, 20))[y] + rng.normal(size=(3000, 20))
    with threadpool_limits(1):
        start = process_time()
        committee = SGCommittee(random_state=0).fit(X[:labels], y[:labels], X)
        assert process_time() - start < 6
    met = np.isin(y, y[:labels])
    assert np.mean(committee.predict(X[met]) != y[met]) < 0.05
    assert len(pickle.dumps(committee)) < 12e6


def test_sizes_beyond_the_limits_are_refused_before_any_work():
    with pytest.raises(ValueError, match="at most 10,000 dense columns"):
        SelectiveSampler(Pool(np.eye(5, 10_001))).ask(1)
    with pytest.raises(ValueError, match="at most 500 classes"):
        SGCommittee().fit(np.arange(501)[:, None], np.arange(501))
    wide = np.random.default_rng(0).random((50, 2000))
    with pytest.raises(ValueError, match="Loess takes at most 64 inputs"):
        SelectiveSampler(Pool(wide), Loess()).ask(1)


def test_compiling_is_announced_once_and_needs_no_writable_folder():
    script = """
from numba.core.caching import CacheImpl
CacheImpl._locator_classes = []  # as when no folder can be written
import selsamp.companions.links.em, selsamp.learners.backprop.training
from selsamp.learners.committee.shapes import geometry
print(geometry.chance(0.0, 1.0, 0.0), geometry.normalise(geometry.empty_shape(1).faces[0]))
"""
    settings = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    done = subprocess.run(
        [sys.executable, "-c", script], env=settings, capture_output=True, text=True, check=True
    )
    assert done.stdout == "0.5 False\n"
    assert done.stderr.count("selsamp is compiling") == 1


def test_code_for_two_vector_widths_is_cached_under_two_names(monkeypatch):
    def name(width):
        monkeypatch.setattr(lanes, "WIDTH", width)
        return lanes.compiled(lambda: 0, "same constants").py_func.__qualname__

    assert name(8) == name(8) != name(16)


def test_a_class_whose_mark_is_a_wild_value_is_learned():
    X = np.random.default_rng(0).normal(size=(3000, 2))
    X[::150, 0] = 1e9
    y = X[:, 0] > 100
    rows = np.r_[0:1500:150, 1:60]
    predicted = SGCommittee(effort=0.3, random_state=0).fit(X[rows], y[rows], X).predict(X)
    assert predicted[y].mean() > 0.9
    assert predicted[~y].mean() < 0.02
