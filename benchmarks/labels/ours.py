"""The sampler on a task: with its defaults, or with a part of the committee taken away."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Memory
from joblib import hash as digest

import selsamp
from benchmarks.labels.tasks import BATCH, Split
from selsamp import Pool, SelectiveSampler, SGCommittee
from selsamp.learners.committee.estimator import FAMILIES
from selsamp.learners.committee.kernels import KERNELS
from selsamp.strategies.diverse import Diverse

CURVE_POINTS = 4000  # the test points that score each round; the final error uses them all


def _without(*names: str) -> dict[str, Any]:
    return {"learner": SGCommittee([name for name in FAMILIES if name not in names])}


#: The sampler's arguments for each variant.
VARIANTS: dict[str, dict[str, Any]] = {
    "defaults": {},
    "no Gaussian processes": _without(*KERNELS),
    "no shapes": _without("shapes"),
    "no networks": _without("networks"),
    "no trees": _without("trees"),
    "networks alone": {"learner": SGCommittee(["networks"])},
    "networks alone, no push": {"learner": SGCommittee(["networks"], gamma=0)},
    "no curiosity": {"strategy": Diverse(curiosity=0)},
    "margin sampling": {"strategy": "margin"},
    "random sampling": {"strategy": "random"},
}

# An interrupted benchmark resumes, for as long as the sampler and the committee are unchanged.
PACKAGE = Path(selsamp.__file__).parent
PARTS = ["*.py", "domains/*.py", "strategies/*.py", "learners/committee/**/*.py"]
SOURCE = digest([path.read_bytes() for part in PARTS for path in sorted(PACKAGE.glob(part))])
kept = Memory(PACKAGE.parent / "_build" / "bench", verbose=0).cache


def rounds(split: Split, seed: int, **settings: Any) -> Iterator[SelectiveSampler]:
    """Yield the sampler after each batch, starting from the same rows as the peers."""
    sampler = SelectiveSampler(Pool(split.X), seed=seed, **settings)
    sampler.add(split.X[:BATCH], split.y[:BATCH])
    yield sampler
    for _ in range(split.budget // BATCH - 1):
        rows = sampler.ask(BATCH).index
        sampler.tell(rows, split.y[rows])
        yield sampler


def _error(sampler: SelectiveSampler, split: Split, points: int | None = None) -> float:
    return float(np.mean(sampler.predict(split.X_test[:points]) != split.y_test[:points]))


@kept
def _run(split: Split, seed: int, settings: dict, curve: bool, source: str) -> pd.DataFrame:
    rows = []
    for sampler in rounds(split, seed, **settings):
        labels = len(sampler.y)
        if curve or labels == split.budget:
            error = _error(sampler, split, CURVE_POINTS if labels < split.budget else None)
            rows.append({"seed": seed, "labels": labels, "error": error, "doubt": sampler.doubt})
    return pd.DataFrame(rows).assign(**sampler.learner.weights_)


def run(split: Split, seed: int, variant: str = "defaults", curve: bool = False) -> pd.DataFrame:
    """Error and doubt at the budget, or after every round, with the families' final weights."""
    return _run(split, seed, VARIANTS[variant], curve, SOURCE)
