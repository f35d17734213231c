"""The committee as a user meets it."""

import pickle

import numpy as np
import pytest
import torch
from sklearn.utils.estimator_checks import check_estimator
from torch import nn

from selsamp import SGCommittee
from selsamp.learners.committee.estimator import FAMILIES

rng = np.random.default_rng(0)
X, TEST = rng.uniform(-1, 1, (80, 2)), rng.uniform(-1, 1, (1000, 2))


def half(points):
    return (points[:, 0] + 0.5 * points[:, 1] > 0.1).astype(int)


def quick(families=FAMILIES, **settings):
    return SGCommittee(families, **{"effort": 0.2, "random_state": 0, **settings})


def error(committee, truth=half, points=TEST):
    return np.mean(committee.predict(points) != truth(TEST))


def test_scikit_learns_checks():
    check_estimator(SGCommittee(effort=0.02), on_skip=None)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_rows_probabilities_do_not_depend_on_its_neighbours(family):
    rng = np.random.default_rng(0)
    X = rng.random((70, 5))
    committee = SGCommittee([family], effort=0.2, random_state=0).fit(X, X[:, :3].argmax(axis=1))
    whole = committee.predict_proba(X)
    for size in 1, 7, 37, 70:
        rows = rng.permutation(70)[:size]
        np.testing.assert_allclose(committee.predict_proba(X[rows]), whole[rows], 0, 1e-12)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_learns_three_named_classes(family):
    def stripes(points):
        return np.array(["a", "b", "c"])[np.c_[points, -points.sum(axis=1)].argmax(axis=1)]

    committee = quick([family]).fit(X, stripes(X))
    assert error(committee, stripes) < 0.15
    assert committee.predict_proba(TEST).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("truth", "winner"),
    [
        (lambda points: points.prod(axis=1) > 0.1, "quadratic"),
        (lambda points: (points > -0.3).all(axis=1), "shapes"),
    ],
)
def test_the_adequate_family_gets_most_weight(truth, winner):
    points = TEST[:250]
    weights = quick(["linear", "trees", winner], effort=0.5).fit(points, truth(points)).weights_
    assert max(weights, key=weights.get) == winner
    assert weights["linear"] == 0


def test_one_class_is_predicted_and_wholly_in_doubt():
    committee = quick().fit(X, ["safe"] * len(X))
    assert set(committee.predict(TEST)) == {"safe"}
    assert committee.in_doubt(TEST).all()


def test_doubt_lies_along_the_boundary():
    doubtful = quick(["linear"]).fit(X, half(X)).in_doubt(TEST)
    assert 0 < doubtful.mean() < 0.15
    assert np.abs(TEST[doubtful] @ [1, 0.5] - 0.1).max() < 0.3


def test_units_and_a_constant_column_do_not_matter():
    def wild(points):
        return np.column_stack([points * [1e-6, 1e9] + [0, 5e9], np.full(len(points), 0.1)])

    committee = quick().fit(wild(X), half(X), wild(TEST))
    assert error(committee, points=wild(TEST)) < 0.04


def test_flipped_and_contradictory_labels():
    points = np.vstack([TEST[:150], TEST[:3]])
    labels = half(points) ^ (np.arange(len(points)) % 10 == 5)
    labels[-3:] ^= 1
    assert error(quick().fit(points, labels)) < 0.05


def test_a_rare_class_is_not_taken_for_noise():
    def speck(points):
        return np.linalg.norm(points - 0.4, axis=1) < 0.12

    points = TEST[np.argsort(np.linalg.norm(TEST - 0.4, axis=1))][np.r_[:30, 30:1000:20]]
    found = quick().fit(points, speck(points), TEST).predict(TEST)
    assert speck(TEST).mean() < 0.02
    assert np.sum(found != speck(TEST)) < speck(TEST).sum() / 2


