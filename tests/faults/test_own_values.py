"""Tables and parameter spaces as users have them."""

import io
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from selsamp import Box, Distribution, Pool, SelectiveSampler, SGNetwork, Stream
from selsamp.companions.statistical.loess import Loess
from selsamp.plots import plot_boundary

SPACE = {
    "load": (0, 50),
    "k": stats.loguniform(1e-6, 1e-1),
    "cells": range(2, 18, 2),
    "outage": ["none", "line 7", None],
    "mesh": {16, 64},
    "cooled": [True, False],
}


def rng(seed=0):
    return np.random.default_rng(seed)


@pytest.fixture
def people():
    r, n = rng(), 300
    words = ["red", "green", "blue", "cheap", "dear", "late", "early", "parcel", "box", "crate"]
    return pd.DataFrame(
        {
            "age": np.where(r.random(n) < 0.1, np.nan, r.uniform(20, 80, n)),
            "income": r.uniform(1e4, 1e5, n),
            "children": r.integers(0, 4, n),
            "member": r.random(n) < 0.5,
            "town": r.choice(["Ayr", "Ely", "Rye", None], n),
            "size": pd.Categorical(r.choice(["S", "M", "L"], n), ["S", "M", "L"], ordered=True),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(r.integers(0, 999, n), "D"),
            "visits": pd.array(np.where(r.random(n) < 0.1, None, r.integers(0, 9, n)), "Int64"),
            "note": [" ".join(r.choice(words, 6)) for _ in range(n)],
        },
        pd.Index([f"p{i}" for i in range(n)], name="person"),
    )


def rich(rows):
    return rows["income"] + 30_000 * (rows["town"] == "Ayr") > 60_000


def test_a_box_draws_each_input_from_its_own_law():
    drawn = Box(SPACE).sample(3000, rng())
    assert stats.kstest(drawn["k"], SPACE["k"].cdf).pvalue > 0.01
    assert stats.kstest(drawn["load"], stats.uniform(0, 50).cdf).pvalue > 0.01
    for name in "cells", "outage", "mesh", "cooled":
        counts = drawn[name].value_counts(dropna=False)
        assert set(counts.index) == set(SPACE[name])
        assert stats.chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize(
    "law", [stats.norm(5, 2), stats.lognorm(2), stats.poisson(3), stats.beta(2, 5), stats.cauchy()]
)
def test_normal_coordinates_give_the_laws_quantiles(law):
    z, box = np.array([-5.0, -1, 0.3, 5]), Box({"x": law})
    drawn = box.decode(box.from_normal(z[:, None]))["x"]
    np.testing.assert_allclose(drawn, law.ppf(stats.norm.cdf(z)), rtol=1e-6)


def test_the_oracle_and_the_journal_get_the_types_that_ask_shows(make, tmp_path):
    seen = []
    sampler = make(Box(SPACE), journal=tmp_path / "j")
    sampler.run(lambda p: seen.append(p) or len(range(p["cells"])) > 8, budget=20)
    for name, kind in dict(load=float, k=float, cells=int, mesh=int, cooled=bool).items():
        assert {type(point[name]) for point in seen} == {kind}
    assert [p.tolist() for p in seen] == sampler.X.astype(object).to_numpy().tolist()
    pd.testing.assert_frame_equal(make(Box(SPACE), journal=tmp_path / "j").X, sampler.X)
    assert '"line 7"' in (tmp_path / "j").read_text()


@pytest.mark.parametrize(
    "wrap",
    [
        Pool,
        lambda table: Stream(table.to_dict("records")),
        lambda table: Distribution(lambda n, rng: table.sample(n, replace=True, random_state=rng)),
    ],
)
def test_whole_numbers_and_booleans_keep_their_types_in_every_domain(make, table, wrap):
    table = table.assign(n=np.arange(60) % 5, on=table["x0"] > 0.5)
    sampler = make(wrap(table), strategy="random")
    sampler.run(lambda p: p["on"] is True and len(range(p["n"])) >= 0, budget=20)
    assert sampler.X.dtypes.to_dict() == table.dtypes.to_dict()
    assert sampler.y.tolist() == sampler.X["on"].tolist()
    assert sampler.predict(table.iloc[0]).tolist() == [table["on"].iloc[0]]


