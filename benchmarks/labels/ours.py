"""The sampler on a task. An interrupted run resumes for as long as the package is unchanged."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Memory
from joblib import hash as digest

import selsamp
from benchmarks.labels.tasks import BATCH, Split
from selsamp import Pool, SelectiveSampler

CURVE_POINTS = 4000  # the test points that score each round; the final error uses them all

PACKAGE = Path(selsamp.__file__).parent
PARTS = ["*.py", "domains/*.py", "strategies/*.py", "learners/*.py", "learners/committee/**/*.py"]
SOURCE = digest([path.read_bytes() for part in PARTS for path in sorted(PACKAGE.glob(part))])
kept = Memory(PACKAGE.parent / "_build" / "bench" / SOURCE, verbose=0).cache


def rounds(
    split: Split, seed: int, budget: int, first: int = BATCH, **settings: Any
) -> Iterator[SelectiveSampler]:
    """Yield the sampler after each batch, starting from the same `first` rows as the peers."""
    sampler = SelectiveSampler(Pool(split.X), seed=seed, **settings)
    sampler.add(split.X[:first], split.y[:first])
    yield sampler
    for _ in range(first, budget, BATCH):
        rows = sampler.ask(BATCH).index
        sampler.tell(rows, split.y[rows])
        yield sampler


def final_loss(split: Split, seed: int, budget: int, **settings: Any) -> float:
    """The test loss once the budget is spent."""
    *_, sampler = rounds(split, seed, budget, **settings)
    return split.loss(sampler.predict(split.X_test))


@kept
def at_random(split: Split, seed: int) -> float:
    """The loss of the same learner, given the first rows of the shuffled pool."""
    return final_loss(split, seed, split.budget, first=split.budget)


@kept
def run(split: Split, seed: int) -> pd.DataFrame:
    """The defaults' loss and doubt at the budget, and on a concept after every round too."""
    rows = []
    for sampler in rounds(split, seed, split.budget):
        labels = len(sampler.y)
        if labels == split.budget or isinstance(split.X, np.ndarray):
            test = split.X_test[: CURVE_POINTS if labels < split.budget else None]
            error = split.loss(sampler.predict(test))
            rows.append({"seed": seed, "labels": labels, "error": error, "doubt": sampler.doubt})
    return pd.DataFrame(rows).assign(**sampler.learner.weights_)
