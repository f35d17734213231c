"""The time for one round at 200 labels: at awkward sizes, and beside scikit-activeml."""

import warnings
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import QueryByCommittee
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize, scale
from threadpoolctl import threadpool_limits

from benchmarks.labels.concepts import REPORTED
from benchmarks.labels.tasks import BATCH, BUDGET, POOL, Split, concept_tasks
from selsamp import Pool, SelectiveSampler, SGCommittee
from selsamp.learners.committee.networks import HIDDEN

TASKS = ["triangles", "power grid", "Friedman's surface", "threshold"]
SIZES = [(384, 2), (384, 30), (20, 4), (16, 10), (20, 30), (20_000, 6)]  # columns and classes
TIMED = 4  # rounds, the last of them at 200 labels


def our_rounds(pool: Pool, y: np.ndarray) -> tuple[float, list[int]]:
    """The mean time to tell, refit and ask, and the rows labelled by then."""
    sampler, times = SelectiveSampler(pool), []
    rows = sampler.ask(BATCH).index
    for _ in range(BUDGET // BATCH):
        start = perf_counter()
        sampler.tell(rows, y[rows])
        rows = sampler.ask(BATCH).index
        times.append(perf_counter() - start)
    return float(np.mean(times[-TIMED:])), list(sampler.y.index)


def their_round(split: Split, rows: list[int]) -> float:
    """The time to fit as many networks, of the same size, to the same labels, and query."""
    X, y = scale(split.X), np.full(len(split.y), np.nan)
    y[rows] = split.y[rows]
    ensemble = [
        SklearnClassifier(MLPClassifier(HIDDEN, random_state=k), classes=[0, 1])
        for k in range(SGCommittee().n_networks)
    ]
    start = perf_counter()
    with warnings.catch_warnings(action="ignore"):  # the networks stop at their cap on epochs
        QueryByCommittee(random_state=0).query(X, y, ensemble, batch_size=BATCH)
    return perf_counter() - start


def sized(columns: int, classes: int) -> dict[str, Any]:
    """A round on overlapping clusters; beyond 10,000 columns, on sparse counts of 40 words each."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=POOL)
    if is_sparse := columns > 10_000:
        words = rng.zipf(1.2, (POOL, 40)) + 50 * y[:, None] * (rng.random((POOL, 40)) < 0.2)
        places = np.arange(POOL).repeat(40), words.ravel() % columns
        X = normalize(sparse.csr_matrix((np.ones(words.size), places), (POOL, columns)))
    else:
        centres = rng.normal(0, 3 / columns**0.5, (classes, columns))
        X = centres[y] + rng.normal(size=(POOL, columns))
    seconds, _ = our_rounds(Pool(pd.DataFrame({"row": range(POOL)}), features=X), y)
    return {"columns": columns, "sparse": is_sparse, "classes": classes, "round (s)": seconds}


@threadpool_limits.wrap(1)
def measure() -> dict[str, list[dict]]:
    tasks, table = concept_tasks(REPORTED), []
    for name in TASKS:
        split = tasks[name](0)
        ours, rows = our_rounds(Pool(split.X), split.y)
        theirs = min(their_round(split, rows) for _ in range(2))
        table.append(
            {
                "task": name,
                "inputs": split.X.shape[1],
                "SGCommittee (s)": ours,
                "QueryByCommittee (s)": theirs,
                "speed-up": theirs / ours,
            }
        )
    return {"times": table, "sizes": [sized(*size) for size in SIZES]}
