"""What a reader waits for: imports, compilation, one run, a study, and a short chapter."""

import os
import subprocess
import sys
import time
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from benchmarks.timing import fastest
from bookbuild.project import Job, Project
from selsamp import NaiveNetwork, SGNetwork
from selsamp.concepts.threshold import Threshold
from selsamp.concepts.triangles import Triangles
from selsamp.study.curves import Method, learning_curve
from selsamp.study.runs import repeat

RUNS = 48
LOAD = "from selsamp import Box, SelectiveSampler"
FIT = "from selsamp import SGNetwork; SGNetwork().fit([[0, 0], [1, 1]], [0, 1]).predict([[0, 1]])"


def measure():
    with TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        first, later = python("-c", FIT), python("-c", FIT)
    (one, runs), (two, _) = study(workers=1), study(workers=2)
    waits = {
        "starting Python and importing selsamp": fastest(lambda: python("-c", "import selsamp")),
        "the same, with the sampler loaded": fastest(lambda: python("-c", LOAD)),
        "a script's first SG-net fit, compiling": first,
        "the same script again": later,
        "one 150-label SG run on the triangles, mean": np.mean(runs),
        "the same, median": np.median(runs),
        f"{RUNS} such runs on one core": one,
        f"{RUNS} such runs on two cores ({one / two:.2f} times as fast)": two,
    }
    chapters = [{"chapter": name, "seconds": short(name)} for name in Project().chapters()[:8]]
    rows = [{"task": task, "seconds": seconds} for task, seconds in waits.items()]
    return {"waits": rows, "lanes": lanes(), "chapters": chapters}


def lanes(runs=RUNS):
    """The processor time of the same runs from one start, made one by one and side by side."""
    targets = {"triangles": (Triangles(), (8, 3), 150), "threshold": (Threshold(25), (), 200)}
    rows = []
    for name, (target, hidden, budget) in targets.items():
        trial = partial(learning_curve, target, budget=budget, batch_size=10)
        methods = {
            "SG": Method(SGNetwork(hidden, restarts=1)),
            "random": Method(NaiveNetwork(hidden, restarts=1), "random"),
        }
        for label, method in methods.items():
            trial(method, 0, budget=10)  # to compile
            alone, shared = (processor_time(trial, method, runs, n) for n in (1, runs))
            times = {"one by one (s)": alone, "side by side (s)": shared, "gain": alone / shared}
            rows.append({"target": name, "method": label, **times})
    return rows


def processor_time(trial, method, runs, together):
    with patch.dict(os.environ, SELSAMP_JOBS="1"):
        started = time.process_time()
        repeat(trial, {"": method}, runs=runs, seed=0, together=together)
        return time.process_time() - started


def python(*arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def timed_run(budget, seed):
    started = time.perf_counter()
    learning_curve(Triangles(), Method(SGNetwork()), seed, budget=budget, batch_size=10)
    return {"seconds": time.perf_counter() - started}


def study(workers):
    """The time of the runs once the workers are up, and that of each run."""
    with patch.dict(os.environ, SELSAMP_JOBS=str(workers)):
        repeat(timed_run, {"warm-up": 40}, runs=8, seed=0)
        started = time.perf_counter()
        runs = repeat(timed_run, {"SG": 150}, runs=RUNS, seed=0)
        return time.perf_counter() - started, runs.seconds


def short(chapter):
    with TemporaryDirectory() as folder:
        source, out = Job(Project(), chapter).source, f"{folder}/out.ipynb"
        return python("-m", "papermill", source, out, "-p", "seed", "1", "-p", "runs", "4")
