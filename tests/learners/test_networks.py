"""SGNetwork and NaiveNetwork as estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selsamp import NaiveNetwork, SelectiveSampler, SGNetwork
from selsamp.concepts.triangles import Triangles

TARGET = Triangles()
X = TARGET.domain.sample(30, np.random.default_rng(0))
y = TARGET(X)
FRESH = TARGET.domain.sample(2000, np.random.default_rng(1))
both = pytest.mark.parametrize("network", [SGNetwork, NaiveNetwork])


@both
def test_a_fitted_network_is_within_theta_of_every_example(network):
    net = network(random_state=0).fit(X, y)
    assert net.stop_reason_ == "fitted"
    assert np.square(net.outputs(X) - y[:, None]).max() < 0.01
    assert not net.in_doubt(X).any()
    assert net.in_doubt(FRESH).any()


def test_updates_are_counted_only_while_a_network_trains():
    net = SGNetwork(restarts=3, random_state=0).fit(X, y)
    assert net.n_epochs_[0] != net.n_epochs_[1]
    assert net.n_updates_ == net.n_epochs_.sum() * 3 * 2 * len(X)


@both
def test_contradictory_labels_end_at_the_cap_and_the_rest_are_learned(network):
    net = network(max_epochs=3000, random_state=0).fit(np.vstack([X, X[0]]), [*y, 1 - y[0]])
    assert net.stop_reason_ == "max_epochs"
    assert set(net.n_epochs_) == {3000}
    assert np.mean(net.predict(X) == y) > 0.9


def test_g_calls_more_positive_than_s():
    nets = [SGNetwork(random_state=seed).fit(X, y, FRESH) for seed in range(12)]
    s, g = np.array([(net.outputs(FRESH) > 0.5).mean(axis=0) for net in nets]).T
    assert np.mean(g > s) > 0.75


def test_error_scores_s_and_g_singly():
    net = SGNetwork(random_state=0).fit(X, y)
    s, g = net.outputs(FRESH).T > 0.5
    truth = TARGET(FRESH)
    assert net.error(FRESH, truth) == pytest.approx(((s != truth).mean() + (g != truth).mean()) / 2)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.integers(-20, 30), min_size=2, max_size=2))
def test_units_do_not_matter(powers):
    scale = 2.0 ** np.array(powers)
    tidy = SGNetwork(max_epochs=50, random_state=0).fit(X, y)
    scaled = SGNetwork(max_epochs=50, random_state=0).fit(X * scale, y)
    np.testing.assert_allclose(scaled.outputs(FRESH * scale), tidy.outputs(FRESH), atol=1e-5)


def test_constant_columns_and_distant_points_give_finite_outputs():
    net = SGNetwork(max_epochs=50, random_state=0).fit(X * [1, 0], y)
    outputs = net.outputs([[1e30, -1e30], [0.5, 7]])
    assert np.all((outputs >= 0) & (outputs <= 1))


@both
@pytest.mark.parametrize("names", [["safe", "unsafe"], [-1, 1], [False, True]])
def test_answers_in_the_given_labels(network, names):
    labels = np.array(names)[y]
    net = network(random_state=0).fit(pd.DataFrame(X, columns=["a", "b"]), labels)
    restored = pickle.loads(pickle.dumps(net))
    np.testing.assert_array_equal(restored.predict(pd.DataFrame(X, columns=["a", "b"])), labels)


@pytest.mark.parametrize("label", [0, 1, "safe"])
def test_one_class_is_predicted_everywhere(label):
    net = SGNetwork(random_state=0).fit(X, [label] * len(X))
    assert set(net.predict(FRESH)) == {label}
    assert net.error(X, [label] * len(X)) == 0


def test_a_warm_start_continues_from_the_last_fit():
    net = SGNetwork(warm_start=True, random_state=0).fit(X, y)
    cold = net.n_epochs_
    assert np.all(net.fit(X, y).n_epochs_ < cold / 10)


def test_agreement_on_one_class_does_not_confine_the_queries_to_a_corner():
    sampler = SelectiveSampler(TARGET.domain, SGNetwork())
    sampler.add(X, np.zeros(len(X), int))
    assert sampler.ask(40).std().min() > 0.2
    assert "random" in sampler.last_round.reason


@pytest.mark.parametrize(
    ("changes", "labels", "message"),
    [
        ({"restarts": 0}, y, "restarts"),
        ({"gamma": -1}, y, "gamma"),
        ({"eta": 0}, y, "eta"),
        ({"delta": "cubed"}, y, "'squared' or 'absolute'"),
        ({"hidden": 8}, y, r"hidden=\(8,\)"),
        ({"hidden": (0,)}, y, "hidden"),
        ({}, np.arange(30) % 3, "SGCommittee"),
    ],
)
def test_bad_input_is_named(changes, labels, message):
    with pytest.raises((TypeError, ValueError), match=message):
        SGNetwork(**changes).fit(X, labels)


def test_the_bands_add_each_networks_own_doubt_to_the_region():
    X = np.random.default_rng(0).random((2000, 2))
    net = SGNetwork(hidden=(), bands=True, random_state=0).fit(X[:20], X[:20, 0] > 0.5)
    unsure = ((net.outputs(X) > 0.1) & (net.outputs(X) < 0.9)).any(axis=1)
    wide, narrow = net.in_doubt(X), net.set_params(bands=False).in_doubt(X)
    np.testing.assert_array_equal(wide, narrow | unsure)
    assert wide.sum() > narrow.sum()
