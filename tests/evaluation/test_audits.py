import copy

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression

from selsamp import Box, Pool, Stream
from selsamp.evaluation.audits import inclusion, systematic
from selsamp.evaluation.predictions import Prediction


def truth(points):
    """A half-plane, and a corner that a line must miss."""
    return (points["x0"] > 0.6) | ((points["x0"] < 0.2) & (points["x1"] < 0.2))


@pytest.fixture
def rows():
    return pd.DataFrame(np.random.default_rng(0).random((1500, 2)), columns=["x0", "x1"])


@pytest.fixture
def trained(make, rows):
    def trained(domain=None, **options):
        sampler = make(domain or Pool(rows), LogisticRegression(C=100), **options)
        sampler.add(rows[:40], rows["x0"][:40] > 0.6)
        return sampler

    return trained


def answer(sampler, n):
    batch = sampler.audit(n)
    sampler.tell(batch.index, truth(batch).to_numpy())
    return batch


def test_points_are_drawn_as_often_as_their_probabilities_say():
    p = np.linspace(0, 1, 40) ** 4
    predicted = Prediction([False, True], p > 0.5, np.c_[1 - p, p])
    chances, rng = inclusion(predicted, 10), np.random.default_rng(0)
    draws = np.array([systematic(predicted, chances, rng) for _ in range(3000)])
    assert all(len(set(each)) == 10 for each in draws)
    np.testing.assert_allclose(np.bincount(draws.ravel()) / 3000, chances, atol=0.03)
    assert chances[0] == chances.min() > 0.5 * 10 / 40
    assert chances[np.abs(p - 0.5).argmin()] > 2 * chances[0]


@pytest.mark.parametrize("mistakes", [0, 3, 40])
def test_equal_probabilities_give_clopper_and_pearsons_interval(make, mistakes):
    sampler = make(learner=DummyClassifier())
    sampler.add([[0, 0]], ["safe"])
    wrong = sampler.audit(100).index[:mistakes]
    sampler.run(lambda point: "other" if point.name in wrong else "safe", 100)
    exact = stats.binomtest(mistakes, 100).proportion_ci()
    np.testing.assert_allclose(sampler.error(), [mistakes / 100, *exact], rtol=0.08)


@pytest.mark.parametrize("sizes", [[100], [30, 70]])
@pytest.mark.parametrize("pooled", [True, False])
def test_intervals_cover_when_the_model_has_missed_a_component(
    trained, rows, square, sizes, pooled, monkeypatch
):
    monkeypatch.setattr("selsamp.evaluation.audits.FRAME", 2000)
    base, covered, offsets = trained(None if pooled else square), [], []
    if not pooled:
        rows = pd.DataFrame(square.sample(100_000, np.random.default_rng(1)), columns=rows.columns)
    predicted, actual = pd.Series(base.predict(rows)), truth(rows)
    if pooled:
        actual[:40] = rows["x0"][:40] > 0.6
    for seed in range(60):
        sampler = copy.deepcopy(base)
        sampler._model.seed = seed
        for n in sizes:
            answer(sampler, n)
        told = sampler.y.index if pooled else []
        final = predicted.mask(predicted.index.isin(told), actual)
        wanted = [
            (final != actual).drop(told).mean(),
            actual.mean(),
            actual[final].mean(),
            final[actual].mean(),
        ]
        scores = sampler.scores().loc[True]
        found = [sampler.error(), sampler.shares().loc[True], scores["precision"], scores["recall"]]
        value, low, high = np.array(found).T
        covered.append((low <= wanted) & (wanted <= high) & (high - low < 0.5))
        offsets.append(value - wanted)
    assert np.mean(covered, axis=0).min() >= 0.93
    assert (np.abs(np.mean(offsets, axis=0)) < 3.5 * stats.sem(offsets) + 0.003).all()


