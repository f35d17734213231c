"""The time for one round at 200 labels, beside scikit-activeml's query by committee."""

import warnings
from time import perf_counter

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import QueryByCommittee
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.labels.concepts import REPORTED
from benchmarks.labels.tasks import BATCH, BUDGET, Split, concept_tasks
from selsamp import Pool, SelectiveSampler, SGCommittee
from selsamp.learners.committee.networks import HIDDEN

TASKS = ["triangles", "power grid", "Friedman's surface", "threshold"]
TIMED = 4  # rounds, the last of them at 200 labels


def our_rounds(split: Split) -> tuple[float, list[int]]:
    """The mean time to tell, refit and ask, and the rows labelled by then."""
    sampler, times = SelectiveSampler(Pool(split.X)), []
    rows = sampler.ask(BATCH).index
    for _ in range(BUDGET // BATCH):
        start = perf_counter()
        sampler.tell(rows, split.y[rows])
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


@threadpool_limits.wrap(1)
def measure() -> dict[str, list[dict]]:
    tasks, table = concept_tasks(REPORTED), []
    for name in TASKS:
        split = tasks[name](0)
        ours, rows = our_rounds(split)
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
    return {"times": table}
