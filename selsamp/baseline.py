"""What a run's queries bought, beside what as many random ones would have."""

import os
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from selsamp.domains import Pool, Stream
from selsamp.running.calls import Oracle
from selsamp.sampler import SelectiveSampler
from selsamp.storage.tables import aligned
from selsamp.support.cells import as_answer, as_list
from selsamp.support.progress import progress
from selsamp.tasks import Classes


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
    queries = sampler.queries.query("status != 'pending'")
    sizes = queries.loc[~queries["audit"], "round"].value_counts(sort=False).cumsum().tolist()
    if len(sizes) < 2:
        raise ValueError("A comparison needs a sampler with at least two rounds of answers.")
    truth, asked = (
        _truth(sampler, points, labels),
        queries.sort_values("audit", kind="stable").index,
    )
    selective = _errors(sampler, asked, sizes, points, truth, sampler.seed)

    domain = sampler.domain
    if isinstance(domain, Stream):  # What the run passed over is gone, so the preview stands in.
        domain = Pool(domain.decode(domain.preview))
    shared = ~sampler.y.index.isin(asked[sizes[0] :])
    with _like(sampler, domain, sampler.seed + 1, journal) as other:
        other.add(sampler.X[shared], sampler.y[shared])
        later = [size - sizes[0] for size in sizes]
        other.run(oracle, later[-1], batch_size=later[-1], executor=executor)
    random = _errors(other, other.queries.index, later, points, truth, sampler.seed)
    return pd.DataFrame({"selective": selective, "random": random}, pd.Index(sizes, name="queries"))


def _like(sampler: SelectiveSampler, domain: Any, seed: int, journal: Any) -> SelectiveSampler:
    task = {key: value for key, value in sampler._study.task.describe().items() if key != "values"}
    return SelectiveSampler(domain, sampler.template, "random", seed, journal, **task)


def _truth(sampler: SelectiveSampler, points: Any, labels: Any) -> np.ndarray:
    """What the sampler should predict at the test points."""
    study = sampler._study
    if isinstance(points, pd.DataFrame):
        cells = aligned(points.index, labels)
    else:
        cells = aligned(range(sampler.domain.encoder.rows(points).shape[0]), as_list(labels))
    read = study.read([as_answer(cell) for cell in cells], "add")
    if None in read or not read:
        raise ValueError("The test set needs points, and a label for each. Drop those with none.")
    unknown, unmet = {*read} - {*study.state.tally}, {*study.state.tally} - {*read}
    if isinstance(study.task, Classes) and unknown and unmet:
        raise ValueError(
            f"The test labels have {sorted(unknown, key=str)} where the study has "
            f"{sorted(unmet, key=str)}. Spell them as the oracle does."
        )
    return study.task.outcomes(study.task.array(read))  # type: ignore[arg-type]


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
    replay = _like(source, source.domain, seed, None)
    told = np.zeros(len(y), dtype=bool)
    errors = []
    for size in progress(sizes, "scoring rounds"):
        new = ~y.index.isin(asked[size:]) & ~told
        replay.add(X[new], y[new])
        told |= new
        if not told.any():
            errors.append(np.nan)
        elif source._model.adapter.regression:
            errors.append(float(np.mean((replay.predict(points) - truth) ** 2)))
        else:
            errors.append(float(np.mean(replay.predict(points) != truth)))
    return errors
