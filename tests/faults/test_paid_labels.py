"""Slips that could lose a label, spoil it, or have it bought twice."""

import io
import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from selsamp import Box, Pool, Stream
from selsamp.baseline import against_random


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.jsonl"


@pytest.mark.parametrize("spoil", [lambda t: t, lambda t: t.sort_values("x1"), lambda t: t.drop(3)])
@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize("rounds", [0, 3])
def test_row_numbers_never_pass_for_ids(make, square, oracle, table, spoil, pooled, rounds):
    domain = Pool(table.reset_index(drop=True)[:45]) if pooled else square
    sampler = make(domain).run(oracle, 10 * rounds)
    before, batch = sampler.y, sampler.ask(10)
    back = spoil(pd.read_csv(io.StringIO(batch.assign(label=1)[::-1].to_csv())))
    for ids in back.index, back.index.tolist(), batch.index:
        with pytest.raises(ValueError, match="row numbers"):
            sampler.tell(ids, back["label"])
    with pytest.raises(ValueError, match="row numbers"):
        sampler.tell(back.index, back["label"].to_numpy())
    assert sampler.y.to_dict() == before.to_dict()


@pytest.mark.parametrize("classes", [["1.1", "1.10"], ["AA", "Aa", "aa"], ["7", "007"], ["+", "-"]])
@pytest.mark.filterwarnings("ignore:The label")
def test_classes_that_look_alike_stay_apart(make, path, classes):
    answers = classes * 4
    make(journal=path).run(lambda point: answers[point.name], len(answers))
    told = make()
    for answer in answers:
        told.tell(told.ask(1).index, [answer])
    assert make(journal=path).y.tolist() == told.y.tolist() == answers


@pytest.mark.filterwarnings("ignore:Read the label")
def test_declaring_the_classes_undoes_a_merge(make, path):
    sampler = make(journal=path)
    sampler.tell(sampler.ask(3).index, ["polish", "Polish", "polish."])
    assert set(sampler.y) == {"polish"}
    sampler.withdraw(2)
    declared = make(journal=path, classes=["polish", "Polish"])
    assert declared.y.tolist() == ["polish", "Polish"]
    with pytest.raises(ValueError, match="could be any of"):
        declared.tell(2, "POLISH")
    declared.tell(2, "Polish")
    with pytest.raises(ValueError, match="none of the classes"):
        make(journal=path).tell(2, "Czech")
    with pytest.raises(ValueError, match="label for 0 would be lost"):
        make(journal=path, classes=["Czech", "Slovak"])


@pytest.mark.parametrize("shrug", ["?", "not sure", "#N/A", "benign?", "Don't know", "#REF!"])
def test_a_shrug_is_no_class(make, shrug):
    sampler = make()
    with pytest.raises(ValueError, match="is no answer"):
        sampler.tell(sampler.ask(3).index, ["benign", shrug, "malignant"])
    assert sampler.y.empty


def test_a_late_new_class_is_noticed_and_can_be_withdrawn(make, path):
    sampler = make(journal=path).run(lambda p: "benign" if p["x0"] > 0.5 else "malignant", 30)
    expected, ids = sampler.doubt, sampler.ask(1).index
    with pytest.warns(UserWarning, match="starts a new class"):
        sampler.tell(ids, ["ask Monday"])
    sampler.withdraw(ids)
    for each in sampler, make(journal=path):
        assert list(each.learner.classes_) == ["benign", "malignant"]
        assert (list(each.pending.index), each.doubt) == (list(ids), expected)


def test_a_withdrawn_row_of_a_pool_can_be_asked_or_told_again(make, table):
    sampler = make(Pool(table[:3]))
    sampler.add(table[:3], [0, 1, 1])
    sampler.withdraw([501, 502])
    sampler.tell(502, 1)
    sampler.tell(sampler.ask(3).index, [0])
    sampler.add(table[:3], [0, 1, 1])
    assert sampler.y.to_dict() == {500: 0, 501: 0, 502: 1}


@pytest.mark.filterwarnings("error")
def test_classes_with_a_word_in_common_are_no_slip(make):
    sampler = make()
    for label in "card_arrival", "declined_transfer", "failed_transfer", "safe", "unsafe", "NA":
        sampler.tell(sampler.ask(1).index, [label])
    assert sampler.y.nunique() == 6


@pytest.mark.parametrize("learner", [GaussianNB(), None])
def test_text_among_booleans_is_a_class(make, path, learner):
    def oracle(point):
        return "diverged" if point["x0"] > 0.7 else point["x0"] > 0.3

    make(learner=learner, journal=path).run(oracle, 30)
    predicted = make(journal=path).predict([[0.1, 0.5], [0.5, 0.5], [0.9, 0.5]])
    assert list(map(repr, predicted)) == ["False", "True", "'diverged'"]


def test_an_answer_under_one_name_is_used(make):
    assert make().run(lambda point: {"state": "safe"}, 2).y.tolist() == ["safe", "safe"]


