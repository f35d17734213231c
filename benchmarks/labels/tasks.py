"""The tasks of the label benchmark: a pool, a test set and a budget for each seed."""

import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.labels.concepts import Rule
from benchmarks.labels.tables import Loader, loaders

BATCH = 10
BUDGET = 200
POOL = 10_000
TEST = 20_000
SEEDS = range(5)
FLOOR = 0.002  # a pool of this size cannot resolve smaller errors, so they count as this
RARE = 0.03  # with two classes, one of them this rare, a task is scored by that one's F1
LARGE = 1000  # rows


class Split(NamedTuple):
    """A shuffled pool, whose first `BATCH` rows every method starts from, and a test set.

    Tables are DataFrames and concepts are arrays. Classes are numbered from 0.
    """

    X: pd.DataFrame | np.ndarray
    y: np.ndarray
    X_test: pd.DataFrame | np.ndarray
    y_test: np.ndarray

    @property
    def budget(self) -> int:
        """Whole batches, up to half of the pool."""
        return min(BUDGET, len(self.y) // 2 // BATCH * BATCH)

    @property
    def labels(self) -> np.ndarray:
        return np.concatenate([self.y, self.y_test])

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.labels.astype(np.uint8).tobytes())

    @property
    def rare(self) -> int | None:
        """The rare class, if there is one."""
        shares = np.bincount(self.labels) / len(self.labels)
        return int(shares.argmin()) if len(shares) == 2 and shares.min() <= RARE else None

    def loss(self, predicted: np.ndarray) -> float:
        """The error on the first test rows, or one minus the F1 of a rare class."""
        truth = self.y_test[: len(predicted)]
        if self.rare is None:
            return float(np.mean(predicted != truth))
        return 1 - f1_score(truth, predicted, pos_label=self.rare, zero_division=0)


Task = Callable[[int], Split]


def _draw(rule: Rule, seed: int) -> Split:
    X = np.random.default_rng(seed).random((POOL + TEST, rule.dimensions))
    y = rule.label(X).astype(int)
    return Split(X[:POOL], y[:POOL], X[POOL:], y[POOL:])


def _shuffle(load: Loader, seed: int) -> Split:
    table = load()
    table = table.iloc[np.random.default_rng(seed).permutation(len(table))]
    X = table.iloc[:, :-1].reset_index(drop=True).rename(columns=str)
    y = np.unique(table.iloc[:, -1], return_inverse=True)[1]
    pool = min(POOL, int(0.6 * len(y)))
    return Split(X[:pool], y[:pool], X[pool:], y[pool:])


def concept_tasks(rules: dict[str, Rule]) -> dict[str, Task]:
    """Each rule on a uniform pool and test set."""
    return {name: partial(_draw, rule) for name, rule in rules.items()}


def table_tasks(folder: Path | str | None) -> dict[str, Task]:
    """Each table, split 60/40."""
    return {name: partial(_shuffle, cache(load)) for name, load in loaders(folder).items()}
