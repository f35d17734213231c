"""An outside check of the loop: the scores that Lu, Li and Lin publish for random and margin."""

from functools import partial
from pathlib import Path

import numpy as np
from sklearn import config_context
from sklearn.datasets import load_breast_cancer, load_svmlight_file
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from selsamp import Pool, SelectiveSampler
from selsamp.study.intervals import mean
from selsamp.study.runs import repeat

SEEDS = 100
FIRST = 20
PUBLISHED = {
    "sonar": {"random": 74.63, "margin": 77.62},
    "ionosphere": {"random": 91.80, "margin": 93.00},
    "wdbc": {"random": 95.39, "margin": 96.52},
}


class QuickSVC(SVC):
    """scikit-learn's SVC for two classes, evaluated by matrix products, which is quicker."""

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        support = self.support_vectors_
        squares = (X**2).sum(axis=1)[:, None] + (support**2).sum(axis=1) - 2 * X @ support.T
        return np.exp(-squares / X.shape[1]) @ self.dual_coef_[0] + self.intercept_[0]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


def score(X: np.ndarray, y: np.ndarray, strategy: str, seed: int) -> float:
    """The area under one run's curve of test accuracy, in per cent, by their protocol."""
    order = np.random.default_rng(seed).permutation(len(X))
    pool, test = np.split(order, [int(0.6 * len(X))])
    pool = np.random.default_rng(seed).permutation(pool)
    X = StandardScaler().fit(X[pool]).transform(X)
    sampler = SelectiveSampler(Pool(X[pool]), QuickSVC(C=1, gamma="auto"), strategy, seed)
    sampler.add(X[pool[:FIRST]], y[pool[:FIRST]])
    accuracies = []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        while len(ids := sampler.ask(1).index):
            sampler.tell(ids, y[pool[ids]])
            accuracies.append(np.mean(sampler.predict(X[test]) == y[test]))
    last = sampler.learner
    np.testing.assert_allclose(last.decision_function(X), SVC.decision_function(last, X), atol=1e-9)
    return float(100 * np.trapezoid(accuracies) / len(accuracies))


def both(X: np.ndarray, y: np.ndarray, seed: int, _: int) -> dict[str, float]:
    """Both strategies on the split of one of their seeds."""
    return {strategy: score(X, y, strategy, seed) for strategy in ("random", "margin")}


def tables(data: Path | None) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Their tables that are in the folder. scikit-learn's copy of wdbc is always to hand."""
    found = {}
    for name in PUBLISHED:
        if data and (path := data / f"{name}-svmstyle.txt").exists():
            X, y = load_svmlight_file(path)
            found[name] = X.toarray(), y
    found.setdefault("wdbc", load_breast_cancer(return_X_y=True))
    return found


def measure(data: Path | None) -> dict[str, list[dict]]:
    rows = []
    for name, (X, y) in tables(data).items():
        seeds = {seed: seed for seed in range(SEEDS)}
        scores = repeat(partial(both, X, y), seeds, runs=1, seed=0, by="seed")
        for strategy, published in PUBLISHED[name].items():
            ours = mean(scores[strategy])
            rows.append(
                {
                    "table": name,
                    "strategy": strategy,
                    "published (%)": f"{published:.2f}",
                    "ours (%), 95% interval": f"{ours:.2f}",
                    "difference (points)": f"{ours.value - published:+.2f}",
                }
            )
    return {"scores": rows}
