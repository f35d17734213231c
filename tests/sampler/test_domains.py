import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

from selsamp import Box, Distribution, Pool, SelectiveSampler, Stream


def test_box_is_uniform_over_its_named_ranges():
    box = Box({"load": (0, 50), "angle": (-1, 1), "fixed": (3, 3)})
    X = box.sample(2000, np.random.default_rng(0))
    assert box.columns == ["load", "angle", "fixed"]
    assert stats.kstest(X[:, 0], stats.uniform(0, 50).cdf).pvalue > 0.01
    assert stats.kstest(X[:, 1], stats.uniform(-1, 2).cdf).pvalue > 0.01
    assert (X[:, 2] == 3).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"a": (1, 0)},), "range of 'a'"),
        (({"a": (0, np.inf)},), "range of 'a'"),
        (([0, np.nan], [1, 1]), "range of 'x1'"),
        (({"a": (0, 1, 2)},), "Write Box"),
        (({"a": "low"},), "Write Box"),
        (({},), "Write Box"),
        (([0, 0],), "Write Box"),
        (([0, 0], [1, 1, 1]), "Write Box"),
    ],
)
def test_bad_ranges_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Box(*arguments)


@pytest.mark.parametrize("index", [[10, 5, 99], ["a", "b", "c"]])
def test_pool_ids_are_its_index(make, index):
    table = pd.DataFrame({"size": [1.5, 2.5, 3.5], "count": [1, 2, 3], "on": True}, index)
    batch = make(Pool(table)).ask(3)
    pd.testing.assert_frame_equal(batch.loc[index], table)


def test_repeated_id_is_named():
    with pytest.raises(ValueError, match="id 0 is repeated"):
        Pool(pd.DataFrame({"a": [1, 2, 3]}, index=[0, 0, 1]))


@pytest.mark.parametrize("value", ["tall", pd.Timestamp("2020-01-01")])
def test_a_new_row_with_no_number_is_refused_by_row_and_column(make, value):
    sampler = make(Pool(pd.DataFrame({"age": [1, 2], "height": [1.5, 2]}))).run(lambda p: p.name, 2)
    with pytest.raises(ValueError, match="Row 'bob', column 'height'"):
        sampler.predict(pd.DataFrame({"age": [1, 2], "height": [1.5, value]}, ["ann", "bob"]))


def test_pool_does_not_follow_later_changes_to_the_table(table):
    pool = Pool(table)
    table.iloc[0, 0] = 99
    assert pool.sample(60, np.random.default_rng(0)).max() < 1


def test_a_bare_table_is_refused_with_the_remedy(table):
    with pytest.raises(TypeError, match=r"Pool\(table\)"):
        SelectiveSampler(table)


def test_short_pool_gives_what_is_left_and_then_nothing(make, table):
    sampler = make(Pool(table[:12]))
    asked = [sampler.ask(n) for n in (3, 3, 3, 10, 10)]
    assert [len(batch) for batch in asked] == [3, 3, 3, 3, 0]
    assert sorted(pd.concat(asked[:-1]).index) == list(table.index[:12])
    assert list(asked[-1].columns) == ["x0", "x1"]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    values=st.lists(st.integers(0, 5), min_size=1, max_size=15),
    size=st.integers(1, 4),
    strategy=st.sampled_from(["random", "filter", "margin", "spread"]),
)
def test_each_row_is_asked_once_and_twins_come_last(values, size, strategy):
    sampler = SelectiveSampler(Pool(np.c_[values]), DecisionTreeClassifier(), strategy)
    sampler.run(lambda point: point["x0"] > 2, budget=99, batch_size=size)
    assert sorted(sampler.X.index) == list(range(len(values)))
    assert set(sampler.X["x0"][: len(set(values))]) == set(values)
    assert sampler.stop_reason == "no unlabelled points are left"


def test_distribution_keeps_names_and_follows_its_law(make):
    domain = Distribution(lambda n, rng: pd.DataFrame({"wait": rng.exponential(size=n)}))
    batch = make(domain, strategy="random").ask(500)
    assert stats.kstest(batch["wait"], "expon").pvalue > 0.01


def test_distribution_that_ignores_n_is_refused():
    with pytest.raises(ValueError, match="returned 5 points"):
        Distribution(lambda n, rng: rng.random((5, 2)))


def sweep():
    return ({"x0": i * 0.618 % 1, "step": i} for i in itertools.count())


def test_stream_is_filtered_in_order_and_resumes_where_it_was(make, oracle, tmp_path):
    def start(**options):
        return make(Stream(sweep(), preview=20), strategy="filter", **options)

    whole = start().run(oracle, budget=30, batch_size=5)
    assert whole.X.index.is_monotonic_increasing
    assert list(whole.X.index) == list(whole.X["step"])
    assert whole.history["draws"].iloc[2:].sum() == whole.X.index[-1] - whole.X.index[9]
    start(journal=tmp_path / "j").run(oracle, budget=25, batch_size=5)
    resumed = start(journal=tmp_path / "j").run(oracle, budget=30, batch_size=5)
    pd.testing.assert_frame_equal(resumed.X, whole.X)


def test_finite_stream_ends_the_run(make, oracle, table):
    sampler = make(Stream(table.to_numpy()[:7]), strategy="random").run(oracle, 50, batch_size=3)
    assert len(sampler.y) == 7
    assert sampler.stop_reason == "no unlabelled points are left"


@pytest.mark.parametrize("strategy", ["margin", "diverse"])
def test_ranking_does_not_use_up_a_stream(make, oracle, strategy):
    stream = Stream(np.random.default_rng(0).random((1000, 2)))
    sampler = make(stream, strategy=strategy).run(oracle, budget=50)
    assert sampler.history["draws"].tolist() == [200] * 5
    assert len(sampler.y) == 50
