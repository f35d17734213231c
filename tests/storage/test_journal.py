import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from selsamp import Box, Pool


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.jsonl"


def events(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_a_resumed_study_equals_an_unbroken_one(make, oracle, table, path):
    def script(budget, **options):
        sampler = make(**options)
        sampler.add(table[:4], [0, 0, 0, 1])
        return sampler.run(oracle, budget)

    script(20, journal=path)
    resumed = script(40, journal=path)
    assert len(oracle.calls) == 40
    unbroken = script(40)
    for name in ("X", "queries", "history"):
        pd.testing.assert_frame_equal(getattr(resumed, name), getattr(unbroken, name))
    assert make(journal=path).stop_reason == "the budget of 40 calls is spent"


def test_the_later_answer_counts_and_the_journal_keeps_both(make, path):
    sampler = make(journal=path)
    sampler.ask(2)
    sampler.tell([0], ["sûr"])
    sampler.tell([0], ['two\nlines, "quoted"'])
    header, ask, *labels = events(path)
    assert (header["version"], ask["ids"]) == (2, [0, 1])
    assert [event["answers"][0] for event in labels] == ["sûr", 'two\nlines, "quoted"']
    resumed = make(journal=path)
    assert resumed.y.to_dict() == {0: 'two\nlines, "quoted"'}
    assert list(resumed.pending.index) == [1]


def test_an_added_label_that_was_edited_replaces_the_old_one(make, table, path):
    make(journal=path).add(table[:2], [0, 1])
    resumed = make(journal=path)
    resumed.add(table[:3], [0, 0, 1])
    assert resumed.y.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(["007", "7"]),
        pd.Index([0.1, 2.0]),
        pd.date_range("2020-01-01", periods=2, freq="h", tz="UTC"),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]),
        pd.MultiIndex.from_product([["a"], pd.date_range("2020-01-01", periods=2)]),
    ],
)
def test_any_kind_of_id_survives(make, path, index):
    pool = Pool(pd.DataFrame({"x0": [0.0, 1.0]}, index))
    make(pool, journal=path).run(lambda point: point["x0"] > 0, budget=2)
    assert make(pool, journal=path).y.to_dict() == {index[0]: False, index[1]: True}


def test_real_values_survive_exactly(make, path):
    first = make(learner=LinearRegression(), journal=path).run(np.exp, 5)
    resumed = make(learner=LinearRegression(), journal=path)
    np.testing.assert_array_equal(resumed.y, first.y)
    np.testing.assert_array_equal(resumed.X, first.X)


@pytest.mark.filterwarnings("ignore:Dropped the unfinished last line")
def test_a_journal_cut_anywhere_resumes_with_every_whole_label(make, oracle, path):
    def script():
        return make(learner=GaussianNB(), strategy="random", journal=path).run(oracle, 4, 2)

    expected = script().X
    data = path.read_bytes()
    ends = [i for i, byte in enumerate(data) if byte == ord("\n")]
    for cut in {0, *(end + step for end in ends for step in (-9, 0, 1))}:
        path.write_bytes(data[:cut])
        whole = sum(b'"answer"' in line and line.endswith(b"}") for line in data[:cut].split(b"\n"))
        oracle.calls.clear()
        pd.testing.assert_frame_equal(script().X, expected)
        assert len(oracle.calls) == 4 - whole
        assert events(path)[-1]["event"] == "stop"


def test_a_journal_saved_by_a_windows_editor_still_reads(make, oracle, path):
    make(journal=path).run(oracle, budget=3)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    make(journal=path).run(oracle, budget=5)
    assert len(make(journal=path).y) == len(oracle.calls) == 5


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace('"answers": ', "", 1), "Line 4 of the journal"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3"),
        (lambda text: "id,label", "not a selsamp journal"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_left_alone(make, oracle, path, damage, message):
    make(journal=path).run(oracle, budget=3)
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        make(journal=path)
    assert path.read_text() == text


def test_a_journal_from_another_domain_is_refused(make, table, path, tmp_path):
    make(journal=path).run(lambda point: "safe", 2)
    make(Pool(table), journal=tmp_path / "pool").ask(2)
    for options, message in [
        (dict(domain=Box([0, 0], [1, 2]), journal=path), "its high was"),
        (dict(domain=Box({"a": (0, 1), "b": (0, 1)}), journal=path), "its columns was"),
        (dict(learner=LinearRegression(), journal=path), "label for 0 would be lost"),
        (dict(domain=Pool(table), journal=path), "its kind was Box"),
        (dict(domain=Pool(table + 1e-3), journal=tmp_path / "pool"), "row 5.. had 'x0'"),
        (
            dict(domain=Pool(table.reset_index(drop=True)), journal=tmp_path / "pool"),
            "none of the ids",
        ),
    ]:
        with pytest.raises(ValueError, match=f"another domain.*{message}"):
            make(**options)


def test_a_sampler_that_has_fallen_behind_or_closed_cannot_write(make, path):
    stale = make(journal=path)
    with make(journal=path) as newer:
        newer.ask(1)
    with pytest.raises(RuntimeError, match="has changed"):
        stale.ask(1)
    with pytest.raises(RuntimeError, match="is closed"):
        newer.ask(1)
    assert len(make(journal=path).queries) == 1


SCRIPT = """
import concurrent.futures, multiprocessing, sys, time
from sklearn.naive_bayes import GaussianNB
from selsamp import Box, SelectiveSampler

def oracle(point):
    with open("calls", "a") as calls:
        print(point.name, file=calls)
    if point.name == int(sys.argv[1]):
        time.sleep(100)
    return int(point["x0"] > 0.5)

fork = multiprocessing.get_context("fork")
executor = concurrent.futures.ProcessPoolExecutor(2, fork) if sys.argv[2] == "2" else None
sampler = SelectiveSampler(Box([0, 0], [1, 1]), GaussianNB(), journal="study.jsonl")
sampler.run(oracle, budget=30, executor=executor)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and fork")
@pytest.mark.parametrize(("workers", "answered"), [(1, 14), (2, 19)])
def test_kill_9_in_mid_batch_loses_nothing(make, oracle, path, workers, answered):
    calls = path.with_name("calls")
    command = [sys.executable, "-c", SCRIPT, "14", str(workers)]
    process = subprocess.Popen(command, cwd=path.parent, start_new_session=True)
    try:
        deadline = time.monotonic() + 90
        while not (
            calls.exists()
            and "14" in calls.read_text().split()
            and path.read_text().count('"event": "answer"') == answered
        ):
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.02)
        onlooker = make(journal=path)
        assert len(onlooker.y) == answered
        with pytest.raises(RuntimeError, match="in use by another process"):
            onlooker.run(oracle, budget=30)
        process.kill()
        process.wait()
        # Any workers are orphans now, and must not be holding the lock.
        resumed = make(learner=GaussianNB(), journal=path).run(oracle, budget=30)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    bought = Counter([*map(int, calls.read_text().split()), *oracle.calls])
    assert bought == Counter([*range(30), 14])
    pd.testing.assert_frame_equal(resumed.X, make(learner=GaussianNB()).run(oracle, 30).X)
