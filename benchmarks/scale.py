"""Time and memory of the default sampler as the rows and labels grow."""

import multiprocessing
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import numpy as np

from selsamp import Pool, SelectiveSampler

COLUMNS = 20
USUAL = (10_000, 200, 10)
CASES = [USUAL, (100_000, 200, 10), (10_000, 2_000, 10), (1_000_000, 200, 1_000)]


def target(X: np.ndarray) -> np.ndarray:
    """A curved boundary in four of the columns."""
    return X[:, 0] + X[:, 1] * X[:, 2] + np.sin(2 * X[:, 3]) > 0


def peak() -> float:
    """The most memory that this process has held, in MB."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def study(rows: int, labels: int, batch: int) -> dict[str, float]:
    """One case, in a fresh process. The first ask builds the pool and fits from nothing."""
    rng = np.random.default_rng(0)
    small = rng.uniform(-1, 1, (50, COLUMNS))
    SelectiveSampler(Pool(small)).run(lambda point: point["x0"] > 0, 20)  # loads compiled code
    X = rng.uniform(-1, 1, (rows, COLUMNS))
    before = peak()

    start = perf_counter()
    sampler = SelectiveSampler(Pool(X))
    sampler.add(X[:labels], target(X[:labels]))
    asked = sampler.ask(batch).index
    first = perf_counter()
    memory = peak() - before
    sampler.tell(asked[:10], target(X[asked[:10]]))
    sampler.ask(10)
    second = perf_counter()
    sampler.predict(X[:10_000])
    third = perf_counter()
    sampler.results()
    return {
        "rows": rows,
        "labels": labels,
        "asked": len(asked),
        "first ask (s)": first - start,
        "memory added (MB)": memory,
        "next round of 10 (s)": second - first,
        "predict 10,000 (s)": third - second,
        "results (s)": perf_counter() - third,
    }


def fresh_process(function: Callable[..., dict], *arguments: int) -> dict:
    """Call it in a child of a fork server, which does not inherit this process's peak memory."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["selsamp.learners.committee"])
    with ProcessPoolExecutor(1, context) as executor:
        return executor.submit(function, *arguments).result()


def measure() -> dict[str, list[dict]]:
    cases = [fresh_process(study, *case) for case in CASES]
    usual, more_rows, more_labels, _ = cases
    times = ["first ask (s)", "next round of 10 (s)"]
    growth = [
        {"ten times the": what}
        | {f"{key.removesuffix(' (s)')} (ratio)": case[key] / usual[key] for key in times}
        | {"memory (ratio)": case["memory added (MB)"] / usual["memory added (MB)"]}
        for what, case in [("rows", more_rows), ("labels", more_labels)]
    ]
    return {"cases": cases, "growth": growth}
