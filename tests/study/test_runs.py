"""Studies give the same results however they are spread out, and can be stopped."""

import signal
import subprocess
import sys
import threading
import warnings
from functools import partial

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client
from joblib import parallel_config

from selsamp import NaiveNetwork, SGNetwork
from selsamp.concepts.triangles import Triangles
from selsamp.study.curves import Method, learning_curve, learning_curves, rounds
from selsamp.study.runs import repeat

METHODS = {
    "SG": Method(SGNetwork(max_epochs=300)),
    "random": Method(NaiveNetwork(max_epochs=300), "random", batch_size=20),
}


def study(runs=2, seed=0):
    return learning_curves(Triangles(), METHODS, budget=35, batch_size=10, runs=runs, seed=seed)


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    monkeypatch.setenv("SELSAMP_JOBS", "1")


def test_a_row_for_each_batch_up_to_the_budget():
    labels = study(runs=1).groupby("method").labels.agg(list).to_dict()
    assert labels == {"SG": [10, 20, 30, 35], "random": [10, 30, 35]}


def test_methods_share_the_first_batch_only():
    a, b = (list(rounds(Triangles(), method, [10, 10], 5))[-1].X for method in METHODS.values())
    np.testing.assert_array_equal(a[:10], b[:10])
    assert not np.array_equal(a[10:], b[10:])
    assert not b.duplicated().any()


def test_more_runs_extend_a_study_and_another_seed_changes_it():
    first = study(runs=1)
    pd.testing.assert_frame_equal(study().query("run == 0").reset_index(drop=True), first)
    assert not study(runs=1, seed=1).equals(first)


def test_two_workers_give_the_same_results(monkeypatch):
    alone = study()
    monkeypatch.setenv("SELSAMP_JOBS", "2")
    pd.testing.assert_frame_equal(study(), alone, check_exact=True)


def test_a_dask_cluster_gives_the_same_results(monkeypatch):
    alone = study()
    monkeypatch.delenv("SELSAMP_JOBS")
    cluster = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with Client(**cluster) as client, parallel_config(backend="dask"):
        pd.testing.assert_frame_equal(study(), alone, check_exact=True)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0


def test_runs_that_take_turns_equal_runs_made_alone_and_leave_the_warnings_as_they_were():
    methods = {"SG": Method(SGNetwork(restarts=1, max_epochs=500)), **METHODS}
    trial, filters = (
        partial(learning_curve, Triangles(), budget=30, batch_size=10),
        warnings.filters[:],
    )
    alone, together = (repeat(trial, methods, runs=5, seed=0, together=n) for n in (1, 5))
    pd.testing.assert_frame_equal(together, alone, check_exact=True)
    assert warnings.filters == filters


def test_a_run_that_fails_raises_its_error_and_ends_those_that_wait():
    threads = []

    def trial(_, seed):
        threads.append(threading.current_thread())
        return SGNetwork(eta=0.5 if len(threads) < 3 else -1).fit([[0, 0], [1, 1]], [0, 1])

    with pytest.raises(ValueError, match="eta"):
        repeat(trial, {"a": None}, runs=4, seed=0, together=4)
    for thread in threads:
        thread.join(10)
    assert [thread.is_alive() for thread in threads] == [False] * 3


def test_no_runs_is_refused():
    with pytest.raises(ValueError, match="runs must be 1 or more"):
        repeat(print, {"a": 1}, runs=0, seed=0)


ENDLESS = """
import signal, numpy as np
from selsamp import SGNetwork
from selsamp.study.runs import repeat
signal.signal(signal.SIGINT, signal.default_int_handler)
def trial(_, seed):
    SGNetwork(max_epochs=1).fit(np.zeros((100, 2)), np.arange(100) % 2)
    print("training", flush=True)
    SGNetwork(max_epochs=10**9).fit(np.zeros((100, 2)), np.arange(100) % 2)
repeat(trial, {"endless": None}, runs=2, seed=0, together=2)
"""


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_stops_endless_training_and_its_workers(workers, monkeypatch):
    monkeypatch.setenv("SELSAMP_JOBS", workers)
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    with psutil.Popen([sys.executable, "-c", ENDLESS], **pipes) as process:
        assert process.stdout.readline().startswith(b"training")
        family = [process, *process.children(recursive=True)]
        process.send_signal(signal.SIGINT)
        try:
            # The pipes close only when the workers have ended too.
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
        finally:
            for member in psutil.wait_procs(family, timeout=0)[1]:
                member.kill()
