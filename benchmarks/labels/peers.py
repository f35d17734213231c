"""Every rival with every strategy, in a race for the least loss, and a cache of the results."""

import warnings
from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin_min as nearest

from benchmarks.labels.rivals import Rival, rivals, views
from benchmarks.labels.tasks import BATCH, SEEDS, Split, Task

CACHE = Path(__file__).with_name("cache")
COLUMNS = ["task", "data", "strategy", "model", "seed", "error"]
STRATEGIES = ["random", "margin", "diverse"]
SURVIVORS = [None, 8, 4, 3, 3]  # how many set-ups run on each seed: all, then the best so far


def recall(file: Path, key: dict[str, Any], measure: Callable[[], float]) -> float:
    """The result that `file` holds for `key`. If it has none, measure it and add it."""
    known, row = _read(file), tuple(key[column] for column in COLUMNS[:-1])
    if row not in known:
        known[row] = round(measure(), 6)
        line = pd.DataFrame([[*row, known[row]]], columns=COLUMNS)
        line.to_csv(file, mode="a", index=False, header=not file.exists())
    return known[row]


@cache
def _read(file: Path) -> dict[tuple, float]:
    return pd.read_csv(file).set_index(COLUMNS[:-1]).error.to_dict() if file.exists() else {}


def _lead(model: Any, X: Any) -> np.ndarray:
    """How far the likeliest class leads the next."""
    scores = (getattr(model, "predict_proba", None) or model.decision_function)(X)
    return np.abs(scores) if scores.ndim == 1 else np.diff(np.sort(scores)[:, -2:])[:, 0]


def _clusters(X: Any, lead: np.ndarray, seed: int) -> np.ndarray:
    """The narrowest lead in each of `BATCH` clusters of the doubtful rows (after Zhdanov 2019)."""
    rows = np.argsort(lead, kind="stable")[: 5 * BATCH]
    cluster = KMeans(BATCH, n_init=1, random_state=seed).fit_predict(X[rows])
    first = np.unique(cluster, return_index=True)[1]
    return np.concatenate([rows[first], np.delete(rows, first)])[:BATCH]


def _gaps(X: np.ndarray, lead: np.ndarray, known: np.ndarray) -> list[int]:
    """Rows by doubt times distance from those known or picked, as `Diverse` picks them."""
    weights, gap, picked = np.exp(-5 * lead) + 0.15, nearest(X, known)[1], []
    for _ in range(BATCH):
        picked.append(int((weights * gap).argmax()))
        gap = np.minimum(gap, np.linalg.norm(X - X[picked[-1]], axis=1))
    return picked


def final_loss(split: Split, X: Any, X_test: Any, strategy: str, rival: Rival, seed: int) -> float:
    """Spend the budget with one set-up. Rows come in random order until two classes are known."""
    model, rows = rival.make(), np.arange(split.budget if strategy == "random" else BATCH)
    model.random_state = seed
    while True:
        classes, codes = np.unique(split.y[rows], return_inverse=True)
        if len(classes) > 1:
            model.fit(X[rows], codes)
        if len(rows) == split.budget:
            guess = model.predict(X_test) if len(classes) > 1 else 0 * split.y_test
            return split.loss(classes[guess])
        rest = np.delete(np.arange(len(split.y)), rows)
        lead = _lead(model, X[rest]) if len(classes) > 1 else np.zeros(len(rest))
        if strategy == "margin" or len(classes) == 1:
            picked = np.argsort(lead, kind="stable")[:BATCH]
        elif isinstance(split.X, pd.DataFrame):
            picked = _clusters(X[rest], lead, seed)
        else:
            picked = _gaps(X[rest], lead, X[rows])
        rows = np.append(rows, rest[picked])


def _heat(name: str, split: Split, seed: int, entrants: list | None) -> dict[tuple, float]:
    """The loss of each entrant (strategy, model) on one seed; of every set-up if none is named."""
    features = cache(lambda: views(split))

    def loss(strategy: str, model: str) -> float:
        def measure() -> float:
            rival = rivals(split, features())[model]
            return final_loss(split, *features()[rival.view], strategy, rival, seed)

        key = dict(task=name, data=split.checksum, strategy=strategy, model=model, seed=seed)
        return recall(CACHE / "rivals.csv", key, measure)

    # The warnings are of iteration caps, equal rows, and classes with one example.
    with warnings.catch_warnings(action="ignore"), config_context(skip_parameter_validation=True):
        entrants = entrants or list(product(STRATEGIES, rivals(split, features())))
        return {entrant: loss(*entrant) for entrant in entrants}


def errors(name: str, task: Task) -> pd.DataFrame:
    """Final losses of the set-ups that ran on every seed: a row a set-up and a column a seed."""
    losses = pd.DataFrame()
    for seed, survivors in zip(SEEDS, SURVIVORS, strict=False):
        entrants = survivors and list(losses.mean(axis=1).nsmallest(survivors).index)
        heat = pd.Series(_heat(name, task(seed), seed, entrants), name=seed)
        losses = pd.concat([losses, heat], axis=1, join="inner") if survivors else heat.to_frame()
    return losses
