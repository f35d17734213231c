"""How many rows of a rare class a budget finds: `Seek` beside plain likeliest-first screening."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.labels.ours import kept, rounds
from benchmarks.labels.rivals import views
from benchmarks.labels.tasks import BATCH, SEEDS, Split, Task
from selsamp.strategies import Choice, Request
from selsamp.strategies.seek import Seek

BUDGET = 100


def logistic_first(split: Split, view: str) -> int:
    """Screen in random order until the class is met, then by a balanced logistic regression."""
    features, wanted, rows = views(split), split.y == split.rare, np.arange(BATCH)
    X = features.get(view, features["standard"])[0]
    while len(rows) < BUDGET:
        rest = np.delete(np.arange(len(wanted)), rows)
        if wanted[rows].any():
            model = LogisticRegression(class_weight="balanced", max_iter=1000)
            rest = rest[np.argsort(-model.fit(X[rows], wanted[rows]).decision_function(X[rest]))]
        rows = np.append(rows, rest[:BATCH])
    return int(wanted[rows].sum())


@kept
def found(split: Split, seed: int) -> dict[str, int]:
    """The number of rare rows that each method labels."""

    def likeliest_first(request: Request) -> Choice:
        points = request.draw(len(split.y))
        if split.rare not in request.y:
            return Choice(range(request.n))
        return Choice(np.argsort(-request.learner.predict_proba(points)[:, split.rare])[:BATCH])

    def count(strategy: object) -> int:
        *_, sampler = rounds(split, seed, BUDGET, strategy=strategy)
        return int((sampler.y == split.rare).sum())

    return {
        "in the pool": int((split.y == split.rare).sum()),
        "random": int((split.y[:BUDGET] == split.rare).sum()),
        "standard": logistic_first(split, "standard"),
        "natural": logistic_first(split, "natural"),
        "likeliest first, committee": count(likeliest_first),
        "Seek": count(Seek(split.rare)),
    }


def row(name: str, task: Task) -> dict[str, object]:
    """Means over the seeds. Logistic regression counts with the better of its two scales."""
    runs = [found(task(seed), seed) for seed in SEEDS]
    means = {key: float(np.mean([run[key] for run in runs])) for key in runs[0]}
    means["likeliest first, logistic"] = max(means.pop("standard"), means.pop("natural"))
    return {"table": name, **means, "Seek": means["Seek"]}
