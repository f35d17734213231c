import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from selsamp import Box, Pool, SelectiveSampler, SGCommittee
from selsamp.learners.version_space import ExactRectangle


@pytest.fixture
def rows():
    return pd.DataFrame(np.random.default_rng(0).random((400, 2)), columns=["x0", "label"])


@pytest.mark.parametrize(
    "learner", [SVC(), RidgeClassifier(), ExactRectangle(), SGCommittee(effort=0.2)]
)
def test_any_learner_gives_probabilities_and_results(make, oracle, rows, learner):
    sampler = make(Pool(rows), learner).run(oracle, 30)
    chances, results = sampler.predict_proba(rows[::-1]), sampler.results()
    assert (list(chances), list(chances.index)) == ([0, 1], list(rows.index[::-1]))
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert np.corrcoef(chances[1], rows["x0"][::-1] > 0.5)[0, 1] > 0.8
    assert list(results) == ["x0", "label (input)", "label", "source", "probability", "suspect"]
    told = results["source"] == "label"
    assert results["label"][told].to_dict() == sampler.y.to_dict()
    assert results["label"][~told].tolist() == sampler.predict(rows[~told]).tolist()
    assert not results["suspect"][~told].any()


def test_wrong_labels_are_flagged_though_the_model_has_learned_them(make, rows):
    labels = rows["x0"][:150] > 0.5
    flipped = labels.index[np.abs(rows["x0"][:150] - 0.5) > 0.2][:8]
    labels[flipped] = ~labels[flipped]
    sampler = make(Pool(rows), LogisticRegression(C=100))
    sampler.add(rows[:150], labels)
    results = sampler.results()[:150]
    assert set(results["probability"].nsmallest(8).index) == set(flipped)
    assert set(flipped) <= set(results.index[results["suspect"]])
    assert results["suspect"].sum() < 12
    reference = cross_val_predict(sampler.template, rows[:150], labels, method="predict_proba")
    assert np.corrcoef(results["probability"], reference[range(150), labels * 1])[0, 1] > 0.9


def test_results_with_one_class_a_box_and_a_regressor(make, rows):
    lone = make(classes=["a", "b"]).run(lambda point: "b", 3)
    lone.ask(1)
    assert lone.results()["source"].tolist() == ["label"] * 3 + ["prediction"]
    assert lone.predict_proba([[0, 0]]).to_dict("records") == [{"a": 0, "b": 1}]
    fitted = make(Pool(rows), LinearRegression()).run(sum, 5).results()
    np.testing.assert_allclose(fitted["label"], rows.sum(axis=1))


def test_importance_is_in_the_users_own_columns(make):
    box = Box({"idle": (0, 1), "kind": list("abc"), "load": (0, 1)})
    sampler = make(box, LogisticRegression(C=1e3))
    ranking = sampler.run(lambda p: p["load"] > 0.4 + 0.3 * (p["kind"] == "a"), 80).importance()
    assert list(ranking.index) == ["load", "kind", "idle"]
    # Shuffling changes whether the kind is "a" 4 times in 9, which matters on 0.3 of the loads.
    assert ranking["kind"] == pytest.approx(0.3 * 4 / 9, abs=0.02)


def test_the_summary_keeps_the_users_text_as_text(make):
    page = make().run(lambda point: "<script>alert(1)</script>", 3)._repr_html_()
    assert "&lt;script&gt;alert(1)&lt;/script&gt;: 3" in page
    assert "<script>" not in page
    assert "the budget of 3 calls is spent" in page


def test_a_run_does_not_stop_while_a_rare_class_is_largely_unknown(square):
    def fails(points):
        return np.hypot(points[..., 0] - 0.9, points[..., 1] - 0.5) < 0.06

    sampler = SelectiveSampler(square, SGCommittee(effort=0.3))
    sampler.add([[0.9, 0.5]], [True])
    sampler.run(lambda point: fails(point.to_numpy()), 300, stop_at_doubt=0.02)
    assert "in doubt" in sampler.stop_reason
    assert sampler.shares()["value"][True] == pytest.approx(np.pi * 0.06**2, rel=0.2)
