import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from selsamp import Box, Pool
from selsamp.learners.version_space import SubsetRectangle
from selsamp.strategies import Choice
from selsamp.strategies.filter import Filter


class Band(ClassifierMixin, BaseEstimator):
    """Doubts x0 < width, whatever it is told, and counts its fits."""

    default_strategy = "filter"

    def __init__(self, width=0.1):
        self.width = width

    def fit(self, X, y, background=None):
        self.fits_ = getattr(self, "fits_", 0) + 1
        self.background_ = background
        return self

    def predict(self, X):
        return np.zeros(len(X), dtype=int)

    def in_doubt(self, X):
        return X[:, 0] < self.width


class GradedBand(Band):
    def doubt(self, X):
        return -X[:, 0]


def test_the_learner_is_fitted_once_for_a_set_of_labels(make, oracle):
    learner = Band()
    sampler = make(learner=learner).run(oracle, budget=10)
    for _ in range(2):
        sampler.ask(1)
        sampler.predict([[0, 0]])
        sampler.tell(sampler.y.index, sampler.y)
        assert len(sampler.history) > 1
    assert sampler.learner.fits_ == 1
    assert sampler.learner.background_.shape == (4096, 2)
    assert not hasattr(learner, "fits_")


def test_random_sampling_fits_nothing_yet_has_a_full_history(make, oracle):
    sampler = make(learner=Band(), strategy="random").run(oracle, budget=30)
    assert sampler.history["labels"].tolist() == [10, 20, 30]
    np.testing.assert_allclose(sampler.history["doubt"], 0.1, atol=0.02)
    assert sampler.learner.fits_ == 1


def test_doubt_measured_afterwards_is_what_it_was_at_the_time(make, oracle):
    watched = make(strategy="random")
    shares = [watched.run(oracle, budget).doubt for budget in (10, 20, 30)]
    assert make(strategy="random").run(oracle, 30).history["doubt"].tolist() == shares
    assert len(set(shares)) == 3


def test_filter_keeps_the_first_draws_in_doubt(make, oracle):
    selective = make(learner=Band(0.01)).run(oracle, budget=10)
    random = make(learner=Band(), strategy="random").run(oracle, budget=10)
    pd.testing.assert_frame_equal(selective.X, random.X)
    batch = selective.ask(10)
    draws = random.ask(selective.last_round.draws)
    np.testing.assert_array_equal(batch, draws[draws["x0"] < 0.01])
    assert draws["x0"].iloc[-1] < 0.01


@pytest.mark.parametrize(("learner", "rest"), [(Band(0), "random"), (GradedBand(0), "doubtful")])
def test_filter_ends_with_a_stated_fallback(make, oracle, learner, rest):
    sampler = make(learner=learner, strategy=Filter(max_draws=1000)).run(oracle, budget=20)
    last = sampler.history.iloc[-1]
    assert (last["labels"], last["draws"]) == (20, 1000)
    assert last["reason"].startswith("0 of 1,000 draws")
    assert last["reason"].endswith(rest)
    assert (sampler.X["x0"][10:].max() < 0.03) == (rest == "doubtful")


def test_filter_falls_back_on_random_points_while_one_class_is_known(make):
    sampler = make(learner=GradedBand(0), strategy=Filter(1000)).run(lambda point: 0, budget=20)
    assert sampler.last_round.reason.endswith("random")
    assert np.ptp(sampler.X["x0"][10:]) > 0.5


def test_margin_agrees_with_brute_force_on_three_classes(make, table):
    labels = (3 * table["x0"]).astype(int)
    sampler = make(Pool(table), LogisticRegression())
    sampler.add(table[:15], labels)
    p = LogisticRegression().fit(table[:15], labels[:15]).predict_proba(table[15:])
    leads = pd.Series([sorted(row)[2] - sorted(row)[1] for row in p], table.index[15:])
    assert list(sampler.ask(5).index) == list(leads.nsmallest(5).index)


def test_a_many_class_svm_is_asked_about_its_boundaries(make):
    sampler = make(Box([0], [3]), SVC(kernel="linear", C=100))
    sampler.add([[0.5], [1.5], [2.5]], ["a", "b", "c"])
    asked = sampler.ask(20)["x0"]
    np.testing.assert_allclose(asked, asked.round(), atol=0.01)
    assert set(asked.round()) == {1, 2}
    assert sampler.doubt == pytest.approx(2 / 3, abs=0.03)


@pytest.mark.parametrize(
    "learner",
    [
        KNeighborsClassifier(),
        CalibratedClassifierCV(GaussianNB(), cv=3),
        RidgeClassifier(alpha=0.01),
        ExtraTreesClassifier(5),
    ],
    ids=lambda learner: type(learner).__name__,
)
@pytest.mark.filterwarnings("ignore:The learner may need more labels")
def test_any_classifier_learns_from_the_smallest_batches(make, oracle, table, learner):
    sampler = make(Pool(table), learner).run(oracle, budget=20, batch_size=2)
    assert sampler.history["reason"].iloc[-1] == ""
    assert np.mean(sampler.predict(table) == (table["x0"] > 0.5)) > 0.75


