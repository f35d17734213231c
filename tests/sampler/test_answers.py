"""Labels and ids as people and programs return them."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from selsamp import Pool


@pytest.mark.parametrize(
    "classes",
    [("safe", "unsafe"), (-1, 1), (2, 4), (False, True), ("0", "1"), ("low", "middle", "high")],
)
def test_predict_answers_in_the_users_labels(make, classes):
    sampler = make().run(lambda point: classes[int(point["x0"] * len(classes))], budget=30)
    centres = [[(i + 0.5) / len(classes), 0.5] for i in range(len(classes))]
    predicted = sampler.predict(centres).tolist()
    assert predicted == list(classes)
    assert type(predicted[0]) is type(classes[0])


@pytest.mark.parametrize(
    ("clean", "returned"),
    [
        (["safe", "unsafe"], [" safe ", "unsafe\xa0"]),
        ([1, 0], [1.0, 0.0]),
        ([1, 0], ["1", " 0.0"]),
        ([1, 0], ["TRUE", False]),
        ([True, False], ["TRUE", "false"]),
        ([True, False], [1.0, "0"]),
        (["1", "0"], [1, 0.0]),
    ],
)
@pytest.mark.parametrize("known", [1, 2])
def test_other_spellings_give_the_clean_label(make, clean, returned, known):
    sampler = make()
    sampler.ask(4)
    sampler.tell(range(known), clean[:known])
    sampler.tell([2, 3], returned)
    assert list(map(repr, sampler.y.loc[[2, 3]].tolist())) == list(map(repr, clean))


@pytest.mark.parametrize("labels", [["Safe ", "safe", "unsafe"], ["safe", "Safe ", "unsafe"]])
def test_a_change_of_case_is_merged_with_a_warning(make, labels):
    sampler = make()
    with pytest.warns(UserWarning, match="'Safe' as 'safe'"):
        sampler.tell(sampler.ask(3).index, labels)
    assert sampler.y.tolist() == ["safe", "safe", "unsafe"]


def test_accents_match_however_they_are_encoded(make):
    sampler = make()
    sampler.tell(sampler.ask(1).index, ["s\u00fbr"])
    with pytest.warns(UserWarning, match="Read the label"):
        sampler.tell(sampler.ask(1).index, ["su\u0302r"])
    assert set(sampler.y) == {"sûr"}


@pytest.mark.filterwarnings("error")
def test_numbered_classes_are_not_taken_for_slips(make):
    assert make().run(lambda point: f"class {point.name}", budget=4).y.nunique() == 4


@pytest.mark.parametrize(("slip", "likeness"), [("saef", "'safe'"), ("unknown", "no answer")])
def test_a_likely_slip_is_reported_and_can_be_corrected(make, slip, likeness):
    sampler = make()
    sampler.tell(sampler.ask(2).index, ["safe", "unsafe"])
    with pytest.warns(UserWarning, match=f"starts a new class.*{likeness}"):
        sampler.tell(sampler.ask(1).index, [slip])
    sampler.tell(2, "safe")
    assert list(sampler.learner.classes_) == ["safe", "unsafe"]


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, "", "  ", "nan"])
def test_a_blank_leaves_the_point_as_it_was(make, blank):
    sampler = make()
    sampler.tell(sampler.ask(3).index, [1, blank, 0])
    sampler.tell([0], [blank])
    assert sampler.y.to_dict() == {0: 1, 2: 0}
    assert list(sampler.pending.index) == [1]
    assert sampler.queries["status"].tolist() == ["labelled", "pending", "labelled"]


@pytest.mark.parametrize(
    ("ids", "labels", "message"),
    [
        ([0, 1, 2], [0, 1, "x"], "'x' does not go with"),
        ([0, 1, 2], [0, 1, 0.37], "0.37 is not a class"),
        ([0, 1, 7], [0, 1, 1], "id 7 has been asked"),
        ([0, 1, None], [0, 1, 1], "id None has been asked"),
        ([0, 1, 2], [0, 1], "3 points but 2 labels"),
        ([1, 2], pd.Series([0, 1]), "matched by index"),
        (pd.RangeIndex(3), [0, 1, 1], "index_col='id'"),
        ([2, 0, 1], pd.Series([0, 1, 1]), "matched by index"),
    ],
)
def test_a_bad_answer_is_named_and_nothing_is_recorded(make, ids, labels, message):
    sampler = make()
    sampler.ask(3)
    with pytest.raises(ValueError, match=message):
        sampler.tell(ids, labels)
    assert len(sampler.pending) == 3


def test_series_and_dicts_are_matched_by_index(make, table):
    truth = table["x0"] > 0.5
    sampler = make(Pool(table))
    for form in (lambda ids: truth[ids][::-1], lambda ids: truth, lambda ids: truth.to_dict()):
        ids = sampler.ask(5).index
        sampler.tell(ids, form(ids))
    assert len(sampler.y) == 15
    assert sampler.y.to_dict() == truth[sampler.y.index].to_dict()


@pytest.mark.parametrize(
    "index",
    [
        [10, 5, 99, 7],
        ["007", "012", "100", "003"],
        ["a 1", "b", "c", "d"],
        pd.date_range("2020-01-01", periods=4),
    ],
)
@pytest.mark.parametrize("options", [{}, {"dtype": str}])
@pytest.mark.parametrize("indexed", [True, False])
def test_round_trip_through_a_sorted_partly_blank_file(make, index, options, indexed):
    table = pd.DataFrame({"label": [1.0, 2, 3, 4], "round": 0.0}, pd.Index(index, name="id"))
    sampler = make(Pool(table))
    batch = sampler.ask(4)
    sheet = batch.assign(answer=batch["label"].map({1: "no", 2: "no", 4: "yes"}))
    # The empty last row turns whole-number ids into floats.
    text = sheet.sort_values("label", ascending=False).to_csv() + ",,,\n"
    back = pd.read_csv(io.StringIO(text), **options)
    if indexed:
        sampler.tell(batch.index, back.set_index("id")["answer"])
    else:
        sampler.tell(back["id"], back["answer"])
    assert sampler.y.to_dict() == {index[0]: "no", index[1]: "no", index[3]: "yes"}
    assert sampler.X.to_dict() == table.drop(index[2]).to_dict()


def test_an_ambiguous_id_is_refused(make):
    sampler = make(Pool(pd.DataFrame({"x": [1, 2]}, index=["07", "007"])))
    sampler.ask(2)
    with pytest.raises(ValueError, match="could be any of"):
        sampler.tell([7], ["yes"])


def test_added_points_join_the_labels_but_not_the_budget(make, oracle, table):
    sampler = make()
    sampler.add(table[["x1", "x0"]][:6], (table["x0"] > 0.5).astype(int)[::-1])
    sampler.run(oracle, budget=4)
    assert (len(oracle.calls), len(sampler.queries), len(sampler.y)) == (4, 4, 10)
    assert sampler.y.index.is_unique
    assert sampler.y.tolist() == (sampler.X["x0"] > 0.5).tolist()


def test_added_pool_rows_keep_their_ids_and_are_not_asked(make, table):
    sampler = make(Pool(table[:6]))
    sampler.add(table[:2], [0, 1])
    sampler.add(table.to_numpy()[2:3], [1])
    sampler.add(table[:1] + 5, [0])
    sampler.add(table[1:2], [0])
    assert sampler.y.to_dict() == {500: 0, 501: 0, 502: 1, "added-3": 0}
    assert sorted(sampler.ask(9).index) == [503, 504, 505]


def test_regression_with_several_outputs(make):
    sampler = make(learner=LinearRegression())
    batch = sampler.ask(5)
    values = pd.DataFrame({"sum": batch.sum(axis=1), "twice": 2 * batch["x0"]})
    values.iloc[0, 1] = np.nan
    sampler.tell(batch.index, values[::-1])
    assert sampler.y.shape == (4, 2)
    np.testing.assert_allclose(sampler.predict([[0.25, 0.5]]), [[0.75, 0.5]])
    assert np.isnan(sampler.doubt)
    for label, message in [(1.0, "2 finite"), ([1, np.inf], "2 finite"), (["a", 1], "no number")]:
        with pytest.raises(ValueError, match=message):
            sampler.tell(0, label)
