import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from distributed import Client
from sklearn.linear_model import LinearRegression
from tqdm import tqdm

from selsamp.learners.version_space import ExactRectangle
from selsamp.support.interrupts import uninterrupted


def test_the_budget_counts_the_whole_study_and_pending_points_come_first(make, oracle):
    sampler = make()
    waiting = sampler.ask(3)
    sampler.run(oracle, budget=12, batch_size=5).run(oracle, budget=15).run(oracle, budget=15)
    assert oracle.calls[:3] == list(waiting.index)
    assert sampler.history["labels"].tolist() == [3, 8, 12, 15]
    assert len(oracle.calls) == 15
    assert sampler.stop_reason == "the budget of 15 calls is spent"


def test_a_failed_call_is_recorded_reported_and_not_retried(make, oracle):
    oracle.raises[7] = OSError("solver crashed")
    with pytest.warns(UserWarning, match="1 oracle call.*solver crashed"):
        sampler = make().run(oracle, budget=20)
    assert len(set(oracle.calls)) == len(oracle.calls) == 20
    assert len(sampler.y) == 19
    assert sampler.queries.loc[6].tolist()[:3] == [1, "failed", "OSError: solver crashed"]
    sampler.tell(6, 1)
    assert set(sampler.queries["status"]) == {"labelled"}


def test_nan_is_a_failure_and_never_a_class(make):
    with pytest.warns(UserWarning, match="returned no label"):
        sampler = make().run(lambda p: np.nan if p["x0"] > 0.9 else float(p["x1"] > 0.5), 60)
    assert set(sampler.y) == {0, 1}
    assert len(sampler.queries) == 60 > len(sampler.y)
    assert sampler.X["x0"].max() <= 0.9


@pytest.mark.filterwarnings("ignore:.*oracle call")
def test_queries_keep_out_of_a_region_that_fails_but_random_ones_do_not(make):
    def partial_oracle(point):
        return None if point["x0"] > 0.5 else point["x1"] > 0.5

    late = make().run(partial_oracle, budget=100).queries[50:]
    assert np.mean(late["status"] == "failed") < 0.35  # Half of the boundary is out of reach.
    random = make(strategy="random").run(partial_oracle, budget=40)
    unhindered = make(strategy="random").run(lambda point: 1, budget=40)
    pd.testing.assert_frame_equal(random.X, unhindered.X.query("x0 <= 0.5"))


@pytest.mark.parametrize("budget", [3, 100])
@pytest.mark.parametrize(
    ("broken", "message"),
    [(lambda p: p["load"], "KeyError: 'load'"), (lambda p: None, "no label"), (sum, "not a class")],
)
def test_an_oracle_that_always_fails_stops_early_with_its_error(make, budget, broken, message):
    sampler = make()
    with pytest.raises(RuntimeError, match=message):
        sampler.run(broken, budget)
    assert len(sampler.queries) == min(budget, 10)
    assert message in sampler.stop_reason


def test_an_oracle_that_dies_does_not_burn_the_budget(make, oracle):
    oracle.raises = dict.fromkeys(range(13, 100), OSError("no licence"))
    sampler = make()
    with pytest.raises(RuntimeError, match="3 calls in a row"):
        sampler.run(oracle, budget=99, patience=3)
    assert (len(sampler.y), len(oracle.calls), len(sampler.pending)) == (12, 15, 8)


def test_stop_on_doubt_waits_for_three_calm_rounds(make, oracle):
    sampler = make(learner=ExactRectangle()).run(oracle, budget=500, stop_at_doubt=0.05)
    calm = (sampler.history["doubt"] <= 0.05).tolist()
    assert calm[-4:] == [False, True, True, True]
    assert "at most 0.05" in sampler.stop_reason


def test_a_single_class_never_stops_a_run(make):
    sampler = make(learner=ExactRectangle()).run(lambda p: 1, budget=80, stop_at_doubt=0.5)
    assert (sampler.history["doubt"][-5:] < 0.5).all()
    assert len(sampler.y) == 80


