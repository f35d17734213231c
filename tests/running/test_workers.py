"""Real processes, real signals and a real cluster."""

import json
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np
import psutil
import pytest
from distributed import Client
from sklearn.naive_bayes import GaussianNB
from tqdm import tqdm

from selsamp.learners.version_space import ExactRectangle


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture(scope="module")
def cluster():
    options = dict(host="127.0.0.1", dashboard_address=None, scheduler_port=0)
    with Client(n_workers=2, threads_per_worker=1, **options) as client:
        yield client


def test_one_slow_call_holds_up_no_other(make):
    others, running, most = threading.Semaphore(0), set(), []

    def oracle(point):
        running.add(point.name)
        most.append(len(running))
        if point.name == 0:
            assert all(others.acquire(timeout=30) for _ in range(29))
        else:
            time.sleep(0.01)
            others.release()
        running.remove(point.name)
        return point["x0"] > 0.5

    with ThreadPoolExecutor(8) as executor:
        sampler = make().run(oracle, 30, executor=executor, workers=3)
    assert (len(sampler.y), len(sampler.queries), max(most)) == (30, 30, 3)
    assert sampler.history["labels"].is_monotonic_increasing


def test_workers_stop_on_doubt(make, oracle):
    with ThreadPoolExecutor(3) as executor:
        sampler = make(learner=ExactRectangle())
        sampler.run(oracle, 500, executor=executor, workers=3, stop_at_doubt=0.05)
    assert "at most 0.05" in sampler.stop_reason
    assert 20 < len(sampler.y) < 200


def test_own_workers_take_a_closure_and_survive_its_crash(make, capfd):
    limit = 0.5

    def oracle(point):
        print("chatter")
        return os._exit(3) if point.name == 4 else point["x0"] > limit

    before = set(psutil.Process().children())
    with pytest.warns(UserWarning, match="exit code 3"):
        sampler = make().run(oracle, 12, workers=2)
    assert sampler.y.to_dict() == (sampler.X["x0"] > 0.5).to_dict()
    assert (len(sampler.y), capfd.readouterr().err.count("chatter")) == (11, 12)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("venue", ["here", "workers", "threads", "dask"])
def test_a_timeout_ends_a_call_and_its_programs(make, tmp_path, venue, request):
    def oracle(point):
        if point.name == 1:
            command = f"echo $$ > {tmp_path}/pid; exec sleep 100"
            subprocess.run(command, shell=True, start_new_session=True, check=False)
        return 1

    executor = request.getfixturevalue("cluster") if venue == "dask" else None
    with ThreadPoolExecutor(2) as threads, pytest.warns(UserWarning, match="timeout"):
        sampler = make().run(
            oracle,
            2,
            executor=threads if venue == "threads" else executor,
            workers=2 if venue == "workers" else None,
            timeout=1.5,
        )
    assert sampler.queries["status"].tolist() == ["labelled", "failed"]
    until(partial(gone, int((tmp_path / "pid").read_text())))


def test_a_cluster_works_and_a_call_that_kills_its_worker_is_made_once(make, cluster, tmp_path):
    def oracle(point):
        if point.name == 12:
            with (tmp_path / "calls").open("a") as file:
                file.write("x")
            os._exit(1)
        return point["x0"] > 0.5

    sampler = make().run(oracle, 12, executor=cluster, workers=2)
    assert sampler.y.to_dict() == (sampler.X["x0"] > 0.5).to_dict()
    with pytest.raises(RuntimeError, match="worker died"):
        sampler.run(oracle, 13, executor=cluster.get_executor())
    assert ((tmp_path / "calls").read_text(), list(sampler.pending.index)) == ("x", [12])


async def asynchronous(point):
    return 1


@pytest.mark.parametrize(
    ("oracle", "options", "message"),
    [
        (asynchronous, {}, "is async"),
        (len, dict(executor=object()), "must be a concurrent.futures"),
        (partial(max, threading.Lock()), dict(workers=2), "cannot be sent"),
        (len, dict(timeout=0), "timeout must"),
    ],
)
def test_what_cannot_work_is_refused_before_any_call(make, oracle, options, message):
    sampler = make()
    with pytest.raises((TypeError, ValueError), match=message):
        sampler.run(oracle, 5, **options)
    assert sampler.queries.empty


