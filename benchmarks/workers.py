"""How busy workers are kept when calls take from 1 to 100 units of time, beside batches."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from selsamp import Box, SelectiveSampler

BOX = Box([0] * 5, [1] * 5)
MEAN = 99 / np.log(100)  # of a log-uniform time from 1 to 100
SEEDS = range(5)


def surface() -> Callable[[np.ndarray], np.ndarray]:
    """Friedman's surface, as a closure, so that a worker need not import this module for it."""

    def passes(X: np.ndarray) -> np.ndarray:
        a, b, c, d, e = X.T
        return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e > 14

    return passes


passes = surface()


def error(sampler: SelectiveSampler) -> float:
    test = BOX.sample(50_000, np.random.default_rng(0))
    return 100 * np.mean(sampler.predict(test) != passes(test))


def compare(seed: int, workers: int, calls: int, unit: float) -> dict[str, float]:
    """Batches are not slept through: their time is each round's slowest call, plus the choosing."""
    work = unit * 100 ** np.random.default_rng(seed).random(calls)

    def slow(point: pd.Series) -> bool:
        time.sleep(work[point.name])
        return passes(point.to_numpy())

    start = time.perf_counter()
    overlapped = SelectiveSampler(BOX, seed=seed).run(slow, calls, workers=workers)
    middle = time.perf_counter()
    batched = SelectiveSampler(BOX, seed=seed).run(lambda p: passes(p.to_numpy()), calls, workers)
    in_batches = time.perf_counter() - middle + work.reshape(-1, workers).max(axis=1).sum()
    return {
        "busy (%)": 100 * work.sum() / workers / (middle - start),
        "in batches (%)": 100 * work.sum() / workers / in_batches,
        "time (s)": middle - start,
        "in batches (s)": in_batches,
        "error (%)": error(overlapped),
        "error in batches (%)": error(batched),
    }


@threadpool_limits.wrap(1)
def measure() -> dict[str, list[dict]]:
    SelectiveSampler(BOX).run(lambda point: point["x0"] > 0.5, 20)  # loads the compiled code
    rows = []
    for workers, calls, unit, seeds in (8, 280, 0.1, SEEDS), (64, 1280, 30 / MEAN, [0]):
        runs = pd.DataFrame([compare(seed, workers, calls, unit) for seed in seeds])
        about = {
            "workers": workers,
            "calls": calls,
            "mean call (s)": unit * MEAN,
            "runs": len(runs),
        }
        rows.append(about | runs.mean().to_dict() | {"least busy (%)": runs["busy (%)"].min()})
    return {"busy": rows}
