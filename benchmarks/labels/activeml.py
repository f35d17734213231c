"""scikit-activeml's four strategies with five models each, and a cache of their final errors."""

import warnings
import zlib
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import Badge, Falcun, RandomSampling, UncertaintySampling
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.labels.tasks import BATCH, SEEDS, Split, Task

STRATEGIES = {
    "random": RandomSampling,
    "margin": partial(UncertaintySampling, method="margin_sampling"),
    "BADGE": Badge,
    "FALCUN": Falcun,
}
MODELS = {
    "SVC (C = 1)": partial(SVC, C=1, probability=True),
    "SVC (C = 100)": partial(SVC, C=100, probability=True),
    # L-BFGS is what scikit-learn advises for small samples.
    "MLP": partial(MLPClassifier, (32, 32), solver="lbfgs", max_iter=500),
    "extra trees": ExtraTreesClassifier,
    "logistic regression": partial(LogisticRegression, max_iter=1000),
}
SETUPS = list(product(STRATEGIES, MODELS))
CACHE = Path(__file__).with_name("cache") / f"scikit-activeml-{version('scikit-activeml')}.csv"
COLUMNS = ["task", "data", "strategy", "model", "seed", "error"]


def final_error(split: Split, strategy: str, model: str, seed: int) -> float:
    """Spend the budget with one set-up, and return its test error."""
    scale = StandardScaler().fit(split.X).transform
    X = scale(split.X)
    y = np.full(len(X), np.nan)
    y[:BATCH] = split.y[:BATCH]
    chooser = STRATEGIES[strategy](random_state=seed)
    classifier = SklearnClassifier(
        MODELS[model](random_state=seed), classes=np.unique(split.y), random_state=seed
    )
    given = {} if strategy == "random" else {"clf": classifier}
    with warnings.catch_warnings(action="ignore"):  # first batches of one class; iteration caps
        for _ in range(split.budget // BATCH - 1):
            rows = chooser.query(X, y, batch_size=BATCH, **given)
            y[rows] = split.y[rows]
        predicted = classifier.fit(X, y).predict(scale(split.X_test))
    return float(np.mean(predicted != split.y_test))


def _checksum(split: Split) -> int:
    return zlib.crc32(np.concatenate([split.y, split.y_test]).astype(np.uint8).tobytes())


def _cached(task: str, split: Split, seed: int) -> pd.Series:
    """The errors already measured on these very labels, by strategy and model."""
    rows = pd.read_csv(CACHE) if CACHE.exists() else pd.DataFrame(columns=COLUMNS)
    rows = rows[(rows.task == task) & (rows.seed == seed) & (rows.data == _checksum(split))]
    return rows.set_index(["strategy", "model"]).error


def _complete(task: str, split: Split, seed: int) -> pd.Series:
    """Run the set-ups that the cache lacks, saving each as it ends."""
    known = _cached(task, split, seed)
    for strategy, model in SETUPS:
        if (strategy, model) not in known.index:
            error = round(final_error(split, strategy, model, seed), 6)
            row = pd.DataFrame([[task, _checksum(split), strategy, model, seed, error]])
            row.to_csv(CACHE, mode="a", index=False, header=not CACHE.exists() and COLUMNS)
    return _cached(task, split, seed)


def errors(name: str, task: Task) -> pd.DataFrame:
    """Final errors, a row a set-up and a column a seed."""
    return pd.DataFrame({seed: _complete(name, task(seed), seed) for seed in SEEDS})
