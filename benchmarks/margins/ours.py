"""The sampler on a simulator: told the numbers, or only whether each point passed."""

import warnings
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.cache import resumable
from benchmarks.margins.functions import BATCH, BUDGET, FIRST, SEEDS, Simulator
from selsamp import Box, SelectiveSampler
from selsamp.strategies.base import Choice


def study(simulator: Simulator, seed: int, signs: bool = False) -> SelectiveSampler:
    """Spend the budget with the defaults, from the same first points as kriging."""
    noise, limits = np.random.default_rng(seed), np.atleast_1d(simulator.threshold)
    threshold = None if signs else {f"y{k}": limit for k, limit in enumerate(limits.tolist())}
    sampler = SelectiveSampler(Box(0, np.ones(simulator.inputs)), seed=seed, threshold=threshold)

    def oracle(point: pd.Series) -> bool | list | None:
        [y] = simulator(point.to_numpy()[None], noise)
        return None if np.isnan(y).any() else bool(all(y > limits)) if signs else list(y)

    # Asked and not added, so that the sampler knows of those that fail, as kriging does.
    first = simulator.first(seed)
    with patch.object(
        sampler, "strategy", lambda request: Choice(range(len(request.offer(first))))
    ):
        sampler.ask(FIRST)
    return sampler.run(oracle, BUDGET, BATCH, patience=BUDGET)


@resumable
def errors(simulator: Simulator, signs: bool = False) -> np.ndarray:
    """The final error under each seed."""
    with warnings.catch_warnings(action="ignore"):  # of failed calls
        return np.array([simulator.error(study(simulator, seed, signs).predict) for seed in SEEDS])
