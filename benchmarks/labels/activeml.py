"""scikit-activeml's four strategies with five models each, and a cache of their final errors."""

import warnings
from functools import partial
from importlib.metadata import version
from itertools import product

import numpy as np
import pandas as pd
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import Badge, Falcun, RandomSampling, UncertaintySampling
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.labels.peers import CACHE, recall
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
FILE = CACHE / f"scikit-activeml-{version('scikit-activeml')}.csv"
#: These set-ups are slow, so they run on the concepts and on these numeric tables.
TABLES = {"banknote authentication", "electrical grid stability", "digits", "spambase"}
TABLES |= {"diabetes", "ionosphere", "iris", "sonar", "wdbc", "wine"}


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


def errors(name: str, task: Task) -> pd.DataFrame:
    """Final errors, a row a set-up and a column a seed."""

    def error(split: Split, strategy: str, model: str, seed: int) -> float:
        key = dict(task=name, data=split.checksum, strategy=strategy, model=model, seed=seed)
        return recall(FILE, key, partial(final_error, split, strategy, model, seed))

    splits = {seed: task(seed) for seed in SEEDS}
    losses = [[error(split, *each, seed) for seed, split in splits.items()] for each in SETUPS]
    names = [(strategy, f"{model} in scikit-activeml") for strategy, model in SETUPS]
    return pd.DataFrame(losses, pd.MultiIndex.from_tuples(names), SEEDS)
