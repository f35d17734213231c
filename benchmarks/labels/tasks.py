"""The tasks of the label benchmark: a pool, a test set and a budget for each seed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_svmlight_file, load_wine

from benchmarks.labels.concepts import Rule

BATCH = 10
BUDGET = 200
POOL = 10_000
TEST = 20_000
SEEDS = range(10)
FLOOR = 0.002  # a pool of this size cannot resolve smaller errors, so they count as this


class Split(NamedTuple):
    """A shuffled pool, whose first `BATCH` rows every method starts from, and a test set."""

    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray

    @property
    def budget(self) -> int:
        """Whole batches, up to half of the pool."""
        return min(BUDGET, len(self.y) // 2 // BATCH * BATCH)


Task = Callable[[int], Split]


def _split(X: np.ndarray, y: np.ndarray, pool: int) -> Split:
    return Split(X[:pool], y[:pool], X[pool:], y[pool:])


def _draw(rule: Rule, seed: int) -> Split:
    X = np.random.default_rng(seed).random((POOL + TEST, rule.dimensions))
    return _split(X, rule.label(X).astype(int), POOL)


def _shuffle(X: np.ndarray, y: np.ndarray, seed: int) -> Split:
    order = np.random.default_rng(seed).permutation(len(y))
    codes = np.unique(y, return_inverse=True)[1]
    return _split(X[order], codes[order], min(POOL, int(0.6 * len(y))))


def read_table(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Read a `.csv` file with the label last and a header or none, or else an svmlight file."""
    if path.suffix != ".csv":
        X, y = load_svmlight_file(path)
        return X.toarray(), y
    table = pd.read_csv(path, header=None, dtype=str)
    if pd.to_numeric(table.iloc[0, :-1], errors="coerce").isna().any():
        table = table.iloc[1:]
    return table.iloc[:, :-1].to_numpy(dtype=float), table.iloc[:, -1].to_numpy()


def concept_tasks(rules: dict[str, Rule]) -> dict[str, Task]:
    """Each rule on a uniform pool and test set."""
    return {name: partial(_draw, rule) for name, rule in rules.items()}


def table_tasks(folder: Path | str | None) -> dict[str, Task]:
    """scikit-learn's digits, and every `.csv` and `.txt` table in `folder`, split 60/40."""
    tables = {"digits": load_digits(return_X_y=True)}
    for path in sorted(Path(folder).iterdir()) if folder else []:
        if path.suffix in {".csv", ".txt"}:
            tables[path.stem.removesuffix("-svmstyle").replace("_", " ")] = read_table(path)
    return {name: partial(_shuffle, X, y) for name, (X, y) in tables.items()}


def tables_set_aside() -> dict[str, Task]:
    """Small tables of scikit-learn's, first tried after the committee's design was fixed."""
    X, progression = load_diabetes(return_X_y=True, scaled=False)
    tables = {
        "iris": load_iris(return_X_y=True),
        "wine": load_wine(return_X_y=True),
        "diabetes": (X, progression > np.median(progression)),
    }
    return {name: partial(_shuffle, X, y) for name, (X, y) in tables.items()}
