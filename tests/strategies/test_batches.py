"""Diverse, Seek and exploring, with a learner whose beliefs are given."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC

from selsamp import Box, Pool, SelectiveSampler
from selsamp.domains.distances import central, farthest
from selsamp.strategies.diverse import Diverse
from selsamp.strategies.seek import Seek

POINTS = np.random.default_rng(0).random((2000, 12))


class Believer(ClassifierMixin, BaseEstimator):
    """Holds that the class turns from "common" to "rare" as the first input passes `edge`."""

    def __init__(self, edge=0.5):
        self.edge = edge

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        rare = 1 / (1 + np.exp(-40 * (X[:, 0] - self.edge)))
        return np.column_stack([1 - rare, rare])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def doubt(self, X):
        return 2 * self.predict_proba(X).min(axis=1)


def started(strategy, points=POINTS[:, :2], edge=0.5, known=2):
    sampler = SelectiveSampler(Pool(points), Believer(edge), strategy)
    sampler.add(points[:known], np.resize(["common", "rare"], known))
    return sampler


def test_diverse_asks_where_the_doubt_is():
    assert np.abs(started(Diverse(curiosity=0)).ask(10).to_numpy()[:, 0] - 0.5).max() < 0.06


def test_diverse_spreads_a_batch_along_the_boundary():
    along = started(Diverse(curiosity=0)).ask(8).to_numpy()[:, 1:]
    assert pdist(along).min() > 0.04
    assert np.ptp(along) > 0.9


def test_diverse_keeps_away_from_pending_points():
    sampler = started(Diverse(curiosity=0))
    assert pdist(np.vstack([sampler.ask(1) for _ in range(8)])[:, 1:]).min() > 0.04


def test_curiosity_leaves_the_boundary_once_it_is_bracketed():
    strays = [
        np.sum(np.abs(started(Diverse(curiosity=c)).ask(30).to_numpy()[:, 0] - 0.5) > 0.3)
        for c in (0, 0.15)
    ]
    assert strays[0] == 0
    assert strays[1] >= 5


def test_in_many_columns_every_other_pick_goes_by_doubt_even_one_at_a_time():
    sampler = started(Diverse(curiosity=100), POINTS, known=62)
    off = np.abs(np.vstack([sampler.ask(1) for _ in range(12)])[:, 0] - 0.5)
    assert off[1::2].max() < 0.01
    assert np.median(off[::2]) > 0.1


@pytest.mark.parametrize("sizes", [[12], [1] * 12])
def test_a_young_study_in_many_columns_asks_about_typical_points(sizes):
    rng = np.random.default_rng(1)
    points, clustered = rng.random((2000, 40)), np.arange(2000) >= 1000
    points[clustered] = rng.random((10, 40))[np.arange(1000) % 10] + rng.normal(0, 0.02, (1000, 40))
    points[:, 0] = POINTS[:, 0]
    sampler = started(Diverse(), points)
    rows = np.concatenate([sampler.ask(size).index for size in sizes])
    assert len(set(rows[clustered[rows]] % 10)) >= 8
    assert np.abs(points[rows[clustered[rows]], 0] - 0.5).max() < 0.06


def test_central_equals_the_plain_rule():
    points, known, weights = POINTS[:60, :3], POINTS[200:203, :3], POINTS[:60, 3]
    picked = []
    for _ in range(6):
        covered = np.vstack([known, points[picked]])
        gap, gains = cdist(points, covered).min(axis=1), np.zeros(len(points))
        for j, point in enumerate(points):
            closer = gap - cdist(points, np.vstack([covered, point])).min(axis=1)
            gains[j] = weights[j] * np.delete(weights * closer, j).sum()
        picked.append(gains.argmax())
    assert central(points, known, 6, weights) == picked


def test_diverse_minds_neither_units_nor_skew():
    bent = np.column_stack([POINTS[:, 0], 1e6 * np.exp(8 * POINTS[:, 1])])
    rows = started(Diverse(curiosity=0), bent).ask(8).index
    assert np.diff(np.sort([0, *POINTS[rows, 1], 1])).max() < 0.3


@pytest.mark.parametrize(("label", "edge", "side"), [("rare", 0.9, 1), ("common", 0.1, -1)])
def test_seek_asks_for_the_named_class_and_spreads_out(label, edge, side):
    batch = started(Seek(label), edge=edge).ask(8).to_numpy()
    assert (side * (batch[:, 0] - edge) > 0).all()
    assert pdist(batch).min() > 0.04


def test_seek_explores_until_its_class_is_met_and_says_so():
    sampler = started(Seek("Rare"))
    assert pdist(sampler.ask(10)).min() > 0.1
    assert "seeking 'Rare'" in sampler.last_round.reason
    assert "['common', 'rare']" in sampler.last_round.reason


def test_seek_refuses_a_learner_without_probabilities():
    with pytest.raises(TypeError, match="predict_proba"):
        SelectiveSampler(Pool(POINTS), SVC(), Seek(1)).ask(1)


def test_seek_finds_most_of_a_rare_class_with_the_default_learner():
    rare = POINTS[:, :3].sum(axis=1) > 2.5
    sampler = SelectiveSampler(Pool(POINTS[:, :3]), strategy=Seek(True))
    sampler.run(lambda point: bool(rare[point.name]), budget=100)
    assert rare.mean() < 0.03
    assert sampler.y.sum() > 0.9 * rare.sum()


def test_farthest_equals_the_plain_rule():
    points, known, weights = POINTS[:200, :3], POINTS[200:205, :3], POINTS[:200, 3]
    picked = []
    for _ in range(20):
        gap = cdist(points, np.vstack([known, points[picked]])).min(axis=1)
        picked.append(np.argmax(weights * gap))
    assert farthest(points, known, 20, weights) == picked


@pytest.mark.parametrize("strategy", ["diverse", "spread", Seek("rare")])
@pytest.mark.parametrize("known", [1, 2])
def test_too_large_a_batch_is_refused(strategy, known):
    sampler = SelectiveSampler(Box([0, 0], [1, 1]), Believer(), strategy)
    sampler.add(POINTS[:known, :2], ["common", "rare"][:known])
    with pytest.raises(ValueError, match="at most 5,000 points"):
        sampler.ask(5001)
