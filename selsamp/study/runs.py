"""Many seeded runs of an experiment, in parallel, gathered in one table."""

import os
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController

from selsamp.support.progress import progress
from selsamp.support.turns import take_turns

Trial = Callable[[Any, int], pd.DataFrame | Mapping[str, Any]]


def run_seed(seed: int, run: int) -> int:
    """The seed of one run. Asking for more runs leaves the earlier ones as they were."""
    return int(np.random.SeedSequence([seed, run]).generate_state(1)[0]) >> 1


def repeat(
    trial: Trial,
    settings: Mapping[Any, Any],
    *,
    runs: int,
    seed: int,
    by: str = "method",
    together: int = 1,
) -> pd.DataFrame:
    """Call `trial(setting, run_seed)` `runs` times for each named setting, and stack the results.

    A trial returns one row as a dict, or several as a DataFrame. The columns `by` (the setting's
    name) and `run` are added. Settings share their run seeds, so results can be paired by run.

    The runs use every core, or as many as the variable SELSAMP_JOBS says, or the cluster that
    `joblib.parallel_config` names. The results are the same on all of them.

    Up to `together` runs of a setting take turns on one core, so that the paper's networks in them
    can be trained side by side. 48 divided by their restarts keeps the kernel's lanes full. The
    results stay the same, provided that the runs share no random generator, lock or other state.
    """
    for name, count in ("runs", runs), ("together", together):
        if count < 1:
            raise ValueError(f"{name} must be 1 or more, not {count}.")
    n_jobs = int(os.environ.get("SELSAMP_JOBS", "-1"))
    parts = max(-(-runs // together), min(runs, effective_n_jobs(n_jobs)))
    groups = [
        [partial(_run, trial, setting, run_seed(seed, run), {by: name, "run": run}) for run in own]
        for name, setting in settings.items()
        for own in map(np.ndarray.tolist, np.array_split(np.arange(runs), parts))
    ]
    done = Parallel(n_jobs, return_as="generator")(map(delayed(_run_group), groups))
    tables = (table for group in done for table in group)
    shown = progress(tables, "runs", total=runs * len(settings), delay=0)
    return pd.concat(shown, ignore_index=True)


def _run_group(runs: list[Callable[[], pd.DataFrame]]) -> list[pd.DataFrame]:
    # Sums split over threads round differently, which would tie results to the number of workers.
    pools = ThreadpoolController()

    def limited(run: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        with pools.limit(limits=1):  # OpenMP's limit holds only in the thread that sets it.
            return run()

    with pools.limit(limits=1):
        return take_turns(partial(limited, run) for run in runs) if runs[1:] else [runs[0]()]


def _run(trial: Trial, setting: Any, seed: int, tags: dict[str, Hashable]) -> pd.DataFrame:
    result = trial(setting, seed)
    rows = result if isinstance(result, pd.DataFrame) else pd.DataFrame([result])
    return pd.DataFrame([tags] * len(rows)).join(rows.reset_index(drop=True))
