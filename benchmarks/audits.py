"""Whether audits' intervals hold, what an audit label is worth, and finding wrong labels."""

import copy
import warnings

import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.labels import concepts
from benchmarks.labels.tasks import Split, concept_tasks, table_tasks
from selsamp import Pool, SelectiveSampler, SGCommittee
from selsamp.support.progress import progress

AUDITS, SIZE, LABELS = 500, 100, 100
CONCEPTS = ["triangles", "power grid", "threshold", "ball", "Friedman's surface"]
TABLES = ["digits", "census income", "splice", "satellite", "hypothyroid", "yeast", "segment"]
FLIPPED = ["digits", "splice", "segment", "power grid", "Friedman's surface"]


class Frozen(ClassifierMixin, BaseEstimator):
    """Repeats what a fitted model said of each row, so that an audit needs no new prediction."""

    default_strategy = "random"

    def __init__(self, said=None):
        self.said = said

    def fit(self, X, y):
        self.classes_ = self.said(0)[0]
        return self

    def predict(self, X):
        return self.said(X[:, 0].astype(int))[1]

    def predict_proba(self, X):
        return self.said(X[:, 0].astype(int))[2]


def audited(name: str, split: Split, taught: np.ndarray | None = None) -> dict:
    """Train on the pool, with the labels `taught` if given, and audit that model many times."""
    taught = split.y if taught is None else taught
    trained = SelectiveSampler(Pool(split.X)).run(lambda row: taught[row.name], LABELS)
    rest = np.setdiff1d(np.arange(len(split.y)), trained.y.index)
    chances, labels = trained.predict_proba(split.X), trained.predict(split.X)[rest]
    classes, chances, y = chances.columns.to_numpy(), chances.to_numpy()[rest], split.y[rest]
    learner = Frozen(lambda rows: (classes, labels[rows], chances[rows]))
    base = SelectiveSampler(Pool(np.arange(len(y), dtype=float)[:, None]), learner)
    base.add([[-0.5]], [y[0]])
    rare, wrong, rows = np.bincount(y).argmin(), labels != y, []
    for seed in range(AUDITS):
        sampler = copy.deepcopy(base, {id(base.domain): base.domain})
        sampler._model.seed = seed
        ids = sampler.audit(SIZE).index
        sampler.tell(ids.tolist(), y[ids])
        final = labels.copy()
        final[ids] = y[ids]
        hits = np.sum((final == rare) & (y == rare))
        truth = [
            np.delete(wrong, ids).mean(),
            np.mean(y == rare),
            hits / max(np.sum(final == rare), 1),
            hits / np.sum(y == rare),
        ]
        shares, scores = sampler.shares().reindex([rare]), sampler.scores().reindex([rare])
        found = [sampler.error(), *shares.to_numpy(), *scores.to_numpy().reshape(2, 3)]
        value, low, high = np.array(found).T
        missed = (truth < low - 1e-9) | (truth > high + 1e-9)
        rows.append([(value[0] - truth[0]) ** 2, high[0] - low[0], *missed])
    squared, width, *missed = np.mean(rows, axis=0)
    at_random = wrong.var(ddof=1) * len(y) / (SIZE * (len(y) - SIZE))
    covered = zip(["error", "share", "precision", "recall"], missed, strict=True)
    return {
        "task": name,
        "error (%)": 100 * wrong.mean(),
        "rarest class (%)": 100 * np.mean(y == rare),
        "worth": at_random / squared,
        "width (points)": 100 * width,
        **{f"covers {what} (%)": 100 * (1 - share) for what, share in covered},
    }


def ranked(split: Split, share: float, seed: int) -> dict[str, float]:
    """The average precision with which each method ranks flipped labels first, among 200."""
    rng, pool, y = np.random.default_rng(seed), Pool(split.X[:200]), split.y[:200].copy()
    y = np.unique(y, return_inverse=True)[1]
    flipped, k = rng.permutation(200) < 200 * share, y.max() + 1
    y[flipped] = (y[flipped] + rng.integers(1, k, flipped.sum())) % k
    sampler = SelectiveSampler(pool, seed=seed)
    sampler.add(pool.table, y)
    scores = {"ours": sampler.results()["probability"]}
    models = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "forest": RandomForestClassifier(random_state=seed),
        "committee": SGCommittee(random_state=seed),
    }
    for name, model in models.items():
        folds = KFold(5, shuffle=True, random_state=seed)
        chances = cross_val_predict(
            model, pool.encoder(pool.table), y, cv=folds, method="predict_proba"
        )
        scores[f"cleanlab, {name}"] = get_label_quality_scores(y, chances)
    return {name: average_precision_score(flipped, -score) for name, score in scores.items()}


@threadpool_limits.wrap(1)
def measure() -> dict[str, list[dict]]:
    tasks = concept_tasks(concepts.REPORTED) | table_tasks(None)
    plane = tasks["wave"](0)
    islet, speck = (np.hypot(*(plane.X - at).T) < r for at, r in [([0.8, 0.1], 0.09), (0.3, 0.057)])
    with warnings.catch_warnings(action="ignore"):
        groups = {
            "concepts": [audited(name, tasks[name](0)) for name in progress(CONCEPTS, "concepts")],
            "tables": [audited(name, tasks[name](0)) for name in progress(TABLES, "tables")],
        }
        groups["concepts"] += [
            audited("a missed component", plane._replace(y=plane.y | islet), taught=plane.y),
            audited("a class of 1%", plane._replace(y=speck.astype(int))),
        ]
        flips = [
            {"flipped (%)": round(100 * share)}
            | pd.DataFrame([ranked(tasks[name](seed), share, seed) for name in FLIPPED])
            .mean()
            .to_dict()
            for seed, share in enumerate([0.05, 0.1])
        ]
    summary = []
    for name, rows in groups.items():
        table = pd.DataFrame(rows)
        worth = {
            "worth": np.exp(np.log(table["worth"]).mean()),
            "least worth": table["worth"].min(),
        }
        summary.append(
            {"tasks": name, **worth, "least cover (%)": table.filter(like="covers").min(axis=None)}
        )
    return {"summary": summary, "tasks": groups["concepts"] + groups["tables"], "flipped": flips}