@pytest.mark.parametrize(
    "answer", [0.37, {"state": "safe", "margin": 3}, object(), b"safe", "0.3712\n"]
)
def test_an_answer_that_is_no_class_stops_the_run_and_is_kept(make, path, answer):
    calls = []
    with pytest.raises(RuntimeError, match=r"not a class.*threshold="):
        make(journal=path).run(lambda point: calls.append(1) or answer, 30)
    assert len(calls) == 1
    assert make(journal=path).queries["answer"].notna().sum() == 1
    if answer == 0.37:
        assert make(learner=LinearRegression(), journal=path).y.tolist() == [0.37]


def test_a_typo_in_the_oracle_uses_up_nothing(make, oracle, table, path):
    for _ in range(3):
        with pytest.raises(RuntimeError, match="KeyError"):
            make(Pool(table[:30]), journal=path).run(lambda point: point["xo"] > 0.5, 30)
    assert len(make(Pool(table[:30]), journal=path).run(oracle, 30).y) == 30


def test_failed_points_can_be_tried_again(make, oracle):
    oracle.raises[3] = OSError("no licence")
    with pytest.warns(UserWarning, match="retry"):
        sampler = make().run(oracle, 10)
    sampler.retry()
    assert list(sampler.pending.index) == [2]
    assert len(sampler.run(oracle, 10).y) == 10


def test_an_oracle_that_falls_silent_is_stopped(make, oracle):
    def tiring(point):
        label = oracle(point)
        return label if len(oracle.calls) <= 10 else None

    with pytest.raises(RuntimeError, match=r"10 calls in a row.*no label"):
        make().run(tiring, 500)
    assert len(oracle.calls) == 20


def test_no_call_starts_while_the_journal_cannot_be_written(make, oracle, path):
    sampler = make(journal=path)
    sampler.ask(5)
    moved = path.rename(path.with_name("moved"))
    with pytest.raises(RuntimeError, match="moved or deleted"):
        sampler.run(oracle, 20)
    moved.rename(path)
    sampler.close()
    with pytest.raises(RuntimeError, match="is closed"):
        sampler.run(oracle, 20)
    assert not oracle.calls


def test_a_message_with_an_undecodable_file_name_is_recorded(make, oracle, path):
    oracle.raises[2] = OSError(os.fsdecode(b"no file caf\xe9"))
    with pytest.warns(UserWarning, match="failed"):
        make(journal=path).run(oracle, 5)
    assert make(journal=path).queries["error"][1] == r"OSError: no file caf\udce9"


def test_a_journal_can_be_read_where_nothing_can_be_written(make, oracle, path):
    make(journal=path).run(oracle, 5).close()
    path.with_name("study.jsonl.lock").unlink(missing_ok=True)
    before = path.stat().st_mtime_ns
    reader = make(journal=path)
    assert (len(reader.y), len(reader.history)) == (5, 1)
    assert pickle.loads(pickle.dumps(reader)).stop_reason == "the budget of 5 calls is spent"
    reader.close()
    assert (list(path.parent.iterdir()), path.stat().st_mtime_ns) == ([path], before)


def test_a_bad_point_of_a_stream_is_named_and_shifts_no_id(make, oracle):
    points = np.random.default_rng(0).random((900, 2))
    points[450, 1] = np.nan
    sampler = make(Stream(iter(points), preview=100))
    with pytest.raises(ValueError, match="Point 450 of the stream"):
        sampler.run(oracle, 40)
    sampler.run(oracle, 40)
    assert sampler.X.index.max() > 450
    np.testing.assert_array_equal(sampler.X, points[sampler.X.index])


def test_a_journal_is_refused_on_another_stream(make, oracle, path):
    points = np.random.default_rng(0).random((900, 2))
    make(Stream(points, preview=10), journal=path).run(oracle, 20)
    for other in points[::-1], points[:150], np.vstack([points[:200], points[201:]]):
        with pytest.raises(ValueError, match=r"another domain.*of its stream"):
            make(Stream(other, preview=10), journal=path)


def test_ids_that_lost_digits_label_no_neighbour(make):
    sampler = make(Pool(pd.DataFrame({"x": [1.0, 2, 3]}, 2**60 + np.arange(3))))
    with pytest.raises(ValueError, match="lost its last digits"):
        sampler.tell(sampler.ask(3).index.astype(float), [0, 1, 1])


def test_a_test_set_in_other_spellings_is_refused(make, oracle, table):
    sampler = make().run(oracle, 20)
    with pytest.raises(ValueError, match="Spell them as the oracle does"):
        against_random(sampler, oracle, table, np.where(table["x0"] > 0.5, "yes", "no"))
    assert len(oracle.calls) == 20


ALIKE = pd.Index(["1.1", "1.10", "aB3", "Ab3"])


