"""What a run's queries bought, beside what as many random ones would have."""

import os
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor

from selsamp.domains import Pool, Stream
from selsamp.running.calls import Oracle
from selsamp.sampler import SelectiveSampler
from selsamp.storage.ids import aligned
from selsamp.storage.labels import as_list, clean_classes, clean_values
from selsamp.support.progress import progress


def against_random(
    sampler: SelectiveSampler,
    oracle: Oracle,
    points: Any,
    labels: Any,
    executor: Executor | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """Test error after each round of `sampler`, and of a paired run that samples at random.

    The two share the learner and its seed, any added labels, the first round and the size of
    every later round. **The baseline calls the oracle once for each query after the first round**,
    through `executor` and into its own `journal` if these are given.

    `points` and `labels` are the test set, which must be a random sample of the domain. The error
    is the share of it misclassified, or for a regressor the mean squared error. The result has
    the columns `selective` and `random`, indexed by the number of queries.
    """
    rounds = sampler.queries.query("status != 'pending'")["round"]
    sizes = rounds.value_counts(sort=False).cumsum().tolist()
    if len(sizes) < 2:
        raise ValueError("A comparison needs a sampler with at least two rounds of answers.")
    truth = _truth(sampler, points, labels)
    selective = _errors(sampler, rounds.index, sizes, points, truth, sampler.seed)

    domain = sampler.domain
    if isinstance(domain, Stream):  # What the run passed over is gone, so the preview stands in.
        domain = Pool(pd.DataFrame(domain.preview, columns=domain.columns))
    shared = ~sampler.y.index.isin(rounds.index[sizes[0] :])
    with SelectiveSampler(domain, sampler.template, "random", sampler.seed + 1, journal) as other:
        other.add(sampler.X[shared], sampler.y[shared])
        later = [size - sizes[0] for size in sizes]
        other.run(oracle, later[-1], batch_size=later[-1], executor=executor)
    random = _errors(other, other.queries.index, later, points, truth, sampler.seed)
    return pd.DataFrame({"selective": selective, "random": random}, pd.Index(sizes, name="queries"))


def _truth(sampler: SelectiveSampler, points: Any, labels: Any) -> np.ndarray:
    """The test labels in the sampler's own spellings."""
    if isinstance(points, pd.DataFrame):
        cells = aligned(points.index, labels)
    else:
        cells = aligned(points, as_list(labels))
    clean = clean_values if is_regressor(sampler.template) else clean_classes
    cleaned = clean(cells, as_list(sampler.y))
    if None in cleaned or not cleaned:
        raise ValueError("The test set needs points, and a label for each. Drop those with none.")
    return np.array(cleaned)


def _errors(
    source: SelectiveSampler,
    asked: pd.Index,
    sizes: list[int],
    points: Any,
    truth: np.ndarray,
    seed: int,
) -> list[float]:
    """Test errors from the added labels and the first `size` queries, for each size."""
    X, y = source.X, source.y
    replay = SelectiveSampler(source.domain, source.template, "random", seed)
    told = np.zeros(len(y), dtype=bool)
    errors = []
    for size in progress(sizes, "scoring rounds"):
        new = ~y.index.isin(asked[size:]) & ~told
        replay.add(X[new], y[new])
        told |= new
        if not told.any():
            errors.append(np.nan)
        elif is_regressor(source.template):
            errors.append(float(np.mean((replay.predict(points) - truth) ** 2)))
        else:
            errors.append(float(np.mean(replay.predict(points) != truth)))
    return errors
