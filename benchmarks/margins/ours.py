"""The sampler on a simulator: told the numbers, or only whether each point passed."""

import warnings

import numpy as np

from benchmarks.cache import resumable
from benchmarks.margins.functions import BATCH, BUDGET, FIRST, SEEDS, Simulator
from selsamp import Box, SelectiveSampler


def study(simulator: Simulator, seed: int, signs: bool = False) -> SelectiveSampler:
    """Spend the budget with the defaults, from the same first points as kriging."""
    noise, limits = np.random.default_rng(seed), np.atleast_1d(simulator.threshold)
    threshold = None if signs else {f"y{k}": limit for k, limit in enumerate(limits.tolist())}
    sampler = SelectiveSampler(Box(0, np.ones(simulator.inputs)), seed=seed, threshold=threshold)

    def answers(X: np.ndarray) -> list:
        Y = simulator(X, noise)
        return [
            None if np.isnan(y).any() else bool(all(y > limits)) if signs else list(y) for y in Y
        ]

    first = simulator.first(seed)
    known = [(x, y) for x, y in zip(first, answers(first), strict=True) if y is not None]
    sampler.add(np.array([x for x, _ in known]), [y for _, y in known])
    return sampler.run(
        lambda x: answers(x.to_numpy()[None])[0], BUDGET - FIRST, BATCH, patience=BUDGET
    )


@resumable
def errors(simulator: Simulator, signs: bool = False) -> np.ndarray:
    """The final error under each seed."""
    with warnings.catch_warnings(action="ignore"):  # of failed calls
        return np.array([simulator.error(study(simulator, seed, signs).predict) for seed in SEEDS])