def test_a_bare_learner_sees_a_log_range_in_its_own_scale(make):
    box = Box({"k": SPACE["k"], "load": (0, 5000)})
    test = box.sample(1000, rng(1))
    sampler = make(box, SVC(C=100)).run(lambda p: np.log10(p["k"]) + p["load"] / 2000 > -3, 50)
    assert np.mean(sampler.predict(test) != (np.log10(test["k"]) + test["load"] / 2000 > -3)) < 0.02


def test_a_constraint_is_kept_in_queries_and_in_the_picture(make):
    plt.switch_backend("agg")
    box = Box(SPACE, where=lambda t: t["load"] < 10 * (np.log10(t["k"]) + 6))
    sampler = make(box).run(lambda p: p["k"] > 1e-4, budget=60)
    assert box.where(sampler.X).all()
    ax = plot_boundary(sampler, ["k", "load"])
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")
    drawn = np.vstack(
        [
            path.vertices
            for each in ax.collections
            for path in each.get_paths()
            if each.get_zorder() != 3
        ]
    )
    assert drawn[:, 0].min() < 2e-6
    assert (drawn[:, 1] <= 10 * (np.log10(drawn[:, 0]) + 6) + 1e-6).all()
    ticks = plot_boundary(sampler, ["outage", "cells"]).get_xticklabels()
    assert {tick.get_text() for tick in ticks} == {"none", "line 7", "None"}
    plt.close("all")


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (lambda t: t["x"] < 1e-6, "allows 0 of"),
        (lambda t: t["x"] < 0.5 and t["x"] > 0.1, "for each row"),
        (lambda t: t["x"] - 0.5, "for each row"),
    ],
)
def test_a_constraint_that_cannot_work_is_refused(where, message):
    with pytest.raises(ValueError, match=message):
        Box({"x": (0, 1)}, where=where)


@pytest.mark.parametrize(
    "domain",
    [
        Box({"a": range(8), "b": list("abcdefgh")}),
        Distribution(lambda n, r: r.integers(8, size=(n, 2))),
    ],
)
@pytest.mark.parametrize("strategy", ["margin", "random", "filter"])
def test_a_finite_domain_is_asked_once_and_then_the_run_stops(make, domain, strategy):
    sampler = make(domain, strategy=strategy).run(lambda p: p.iloc[0] > 3, budget=100)
    assert len(sampler.X.drop_duplicates()) == len(sampler.queries) == 64
    assert sampler.stop_reason == "no unlabelled points are left"


def test_a_mixed_table_is_shown_as_it_is_and_learned_by_a_bare_classifier(make, people, tmp_path):
    sampler = make(Pool(people), LogisticRegression(C=10), journal=tmp_path / "j").run(rich, 60)
    pd.testing.assert_frame_equal(sampler.X, people.loc[sampler.X.index])
    assert np.mean(sampler.predict(people) != rich(people)) < 0.08
    new = pd.DataFrame(
        [dict.fromkeys(people) | {"income": income, "town": "Oban"} for income in (1e4, 1e5)]
    )
    assert sampler.predict(new).tolist() == [False, True]
    assert sampler.predict(people.iloc[5]) == sampler.predict(people)[5]
    assert sampler.predict(people[:0]).shape == sampler.predict([]).shape == (0,)
    from_file = pd.read_csv(io.StringIO(people.to_csv()), index_col=0)
    np.testing.assert_array_equal(sampler.predict(from_file), sampler.predict(people))
    resumed = make(Pool(from_file[::-1]), journal=tmp_path / "j")
    assert resumed.y.to_dict() == sampler.y.to_dict()
    handed = pickle.dumps(sampler.learner)
    np.testing.assert_array_equal(pickle.loads(handed).predict(people), sampler.predict(people))
    assert b"p123" not in handed