@pytest.mark.parametrize("workers", [None, 3])
@pytest.mark.parametrize("room", np.random.default_rng(0).integers(50, 6000, 6))
def test_a_full_disk_loses_no_answer(make, oracle, tmp_path, workers, room):
    path, usual = tmp_path / "j", resource.getrlimit(resource.RLIMIT_FSIZE)
    sampler = make(learner=GaussianNB(), journal=path)
    with ThreadPoolExecutor(3) as executor:
        options = dict(executor=executor, workers=workers) if workers else {}
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + room, usual[1]))
        try:
            with pytest.raises(OSError, match=r"cannot be written.*too large"):
                sampler.run(oracle, 40, **options)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert sorted(sampler.y.index) == sorted(oracle.calls)
        sampler.run(oracle, 40, **options)
    assert sorted(make(journal=path).y.index) == sorted(oracle.calls) == list(range(40))


SCRIPT = """
import concurrent.futures, signal, subprocess, sys
from sklearn.naive_bayes import GaussianNB
from selsamp import Box, SelectiveSampler

def oracle(point):
    program = f"echo {point.name} >> started; sleep {sys.argv[2]}; echo {point.name} >> ended"
    return "killed" if subprocess.run(program, shell=True).returncode else str(point["x0"] > 0.5)

signal.signal(signal.SIGINT, signal.default_int_handler)
with SelectiveSampler(Box([0, 0], [1, 1]), GaussianNB(), journal="j") as sampler:
    sampler.run(oracle, budget=40, **eval(sys.argv[1]))
"""
THREADS = "executor=concurrent.futures.ThreadPoolExecutor(3)"
VENUES = {"here": "", "workers": "workers=3", "threads": THREADS, "both": f"workers=3, {THREADS}"}


def launch(folder, venue, seconds):
    for name in "started", "ended":
        (folder / name).touch()
    command = [sys.executable, "-c", SCRIPT, f"dict({VENUES[venue]})", str(seconds)]
    return subprocess.Popen(command, cwd=folder, start_new_session=True, stderr=subprocess.PIPE)


def ids(path):
    return list(map(int, path.read_text().split()))


@pytest.mark.parametrize("venue", VENUES)
def test_kills_and_interrupts_at_random_moments(make, tmp_path, venue):
    rng, slots = np.random.default_rng(len(venue)), 1 if venue == "here" else 3
    for blow in signal.SIGINT, signal.SIGKILL:
        process, goal = launch(tmp_path, venue, 0.1), len(ids(tmp_path / "started")) + 7
        until(lambda goal=goal: len(ids(tmp_path / "started")) >= goal)
        time.sleep(rng.uniform(0, 0.1))
        os.killpg(process.pid, blow)
        process.communicate(timeout=60)
        sampler = make(journal=tmp_path / "j")
        assert sampler.y.tolist() == [str(x > 0.5) for x in sampler.X["x0"]]
        assert set(sampler.queries["status"]) <= {"labelled", "pending"}
        # Only a call that ends at the very moment of the blow can go unrecorded.
        lost = set(ids(tmp_path / "ended")) - set(sampler.y.index)
        assert len(lost) <= (0 if (venue, blow) == ("workers", signal.SIGINT) else slots)
        if blow == signal.SIGINT:
            events = list(map(json.loads, (tmp_path / "j").read_text().splitlines()))
            assert len(ids(tmp_path / "started")) <= sum(e.get("event") == "call" for e in events)
    held, again = set(sampler.y.index), []
    sampler.run(lambda point: again.append(point.name) or str(point["x0"] > 0.5), 40)
    assert sorted([*held, *again]) == list(range(40))


def test_a_wait_is_announced_and_a_second_ctrl_c_ends_it(make, tmp_path):
    process = launch(tmp_path, "workers", 100)
    until(lambda: len(ids(tmp_path / "started")) == 3)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    assert any(b"Waiting for 3 call" in line for line in process.stderr)
    time.sleep(0.2)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=30)
    until(lambda: all(gone(each.pid) for each in family))
    assert len(make(journal=tmp_path / "j").pending) == 3


def test_progress_shows_before_the_first_call_returns(make, capsys, monkeypatch):
    monkeypatch.setattr("selsamp.support.progress.tqdm", partial(tqdm, disable=False))
    assert make().run(lambda point: "0/1" in capsys.readouterr().err, 1).y.tolist() == [True]
