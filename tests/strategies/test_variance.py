"""Regression through the sampler: ask and tell, batches, pools and the journal."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.linear_model import LinearRegression

from selsamp import Box, Pool, SelectiveSampler
from selsamp.companions.statistical.loess import Loess
from selsamp.companions.statistical.mixture import MixtureRegressor
from selsamp.companions.statistical.network import NetworkRegressor
from selsamp.companions.statistical.problems import Arm
from selsamp.strategies.variance import ExpectedVariance

each_learner = pytest.mark.parametrize(
    "learner", [Loess(), MixtureRegressor(), NetworkRegressor(8)], ids=repr
)
ARM, LINE, GREEDY = Arm(), Box({"x": (0, 1)}), ExpectedVariance(explore=0)
POSES = ARM.domain.sample(200, np.random.default_rng(0))


def hand(point):
    return ARM(point.to_numpy()[None])[0]


@each_learner
@pytest.mark.parametrize("outputs", [0, slice(None)], ids=["one output", "two outputs"])
def test_ask_and_tell_learn_the_arm(learner, outputs):
    sampler = SelectiveSampler(ARM.domain, learner)
    for _ in range(4):
        batch = sampler.ask(16)
        sampler.tell(batch.index, ARM(batch.to_numpy())[:, outputs])
    truth, predicted = ARM(POSES)[:, outputs], sampler.predict(POSES)
    assert sampler.strategy == ExpectedVariance()
    assert predicted.shape == truth.shape
    assert np.mean((predicted - truth) ** 2) < 0.1 * truth.var()


@pytest.mark.parametrize("oracle", [hand, lambda point: hand(point)[0]], ids=["two", "one"])
def test_a_resumed_journal_gives_the_uninterrupted_study(oracle, tmp_path):
    whole = SelectiveSampler(ARM.domain, Loess())
    whole.run(oracle, budget=12, batch_size=3)
    for budget in 6, 12:
        with SelectiveSampler(ARM.domain, Loess(), journal=tmp_path / "arm.jsonl") as resumed:
            resumed.run(oracle, budget=budget, batch_size=3)
    np.testing.assert_array_equal(resumed.X, whole.X)
    np.testing.assert_array_equal(resumed.y, whole.y)


def test_one_query_is_the_candidate_with_the_least_expected_variance():
    pool = Pool(POSES[:60])
    sampler = SelectiveSampler(pool, Loess(0.5), GREEDY)
    first = sampler.ask(20)
    sampler.tell(first.index, ARM(first.to_numpy())[:, 0])
    rest = np.setdiff1d(np.arange(60), first.index)
    after = sampler.learner.expected_variance(POSES[rest], POSES[:60])
    assert sampler.ask(1).index.tolist() == [rest[after.argmin()]]


@each_learner
@pytest.mark.parametrize("sizes", [[8], [1] * 8], ids=["one batch", "pending"])
def test_queries_share_two_gaps_and_do_not_pile_up(learner, sizes):
    rng = np.random.default_rng(0)
    x = np.linspace(0.25, 0.75, 30)
    sampler = SelectiveSampler(LINE, learner, GREEDY)
    sampler.add(x[:, None], np.sin(6 * x) + rng.normal(0, 0.1, 30))
    asked = pd.concat([sampler.ask(size) for size in sizes]).to_numpy()
    assert min((asked < 0.25).sum(), (asked > 0.75).sum()) >= 2
    assert pdist(asked).min() > 0.01


def test_pending_points_count_as_labelled():
    """A line wants its ends. Keeping clear of a pending end would still leave the rest of it."""
    sampler = SelectiveSampler(LINE, Loess(100), GREEDY)
    sampler.add([[0.45], [0.5], [0.5], [0.55]], [0.0, 0.3, -0.2, 0.1])
    ends = [sampler.ask(1)["x"].item() > 0.5 for _ in range(6)]
    assert ends.count(True) == 3


def test_exploring_frees_a_learner_that_believes_in_a_straight_line():
    def widest_gap(strategy):
        sampler = SelectiveSampler(LINE, Loess(100), strategy)
        sampler.run(lambda point: np.sin(2 * np.pi * point["x"]), budget=16, batch_size=1)
        return cdist(np.linspace(0, 1, 101)[:, None], sampler.X).min(axis=1).max()

    assert widest_gap(ExpectedVariance()) < 0.15 < widest_gap(GREEDY)


def test_units_of_inputs_and_outputs_do_not_change_the_queries():
    def queries(a, b):
        sampler = SelectiveSampler(Pool(POSES * a), Loess())
        for _ in range(4):
            ids = sampler.ask(5).index
            sampler.tell(ids, ARM(POSES[ids]) * b)
        return sampler.X.index.tolist()

    assert queries([1e-6, 1e9], [1e9, 1e-6]) == queries(1, 1)


@each_learner
def test_a_pool_is_used_up_without_repeats_though_its_labels_never_vary(learner):
    sampler = SelectiveSampler(Pool(pd.DataFrame(POSES[:7], index=list("abcdefg"))), learner)
    sizes = []
    for _ in range(4):
        batch = sampler.ask(3)
        sampler.tell(batch.index, [1.5] * len(batch))
        sizes.append(len(batch))
    assert sizes == [3, 3, 1, 0]
    assert sorted(sampler.X.index) == list("abcdefg")


def test_a_learner_without_the_closed_form_is_refused_with_a_remedy():
    sampler = SelectiveSampler(LINE, LinearRegression(), "variance")
    sampler.add([[0.1], [0.9]], [0.5, 1.5])
    with pytest.raises(TypeError, match=r'LinearRegression.*"spread"'):
        sampler.ask(1)


@pytest.mark.parametrize("setting", [{"candidates": 0}, {"reference": 2.5}, {"explore": 4}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ExpectedVariance(**setting)