@pytest.mark.parametrize(
    "ids",
    [
        {"Bird ID": [f"N{i % 50}A" for i in range(60)]},
        {"CustomerId": range(1000, 1060)},
        {"ref": [f"INV-{i}" for i in range(60)]},
    ],
)
def test_a_column_of_ids_changes_nothing(make, table, ids):
    bare, marked = (
        make(Pool(t), SVC()).run(lambda p: p["x0"] > 0.5, 30) for t in (table, table.assign(**ids))
    )
    assert list(marked.X.index) == list(bare.X.index)
    assert list(marked.X) == ["x0", "x1", *ids]
    np.testing.assert_array_equal(marked.predict(table), bare.predict(table))


@pytest.mark.parametrize(
    ("form", "learner"), [(np.array, GaussianNB()), (sparse.csr_array, MultinomialNB())]
)
def test_a_pool_learns_from_given_features_and_shows_its_rows(make, people, form, learner):
    truth = people["note"].str.contains("red")
    vectors = TfidfVectorizer().fit_transform(people["note"]).toarray()
    sampler = make(Pool(people, features=form(vectors)), learner).run(
        lambda p: "red" in p["note"], 80
    )
    assert list(sampler.X) == list(people)
    assert np.mean(sampler.predict(people[::-1]) != truth[::-1]) < 0.15
    np.testing.assert_array_equal(sampler.predict(form(vectors[:9])), sampler.predict(people[:9]))
    with pytest.raises(ValueError, match="pass their vectors"):
        sampler.predict(people[:2].assign(note="new"))


def test_a_pool_learns_from_listed_columns_alone(make, people):
    sampler = make(Pool(people, features=["income", "town"])).run(rich, 80)
    assert np.mean(sampler.predict(people[["town", "income"]]) != rich(people)) < 0.05


def test_a_large_pool_is_encoded_as_it_is_drawn(make, people, monkeypatch):
    monkeypatch.setattr("selsamp.domains.pool.SAMPLE", 100)
    by_name = make_column_transformer((StandardScaler(), ["income"]))
    sampler = make(Pool(people), make_pipeline(by_name, SVC(C=100))).run(
        lambda p: p["income"] > 5e4, 40
    )
    assert np.mean(sampler.predict(people) != (people["income"] > 5e4)) < 0.03


@pytest.mark.parametrize("convert", [lambda t: pl.DataFrame(t.to_dict("list")), pa.table])
def test_other_frames_are_matched_by_name(make, table, convert):
    table = table.reset_index(drop=True)
    sampler, turned = make(Pool(convert(table))), convert(table[["x1", "x0"]])
    sampler.add(turned, (table["x0"] > 0.5).to_numpy())
    assert sampler.y.to_dict() == (table["x0"] > 0.5).to_dict()
    np.testing.assert_array_equal(sampler.predict(turned), sampler.predict(table))
    np.testing.assert_array_equal(sampler.learner.predict(turned), sampler.predict(table))


def test_a_pipeline_may_pick_columns_by_name(make, people):
    steps = (StandardScaler(), ["income"]), (OneHotEncoder(handle_unknown="ignore"), ["town"])
    learner = make_pipeline(make_column_transformer(*steps), LogisticRegression(C=100))
    sampler = make(Pool(people), learner).run(rich, 50)
    assert np.mean(sampler.predict(people) != rich(people)) < 0.03
    assert isinstance(sampler.learner, type(learner))
    assert sampler.learner[-1].coef_.shape == (1, 5)


def test_a_learner_that_cannot_work_buys_nothing(make, oracle):
    learner = make_pipeline(make_column_transformer((StandardScaler(), ["height"])), SVC())
    with pytest.raises(ValueError, match="no label was bought"):
        make(learner=learner).run(oracle, 30)
    assert not oracle.calls