def test_an_audit_trains_nothing_until_the_next_round_and_then_is_out_of_date(
    trained, rows, tmp_path
):
    sampler = trained(journal=tmp_path / "j")
    before = sampler.predict_proba(rows)
    sampler.audit(60)
    sampler.run(truth, budget=60)
    pd.testing.assert_frame_equal(sampler.predict_proba(rows), before)
    error = sampler.error()
    assert trained(journal=tmp_path / "j").error() == error
    with pytest.warns(UserWarning, match="out of date"):
        trained(journal=tmp_path / "j", seed=1).error()
    sampler.ask(1)
    assert not sampler.predict_proba(rows).equals(before)
    with pytest.warns(UserWarning, match="out of date"):
        assert sampler.error() == error
    assert "out of date" in sampler._repr_html_()


def test_skipping_the_hard_points_cannot_hide_them(trained, rows):
    sampler = trained()
    batch = sampler.audit(300)
    with pytest.raises(ValueError, match="has an answer yet"):
        sampler.error()
    easy = batch[sampler.predict(batch) == truth(batch)]
    sampler.tell(easy.index, truth(easy).to_numpy())
    with pytest.warns(UserWarning, match="have no label"):
        assert sampler.error().high > np.mean(sampler.predict(rows) != truth(rows))


def test_an_audit_of_every_row_is_exact(trained, rows):
    sampler = trained()
    assert len(answer(sampler, 5000)) == 1460
    assert sampler.shares().loc[True].tolist() == pytest.approx([sampler.y.mean()] * 3)
    assert sampler.audit(1).empty


def test_shares_keep_to_the_labels_given_after_the_audit(trained, rows):
    sampler = trained()
    answer(sampler, 20)
    audited, rest = sampler.shares(), rows.drop(sampler.y.index)
    sampler.add(rest[:1], truth(rest[:1]))
    pd.testing.assert_frame_equal(sampler.shares(), audited)
    sampler.add(rest[:-30], truth(rest[:-30]))
    value, low, high = (shares := sampler.shares()).loc[True]
    assert sampler.y.sum() / 1500 <= low <= value <= high <= (sampler.y.sum() + 30.01) / 1500
    assert shares["value"].sum() == pytest.approx(1)
    sampler.add(rest, truth(rest))
    assert sampler.shares().loc[True].tolist() == pytest.approx([sampler.y.mean()] * 3)


def test_a_finite_box_and_a_stream_buy_no_point_twice(make, trained, rows):
    grid = make(Box({"x0": [0.1, 0.5, 0.9], "x1": [0.1, 0.5, 0.9]})).run(truth, 5, batch_size=5)
    assert len(answer(grid, 50)) == 4
    assert answer(grid, 50).empty
    _, low, high = grid.shares().loc[True]
    assert low < 4 / 9 < high
    stream = trained(Stream(rows.to_dict("records")))
    batch = answer(stream, 50)
    np.testing.assert_array_equal(batch, rows.loc[batch.index])
    assert stream.error().high > np.mean(stream.predict(rows) != truth(rows))


def test_no_interval_is_shown_without_an_audit(trained, make):
    with pytest.raises(ValueError, match="no audit yet"):
        trained().error()
    shares = trained().shares()
    assert shares["value"].sum() == pytest.approx(1)
    assert shares[["low", "high"]].isna().all(axis=None)
    with pytest.raises(TypeError, match="regressor has no classes"):
        make(learner=LinearRegression()).run(sum, 5).audit(5)


def test_an_audit_is_out_of_date_once_the_features_or_the_rows_change(
    trained, make, rows, tmp_path
):
    answer(trained(Pool(rows[:900]), journal=tmp_path / "j"), 30)
    learner = LogisticRegression(C=100)
    with pytest.warns(UserWarning, match="model has changed"):
        make(Pool(rows[:900], features=["x1"]), learner, journal=tmp_path / "j").error()
    with pytest.warns(UserWarning, match="domain has changed"):
        make(Pool(rows), learner, journal=tmp_path / "j").shares()
