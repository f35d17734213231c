"""Many seeded runs of an experiment, in parallel, gathered in one table."""

import os
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from selsamp.support.progress import progress

Trial = Callable[[Any, int], pd.DataFrame | Mapping[str, Any]]


def run_seed(seed: int, run: int) -> int:
    """The seed of one run. Asking for more runs leaves the earlier ones as they were."""
    return int(np.random.SeedSequence([seed, run]).generate_state(1)[0]) >> 1


def repeat(
    trial: Trial, settings: Mapping[Any, Any], *, runs: int, seed: int, by: str = "method"
) -> pd.DataFrame:
    """Call `trial(setting, run_seed)` `runs` times for each named setting, and stack the results.

    A trial returns one row as a dict, or several as a DataFrame. The columns `by` (the setting's
    name) and `run` are added. Settings share their run seeds, so results can be paired by run.

    The runs use every core, or as many as the variable SELSAMP_JOBS says, or the cluster that
    `joblib.parallel_config` names. The results are the same on all of them.
    """
    if runs < 1:
        raise ValueError(f"runs must be 1 or more, not {runs}.")
    calls = [
        delayed(_run)(trial, setting, run_seed(seed, run), {by: name, "run": run})
        for name, setting in settings.items()
        for run in range(runs)
    ]
    workers = Parallel(int(os.environ.get("SELSAMP_JOBS", "-1")), return_as="generator")
    return pd.concat(progress(workers(calls), "runs", total=len(calls), delay=0), ignore_index=True)


def _run(trial: Trial, setting: Any, seed: int, tags: dict[str, Hashable]) -> pd.DataFrame:
    # Sums split over threads round differently, which would tie results to the number of workers.
    with threadpool_limits(1):
        result = trial(setting, seed)
    rows = result if isinstance(result, pd.DataFrame) else pd.DataFrame([result])
    return pd.DataFrame([tags] * len(rows)).join(rows.reset_index(drop=True))