def test_a_network_in_a_pipeline_keeps_its_ways(make, oracle):
    sampler = make(learner=make_pipeline(StandardScaler(), SGNetwork(max_epochs=500))).run(
        oracle, 30
    )
    assert type(sampler.strategy).__name__ == "Filter"
    s, g = sampler.learner.outputs(sampler._model.reference).T > 0.5
    assert sampler.doubt == np.mean(s != g) > 0
    corners = sampler.learner[0].transform([[0, 0]])[0]
    np.testing.assert_allclose(sampler.learner[-1]._low, corners, atol=0.02)


def test_a_search_over_settings_asks_as_its_learner_does(make):
    def asked(learner):
        sampler, X = make(learner=learner), rng().random((45, 2))
        sampler.add(X, (3 * X[:, 0]).astype(int))
        return sampler.ask(10)

    pd.testing.assert_frame_equal(asked(GridSearchCV(SVC(), {"C": [10]})), asked(SVC(C=10)))


def test_a_forest_with_warm_start_goes_on_learning(make, oracle):
    warm, cold = (make(learner=RandomForestClassifier(5, warm_start=w)) for w in (True, False))
    pd.testing.assert_frame_equal(warm.run(oracle, 30).X, cold.run(oracle, 30).X)


class Numbered(LogisticRegression):
    def fit(self, X, y):
        if np.unique(y).tolist() != list(range(len(set(y)))):
            raise ValueError("Invalid classes inferred from unique values of y")
        return super().fit(X, y)


@pytest.mark.parametrize("classes", [("no", "yes"), (-1, 1)])
def test_a_learner_that_wants_class_numbers_gets_them(make, classes):
    sampler = make(learner=Numbered(C=100)).run(lambda p: classes[int(p["x0"] > 0.5)], 40)
    assert (
        tuple(sampler.predict([[0.1, 0.5], [0.9, 0.5]]))
        == tuple(sampler.learner.classes_)
        == classes
    )


def test_labels_follow_their_ids_when_the_pool_changes(make, oracle, table, tmp_path):
    first = make(Pool(table), journal=tmp_path / "j").run(oracle, 20)
    labelled = first.y.index[3]
    grown = pd.concat([table.iloc[:1].set_axis([9]) / 2, table])
    for changed in grown, table.sort_values("x1"), table.drop(labelled), table.assign(more=1)[::-1]:
        resumed = make(Pool(changed), journal=tmp_path / "j")
        pd.testing.assert_frame_equal(resumed.X[["x0", "x1"]], first.X)
        assert resumed.y.to_dict() == first.y.to_dict()
    assert resumed.run(oracle, 30).X.index.is_unique
    assert len(make(Pool(table), journal=tmp_path / "j").y) == len(set(oracle.calls)) == 30
    table.loc[labelled, "x1"] += 0.01
    with pytest.raises(ValueError, match=f"row {labelled} had 'x1'"):
        make(Pool(table), journal=tmp_path / "j")


@pytest.mark.parametrize(
    "change",
    [lambda t: 100 * t, lambda t: t.assign(z=1.5), lambda t: t.set_axis(["a", "b"], axis=1)],
)
@pytest.mark.parametrize("ids", [range(60), [f"r{i}" for i in range(60)]])
def test_labels_carry_over_to_a_pool_with_other_features(make, oracle, table, change, ids):
    table = table.set_axis(ids)
    old, new = make(Pool(table)).run(oracle, 20), make(Pool(change(table)))
    new.add(old.X, old.y)
    pd.testing.assert_frame_equal(new.X, change(table).loc[old.X.index])