def test_a_learner_that_needs_more_labels_says_so(make, oracle):
    with pytest.warns(UserWarning, match="may need more labels.*n_neighbors"):
        sampler = make(learner=KNeighborsClassifier()).run(oracle, budget=8, batch_size=4)
    assert sampler.last_round.reason.startswith("exploring: the learner cannot be fitted yet")


@pytest.mark.parametrize("learner", [SVC(C=-1), SubsetRectangle(axis=9)])
def test_a_bad_parameter_is_refused_before_the_first_call(make, oracle, learner):
    with pytest.raises(ValueError, match=r"'C' parameter|axis=9"):
        make(learner=learner).run(oracle, budget=100)
    assert not oracle.calls


def test_one_class_keeps_the_search_spread_out(make):
    sampler = make().run(lambda point: "safe", budget=40, stop_at_doubt=0.5)
    assert pdist(sampler.X).min() > 0.1
    assert sampler.history["doubt"].tolist() == [1, 1, 1, 1]
    assert sampler.predict([[0.5, 0.5]]).tolist() == ["safe"]


def test_exploring_finds_a_class_of_one_per_cent(make):
    sampler = make().run(lambda point: np.hypot(*(point - 0.3)) < 0.0565, budget=150)
    assert sampler.y.sum() >= 10


def test_units_and_constant_columns_do_not_change_the_queries(make, table):
    awkward = (table * [1e-6, 1e9]).assign(constant=7.0)
    truth = table.sum(axis=1) > 1
    tidy, other = (make(Pool(t)).run(lambda p: truth[p.name], 20, 5) for t in (table, awkward))
    assert set(other.X.index) == set(tidy.X.index)


def test_predict_matches_columns_by_name(make, oracle, table):
    sampler = make().run(oracle, budget=20)
    expected = sampler.predict(table.to_numpy())
    np.testing.assert_array_equal(sampler.predict(table[["x1", "x0"]].assign(note="a")), expected)
    assert sampler.predict({"x1": 0.1, "x0": 0.9}).tolist() == [1]
    assert len(sampler.predict(table[:0])) == 0
    with pytest.raises(ValueError, match=r"lack the columns \['x1'\]"):
        sampler.predict(table[["x0"]])
    with pytest.raises(ValueError, match="3 columns, but the domain has 2"):
        sampler.predict([[1, 2, 3]])
    with pytest.raises(ValueError, match="no labels yet"):
        make().predict(table)


def test_answers_in_any_order_give_the_same_study(make, table):
    def study(order):
        sampler = make(Pool(table))
        batches = [sampler.ask(5), sampler.ask(5)]
        for batch in batches[::order]:
            sampler.tell(batch.index[::order], batch["x0"] > 0.5)
        return pd.concat([sampler.X, sampler.ask(5)])

    assert study(1).index.nunique() == 15
    pd.testing.assert_frame_equal(study(-1), study(1))


def test_changing_a_batch_does_not_change_the_study(make):
    sampler = make()
    batch = sampler.ask(2)
    batch.iloc[0, 0] = 99
    batch["label"] = [0, 1]
    sampler.tell(batch.index, batch["label"])
    assert list(sampler.X.columns) == ["x0", "x1"]
    assert sampler.X.max(axis=None) < 1


def test_a_sampler_without_a_journal_can_be_sent_to_a_worker(make, oracle):
    sampler = make().run(oracle, budget=10)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(sampler)).ask(3), sampler.ask(3))


def test_a_large_batch_from_a_large_pool_builds_no_pairwise_matrix(make):
    X = np.random.default_rng(0).random((50_000, 2))
    sampler = make(Pool(X), DummyClassifier(), strategy="spread")
    sampler.add(X[:3000], X[:3000, 0] > 0.5)
    tracemalloc.start()
    batch = sampler.ask(1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert batch.index.nunique() == 1000
    assert peak < 60e6  # Candidates against labelled points would take 240 MB.


@pytest.mark.parametrize("positions", [[0, 0], [0, 5], [-1], [0, 1, 2]])
def test_a_strategy_that_breaks_the_contract_is_refused(make, positions):
    def strategy(request):
        request.draw(5)
        return Choice(positions)

    with pytest.raises(ValueError, match="strategy chose"):
        make(strategy=strategy).ask(2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda make: make(strategy="best"), "Choose one of"),
        (lambda make: make(seed=-1), "seed must"),
        (lambda make: make(learner=SVC), r"such as SVC\(\)"),
        (lambda make: make().ask(2.5), "n must"),
        (lambda make: make().run(len, budget=10, batch_size=0), "batch_size must"),
        (lambda make: make().run(len, budget=10, stop_at_doubt=5), "is a share"),
        (lambda make: make().run([0, 1], budget=10), "function of one point"),
        (lambda make: make(Box([0], [1])).add([0.1, 0.2], [0, 1]), "one row a point"),
    ],
)
def test_bad_arguments_are_named(make, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(make)
