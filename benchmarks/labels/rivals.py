"""Rival models, each on the inputs and with the settings that suit it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from skrub import TableVectorizer
from xgboost import XGBClassifier

from benchmarks.labels.tasks import Split


class Rival(NamedTuple):
    """How to make a model, and which of `views` it learns from."""

    make: Callable[[], Any]
    view: str = "standard"


def views(split: Split) -> dict[str, tuple[Any, Any]]:
    """The pool and the test set as features, in two ways.

    "standard" is skrub's encoding with every column standardised. "natural" leaves indicators and
    embeddings at their own scale, and is the TF-IDF of words and word pairs for a table of prose.
    """
    tables = [pd.DataFrame(X).rename(columns=str) for X in (split.X, split.X_test)]
    encoder = make_pipeline(TableVectorizer(), SimpleImputer(strategy="median", add_indicator=True))
    encoder[0].high_cardinality.set_params(random_state=0)
    pool, test = (
        np.asarray(X, dtype=float)
        for X in (encoder.fit_transform(tables[0]), encoder.transform(tables[1]))
    )
    centre, spread = pool.mean(0), np.where(np.ptp(pool, axis=0) > 0, pool.std(0), 1)
    found = {"standard": ((pool - centre) / spread, (test - centre) / spread)}
    indicators = np.isin(pool, [0, 1]).all(0)
    texts = [table.select_dtypes(exclude="number").fillna("").astype(str) for table in tables]
    if any(column.str.count(" ").mean() > 5 for _, column in texts[0].items()):
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        prose = [text.agg(" ".join, axis=1) for text in texts]
        found["natural"] = words.fit_transform(prose[0]), words.transform(prose[1])
    elif indicators.any() or pool.shape[1] > 60:
        unit = np.where(indicators, 1, spread) if indicators.any() else np.hypot.reduce(spread)
        found["natural"] = (pool - centre) / unit, (test - centre) / unit
    return found


class LengthProcess:
    """scikit-learn's Gaussian-process classifier with a length for each input.

    Tuning is nearly all of its cost, so the lengths are tuned at every 50 labels, from where they
    stood, and kept in between.
    """

    kernel = None

    def fit(self, X: np.ndarray, y: np.ndarray) -> "LengthProcess":
        if self.kernel is None:
            lengths = np.full(X.shape[1], np.sqrt(X.shape[1]))
            self.kernel = ConstantKernel(10, (0.1, 1e5)) * RBF(lengths, (0.05, 1e3))
        optimizer = self._descend if len(y) % 50 == 0 else None
        self.model = GaussianProcessClassifier(self.kernel, optimizer=optimizer).fit(X, y)
        self.kernel, self.predict = self.model.kernel_, self.model.predict
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """The latent function's mean over its standard deviation."""
        mean, variance = self.model.latent_mean_and_variance(X)
        return mean / np.sqrt(variance + 8 / np.pi)

    @staticmethod
    def _descend(loss: Callable, start: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, float]:
        best = minimize(loss, start, jac=True, bounds=bounds, options={"maxfun": 25})
        return best.x, best.fun


def rivals(split: Split, features: dict[str, tuple[Any, Any]]) -> dict[str, Rival]:
    """The models that can take this task, by name."""
    logistic = partial(LogisticRegression, max_iter=300)
    weighable = {
        "logistic regression (C = 0.05)": Rival(partial(logistic, C=0.05)),
        "logistic regression (C = 1)": Rival(logistic),
        "logistic regression (C = 1e4)": Rival(partial(logistic, C=1e4)),
        "SVC (C = 1)": Rival(SVC),
        "SVC (C = 10)": Rival(partial(SVC, C=10)),
        "SVC (C = 1000)": Rival(partial(SVC, C=1000)),
        "quadratic SVC": Rival(
            partial(SVC, C=1e4, kernel="poly", degree=2, coef0=1, max_iter=10**5)
        ),
        "random forest": Rival(RandomForestClassifier),
        "extra trees": Rival(ExtraTreesClassifier),
    }
    if "natural" in features:
        weighable |= {
            "logistic regression (C = 1), natural scale": Rival(logistic, "natural"),
            "logistic regression (C = 30), natural scale": Rival(
                partial(logistic, C=30), "natural"
            ),
            "SVC (C = 10), natural scale": Rival(partial(SVC, C=10), "natural"),
        }
    found = weighable | {
        # L-BFGS is what scikit-learn advises for small samples.
        "MLP": Rival(partial(MLPClassifier, (32, 32), solver="lbfgs", alpha=1e-3)),
        "boosted trees": Rival(
            partial(
                XGBClassifier,
                max_depth=4,
                learning_rate=0.1,
                min_child_weight=0.3,
                subsample=0.8,
                colsample_bynode=0.5,
                max_bin=64,
                n_jobs=1,
            )
        ),
    }
    classes, columns = split.labels.max() + 1, features["standard"][0].shape[1]
    if classes == 2 and columns <= 35:
        found["Gaussian process"] = Rival(LengthProcess)
    if classes > 10:  # these grow a tree for each class, or solve a problem for each pair
        found = {name: r for name, r in found.items() if "SVC" not in name and "boost" not in name}
    if split.rare is not None:
        for name, (make, view) in weighable.items():
            found[f"balanced {name}"] = Rival(partial(make, class_weight="balanced"), view)
    return found