def test_rows_of_another_table_are_not_taken_for_the_pools(make, oracle, table):
    table, other = (
        table.reset_index(drop=True),
        pd.DataFrame(rng(5).random((60, 2)), columns=["x0", "x1"]),
    )
    sampler = make(Pool(table))
    sampler.add(other[:5], [0] * 5)
    sampler.add(other.iloc[[30, 7, 9]], [1] * 3)
    assert all(str(name).startswith("added") for name in sampler.y.index)
    old = make(Pool(other)).run(oracle, 20)
    with pytest.raises(ValueError, match="from another table"):
        sampler.add(old.X, old.y)


@pytest.mark.parametrize("blur", [lambda t: t, lambda t: t.round(2), lambda t: t.astype("float32")])
@pytest.mark.parametrize("pooled", [True, False])
def test_adding_a_point_that_is_held_only_relabels_it(make, square, table, blur, pooled):
    sampler = make(Pool(table) if pooled else square)
    batch = sampler.ask(4)
    for labels in [0, 0, 1, 1], [0, 0, 1, 1], [1, 0, 1, 1]:
        sampler.add(blur(batch), labels)
        assert sampler.y.to_dict() == dict(zip(batch.index, labels, strict=True))
    assert sampler.pending.empty
    for label in 0, 0, 1:
        sampler.add([[2.0, 2.0]], [label])
    assert sampler.y.tolist()[4:] == [1]


def test_the_second_of_two_equal_rows_can_be_added(make):
    table = pd.DataFrame({"x0": [0.5, 0.5, 0.9]})
    sampler = make(Pool(table))
    sampler.add(table[1:2], ["a"])
    assert list(sampler.y.index) == [1]
    assert list(sampler.ask(3).index) == [2, 0]


def test_columns_left_out_of_features_are_hidden_from_a_pipeline(make, people):
    steps = make_column_transformer((StandardScaler(), ["income"]), remainder="passthrough")
    sampler = make(Pool(people, features=["income", "children"]), make_pipeline(steps, SVC()))
    assert sampler.run(rich, 20).learner[-1].n_features_in_ == 2


def test_a_pipeline_that_a_rare_gap_would_break_buys_nothing(make, oracle):
    table = pd.DataFrame({"x0": np.append(rng().random(3000), np.nan)})
    learner = make_pipeline(make_column_transformer((StandardScaler(), ["x0"])), SVC())
    with pytest.raises(ValueError, match="no label was bought"):
        make(Pool(table), learner).run(oracle, 30)


def test_arrow_text_is_encoded_as_other_text_is(people):
    text = people[["note"]].assign(ref=[f"INV-{i}" for i in range(300)])
    arrow = text.astype(pd.ArrowDtype(pa.string()))
    np.testing.assert_array_equal(Pool(arrow).encoder(arrow), Pool(text).encoder(text))


def test_features_that_could_be_aligned_in_two_ways_are_refused(table):
    shuffled = table.reset_index(drop=True)[::-1]
    with pytest.raises(ValueError, match="by position or by index"):
        Pool(shuffled, features=pd.DataFrame(shuffled.to_numpy()))


@pytest.mark.parametrize("piped", [False, True])
def test_a_regressors_variances_take_raw_rows(piped):
    box = Box({"k": stats.loguniform(1e-4, 1), "wood": ["oak", "ash"]})
    learner = make_pipeline(StandardScaler(), Loess()) if piped else Loess()
    sampler = SelectiveSampler(box, learner).run(lambda p: np.sin(np.log(p["k"])), 20)
    rows, fitted = sampler.X[:5], sampler.learner
    bare, X = fitted.unwrapped, box.encoder(rows)
    if piped:
        bare, X = bare[-1], bare[0].transform(X)
    rows = rows[["wood", "k"]]
    assert fitted.noise(rows) == pytest.approx(bare.noise(X))
    after = fitted.expected_variance(rows, reference=rows)
    assert after == pytest.approx(bare.expected_variance(X, X))
    assert fitted.supposing(rows).variance(rows) == pytest.approx(bare.supposing(X).variance(X))
