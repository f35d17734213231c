"""What every learner and strategy must do, together, in the one loop."""

import random

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.ensemble import ExtraTreesClassifier

from selsamp import Box, NaiveNetwork, Pool, SelectiveSampler, SGCommittee, SGNetwork
from selsamp.companions.statistical.loess import Loess
from selsamp.companions.statistical.mixture import MixtureRegressor
from selsamp.companions.statistical.network import NetworkRegressor
from selsamp.concepts.ball import Ball
from selsamp.learners import version_space

LINE = Box([0], [1])
RULES = ["random", "spread", "filter", "diverse"]


def step(X):
    return (X[:, 0] > 0.5).astype(int)


def bend(X):
    return X[:, 0] ** 2


LEARNERS = [
    (version_space.ExactThreshold(), LINE, step, RULES),
    (version_space.ExactRectangle(), LINE, step, RULES),
    (version_space.SupersetRectangle(), LINE, step, RULES),
    (version_space.SubsetRectangle(), LINE, step, RULES),
    (version_space.ExactBall(), Ball(1).domain, Ball(1), RULES),
    (version_space.SupersetBall(), Ball(1).domain, Ball(1), RULES),
    (SGNetwork(max_epochs=500), LINE, step, RULES),
    (NaiveNetwork(max_epochs=500), LINE, step, RULES),
    (SGCommittee(effort=0.2), LINE, step, [*RULES, "margin"]),
    (ExtraTreesClassifier(3), LINE, step, [*RULES, "margin"]),
    (Loess(), LINE, bend, ["random", "spread", "variance"]),
    (MixtureRegressor(), LINE, bend, ["random", "spread", "variance"]),
    (NetworkRegressor(hidden=3, max_steps=10), LINE, bend, ["random", "spread", "variance"]),
]


def disturb(seed):
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    torch.manual_seed(seed)


def global_draws():
    return random.random(), np.random.random(), torch.rand(1).item()  # noqa: NPY002


@pytest.mark.parametrize(
    ("learner", "domain", "target", "strategy"),
    [
        pytest.param(learner, domain, target, name, id=f"{type(learner).__name__}-{name}")
        for learner, domain, target, names in LEARNERS
        for name in names
    ],
)
def test_contract(learner, domain, target, strategy):
    X = np.linspace(domain.low, domain.high, 30)
    table = pd.DataFrame(X, [f"row {i}" for i in range(30)], ["x"])
    truth = pd.Series(target(X), table.index)

    def study(global_seed):
        disturb(global_seed)
        untouched = global_draws()
        disturb(global_seed)
        sampler = SelectiveSampler(Pool(table), learner, strategy, seed=3)
        sampler.tell(sampler.ask(12).index, truth)
        batches = [sampler.ask(n) for n in (4, 4, 99, 1)]
        assert global_draws() == untouched
        return sampler, batches

    sampler, batches = study(1)
    assert [len(batch) for batch in batches] == [4, 4, 10, 0]
    assert sorted(sampler.queries.index) == sorted(table.index)
    assert list(study(2)[0].queries.index) == list(sampler.queries.index)

    sampler.tell(batches[0].index, truth)
    assert np.mean((sampler.predict(table) - truth) ** 2) < truth.var() * 0.7
    assert np.isnan(sampler.doubt) if target is bend else 0 <= sampler.doubt < 1
    assert not hasattr(learner, "n_features_in_")