def test_a_regressor_cannot_stop_on_doubt(make):
    with pytest.raises(ValueError, match="no region of doubt"):
        make(learner=LinearRegression()).run(sum, budget=5, stop_at_doubt=0.1)


def dask(workers):
    options = dict(host="127.0.0.1", dashboard_address=None, scheduler_port=0, protocol="tcp")
    return Client(processes=False, n_workers=1, threads_per_worker=workers, **options)


@pytest.mark.parametrize("start", [ThreadPoolExecutor, ProcessPoolExecutor, dask])
def test_every_executor_gives_the_serial_result(make, start):
    oracle = pd.Series.idxmax  # A function that any process can import.
    with start(2) as workers:
        executor = workers.get_executor() if start is dask else workers
        parallel = make().run(oracle, budget=30, executor=executor)
    serial = make().run(oracle, budget=30)
    pd.testing.assert_frame_equal(parallel.X, serial.X)
    pd.testing.assert_series_equal(parallel.y, serial.y)


def test_calls_really_overlap(make):
    together = threading.Barrier(4, timeout=10)
    with ThreadPoolExecutor(4) as executor:
        sampler = make().run(lambda point: together.wait(), 4, executor=executor)
    assert sorted(sampler.y) == [0, 1, 2, 3]


def test_an_executors_own_fault_costs_no_budget(make):
    sampler = make()
    with ProcessPoolExecutor(1) as executor, pytest.raises(Exception, match=r"pickle|local object"):
        sampler.run(lambda point: 1, budget=1, executor=executor)
    assert set(sampler.queries["status"]) == {"pending"}


def test_ctrl_c_keeps_the_labels_and_the_next_run_carries_on(make, oracle):
    oracle.raises[14] = KeyboardInterrupt()
    sampler = make()
    with pytest.raises(KeyboardInterrupt):
        sampler.run(oracle, budget=30)
    assert (len(sampler.y), sampler.stop_reason) == (13, "interrupted")
    sampler.run(oracle, budget=30)
    assert len(oracle.calls) == 31
    pd.testing.assert_frame_equal(sampler.X, make().run(oracle, budget=30).X)


def test_ctrl_c_does_not_wait_for_running_calls_yet_keeps_their_answers(make, oracle, tmp_path):
    started, finish = threading.Barrier(3, timeout=10), threading.Event()

    def slow(point):
        if not finish.is_set():
            started.wait()
            finish.wait(10)
        return oracle(point)

    def press():
        started.wait()
        signal.raise_signal(signal.SIGINT)

    sampler = make(journal=tmp_path / "j")
    threading.Thread(target=press).start()
    with ThreadPoolExecutor(2) as executor:
        start = time.monotonic()
        with pytest.raises(KeyboardInterrupt):
            sampler.run(slow, budget=6, executor=executor)
        assert time.monotonic() - start < 2
        assert not oracle.calls
        threading.Timer(0.1, finish.set).start()
        sampler.run(slow, budget=6, executor=executor)
    assert sorted(oracle.calls) == list(make(journal=tmp_path / "j").y.index) == list(range(6))


def test_ctrl_c_loses_no_call_on_dask(make, tmp_path):
    def slow(point):
        if point.name == 0:
            signal.raise_signal(signal.SIGINT)
        deadline = time.monotonic() + 30
        while not (tmp_path / "go").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return 1

    with dask(2) as client, make() as sampler:
        with pytest.raises(KeyboardInterrupt):
            sampler.run(slow, budget=2, executor=client.get_executor())
        (tmp_path / "go").touch()
    assert sampler.y[0] == 1


def test_ctrl_c_waits_for_a_write_to_end():
    steps = []

    def write():
        with uninterrupted():
            signal.raise_signal(signal.SIGINT)
            steps.append("written")

    with pytest.raises(KeyboardInterrupt):
        write()
    assert steps == ["written"]


def test_a_long_run_shows_progress(make, capsys, monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr("selsamp.support.progress.tqdm", partial(tqdm, disable=False))
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    make().run(pd.Series.idxmax, budget=20)
    shown = capsys.readouterr().err
    assert "20/20" in shown
    assert "% in doubt" in shown