@pytest.mark.parametrize(
    "ids", [ALIKE, ALIKE.map(Path), pd.MultiIndex.from_arrays([list("aabb"), [1, None, 1, 2]])]
)
def test_ids_that_look_alike_keep_their_own_labels(make, tmp_path, ids):
    table, path = pd.DataFrame({"x": [1.0, 2, 3, 4]}, ids), tmp_path / "new folder" / "j"
    sampler = make(Pool(table), strategy="random", journal=path)
    sampler.run(lambda point: int(point["x"]), 4)
    resumed = make(Pool(table), journal=path)
    assert resumed.y.tolist() == resumed.X["x"].tolist() == sampler.y.tolist()


def test_an_exact_id_wins_over_one_that_is_spelled_much_like_it(make):
    sampler = make(Pool(pd.DataFrame({"x": [1, 2, 3, 4]}, ALIKE)), strategy="random")
    ids = sampler.ask(1).index
    with pytest.raises(ValueError, match="has not been asked"):
        sampler.tell([ALIKE[ALIKE.get_loc(ids[0]) ^ 1]], [9])
    for _ in range(4):
        sampler.tell(ids, pd.Series([1, 2, 3, 4], ALIKE))
        assert sampler.y.tolist() == sampler.X["x"].tolist()
        ids = sampler.ask(1).index


def test_row_numbers_in_a_list_change_no_labels(make, oracle):
    sampler = make().run(oracle, 10)
    before, batch = sampler.y, sampler.ask(10)
    with pytest.raises(ValueError, match="as row numbers would"):
        sampler.tell(np.arange(10), [1] * 10)
    sampler.tell(batch.index, pd.Series(dict.fromkeys(batch.index, 1)))
    assert sampler.y.tolist() == [*before, *[1] * 10]


def test_row_numbers_one_at_a_time_are_refused_and_can_be_undone(make, oracle):
    sampler = make().run(oracle, 10)
    before, batch = sampler.y, sampler.ask(10)
    sampler.tell(0, 1 - before[0])  # might be a correction
    with pytest.raises(ValueError, match=rf"undo it with tell\(0, {before[0]}\)"):
        sampler.tell(1, 1 - before[1])
    sampler.tell(0, before[0])
    assert sampler.y.equals(before)
    for name in 1, 2:  # the remedy for real corrections
        sampler.withdraw(name)
        sampler.tell(name, 1 - before[name])
    sampler.tell(batch.index, [0] * 10)
    for name in 3, 4:  # with nothing pending, there is no sheet to mistake them for
        sampler.tell(name, 1 - before[name])
    assert (sampler.y[:10] != before).sum() == 4


def test_a_row_number_that_is_no_id_warns_of_those_before_it(make, table):
    sampler = make(Pool(table.reset_index(drop=True)))
    stranger = min(set(range(10)) - set(sampler.ask(10).index))
    with pytest.raises(ValueError, match="told before it"):
        sampler.tell(stranger, 1)


@pytest.mark.parametrize("pooled", [False, True])
def test_an_add_that_is_run_again_restores_no_withdrawn_label(make, square, table, path, pooled):
    def script():
        sampler = make(Pool(table) if pooled else square, journal=path)
        sampler.add(table[:3], [0, 1, 1])
        return sampler

    first = script()
    first.withdraw(name := first.y.index[1])
    with pytest.warns(UserWarning, match="were withdrawn"):
        again = script()
    assert again.y.tolist() == [0, 1]
    again.tell(name, 0)
    assert script().y.tolist() == [0, 0, 1]


def test_one_class_does_not_split_between_a_person_and_a_program(make, oracle):
    sampler = make()
    sampler.add([[0.9, 0], [0.1, 0]], ["1", "0"])
    assert set(sampler.run(oracle, 10).y) == {"0", "1"}


def test_another_studys_labels_are_copied_as_they_are_and_not_bought_again(make):
    old = make(strategy="random").run(lambda point: ["AAA", "Aaa"][point.name % 2], 20)
    new = make(strategy="random")
    new.add(old.X, old.y)
    assert new.y.tolist() == old.y.tolist()
    assert new.run(lambda point: "AAA", 20).X["x0"].nunique() == 40


def test_new_points_are_not_taken_for_old_ones_with_the_same_number(make, oracle, table):
    for seed in range(10):
        sampler = make(Box([0], [1]), seed=seed).run(oracle, 10)
        sampler.add(pd.DataFrame({"x0": np.arange(11) / 10}), [0] * 11)
        assert len(sampler.y) == 21
    pool, box = make(Pool(table.reset_index(drop=True).rename_axis("id"))), make().run(oracle, 10)
    pool.add(box.X, box.y)
    np.testing.assert_array_equal(pool.X, box.X)


def test_named_outputs_may_come_in_any_order(make):
    sampler = make(learner=LinearRegression())
    sampler.tell(sampler.ask(2).index, [{"a": 1, "b": 2}, {"b": 4, "a": 3}])
    assert sampler.y.to_numpy().tolist() == [[1, 2], [3, 4]]