def test_seeded_and_independent_of_global_state():
    results, module = [], nn.Linear(2, 2)
    for disturbance in (1, 2):
        np.random.seed(disturbance)  # noqa: NPY002
        state = torch.manual_seed(disturbance).get_state()
        committee = quick(module=module).fit(X[:20], half(X[:20]))
        results.append(committee.predict_proba(TEST))
        assert torch.equal(state, torch.get_rng_state())
        assert np.random.random() == np.random.RandomState(disturbance).random()  # noqa: NPY002
    np.testing.assert_array_equal(*results)


def test_added_labels_carry_on_in_any_order_and_after_pickling():
    committee = quick(["linear", "networks", "shapes"]).fit(X[:30], half(X[:30]), TEST)
    copy = pickle.loads(pickle.dumps(committee))
    record = committee._panel.record
    for each in (committee, copy):
        each.fit(X[39::-1], half(X[39::-1]), TEST)
        np.testing.assert_array_equal(each._panel.record[:, :-10], record)
    np.testing.assert_array_equal(committee.predict_proba(TEST), copy.predict_proba(TEST))


@pytest.mark.parametrize("change", ["label", "parameter", "cold"])
def test_any_other_refit_equals_a_fresh_fit(change):
    labels = half(X[:30])
    committee = quick(["quadratic"], warm_start=change != "cold").fit(X[:20], labels[:20], TEST)
    labels[0] ^= change == "label"
    if change == "parameter":
        committee.set_params(effort=0.3)
    fresh = SGCommittee(**committee.get_params())
    np.testing.assert_array_equal(
        *(each.fit(X[:30], labels, TEST).predict_proba(TEST) for each in (committee, fresh))
    )


@pytest.mark.parametrize("outputs", [1, 2, 5])
def test_own_module_is_used_and_left_alone(outputs):
    module = nn.Sequential(nn.Linear(2, 8), nn.BatchNorm1d(8), nn.Dropout(), nn.Linear(8, outputs))
    before = [p.clone() for p in module.parameters()]
    committee = quick(["networks"], module=module, device=torch.device("cpu")).fit(X, half(X))
    assert error(committee) < 0.06
    assert all(map(torch.equal, before, module.parameters()))
    assert module.training


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (dict(families="linear"), "families must list"),
        (dict(families=[]), "families must list"),
        (dict(families=["linear", "linear"]), "families must list"),
        (dict(module=nn.Linear), "instance of torch.nn.Module"),
        (dict(families=["linear"], module=nn.Linear(2, 3)), "add 'networks'"),
        (dict(module=nn.Linear(2, 2)), "one output for each class"),
        (dict(module=nn.Linear(7, 3)), "must map"),
        (dict(effort=0), "effort"),
        (dict(device="abacus"), "device"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        quick(**settings).fit(X[:9], np.arange(9) % 3)


def test_a_new_class_among_many_carries_on_although_it_renumbers_the_rest():
    def bands(points):
        return np.digitize(points[:, 0], np.linspace(-1, 1, 14))

    early = TEST[:300][bands(TEST[:300]) != 3]
    committee = quick().fit(early, np.unique(bands(early), return_inverse=True)[1], TEST)
    panel, both = committee._panel, np.vstack([TEST[300:500], early])
    committee.fit(both, bands(both) - 1, TEST)
    assert committee._panel is panel
    assert error(committee, lambda points: bands(points) - 1) < 0.1
    assert np.mean(committee.predict(TEST[bands(TEST) == 3]) == 2) > 0.7


def test_a_slow_family_sits_out_unless_it_was_asked_for_alone_or_has_a_module():
    labels = np.arange(len(X)) % 12
    assert quick().fit(X, labels)._names == [*FAMILIES[:4], "boosting", "trees"]
    assert quick(["networks"]).fit(X, labels).weights_ == {"networks": 1}
    assert "networks" in quick(module=nn.Linear(2, 12)).fit(X, labels)._names
