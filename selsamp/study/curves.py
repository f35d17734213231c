"""Learning curves: test error against labels, for several methods on one concept."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from selsamp.concepts.base import Concept
from selsamp.sampler import SelectiveSampler
from selsamp.strategies import Strategy
from selsamp.study.runs import repeat

Measure = Callable[[SelectiveSampler, np.ndarray, np.ndarray], Mapping[str, Any]]


@dataclass(frozen=True)
class Method:
    """A learner and a strategy (by default the learner's own), perhaps with its own batch size."""

    learner: Any
    strategy: str | Strategy | None = None
    batch_size: int | None = None


def rounds(
    concept: Concept, method: Method, sizes: Sequence[int], seed: int
) -> Iterator[SelectiveSampler]:
    """Yield one run's sampler after each batch; `sizes` are the sizes of the batches.

    The first batch is random, and the same for every method with this seed.
    """
    sampler = SelectiveSampler(concept.domain, method.learner, method.strategy, seed)
    first = concept.domain.sample(sizes[0], np.random.default_rng([seed, 1]))
    sampler.add(first, concept(first))
    yield sampler
    for size in sizes[1:]:
        batch = sampler.ask(size)
        sampler.tell(batch.index, concept(batch.to_numpy()))
        yield sampler


def learning_curve(
    concept: Concept,
    method: Method,
    seed: int,
    *,
    budget: int,
    batch_size: int,
    first: int | None = None,
    test_size: int = 10_000,
    measure: Measure | None = None,
) -> pd.DataFrame:
    """One run, a row a batch: labels, test error, share in doubt, the batch's draws and reason.

    `first` is the size of the random first batch, by default `batch_size`. `measure` adds columns.
    A learner with an `error` method scores itself, as the SG-net does to score s and g singly.
    """
    labels = [*range(first or batch_size, budget, method.batch_size or batch_size), budget]
    X = concept.domain.sample(test_size, np.random.default_rng([seed, 2]))
    y = concept(X)
    rows: list[dict[str, Any]] = []
    sizes = np.diff(labels, prepend=0).tolist()
    for m, sampler in zip(labels, rounds(concept, method, sizes, seed), strict=True):
        scores_itself = hasattr(method.learner, "error")
        error = sampler.learner.error(X, y) if scores_itself else np.mean(sampler.predict(X) != y)
        rows.append(
            {
                "labels": m,
                "error": error,
                "doubt": sampler.doubt,
                "draws": sampler.last_round.draws if rows else m,
                "reason": sampler.last_round.reason if rows else "",
                **(measure(sampler, X, y) if measure else {}),
            }
        )
    return pd.DataFrame(rows)


def learning_curves(
    concept: Concept, methods: Mapping[Any, Method], *, runs: int, seed: int, **protocol: Any
) -> pd.DataFrame:
    """`runs` of `learning_curve` for each method, sharing seeds, first batches and test points."""
    together = min(getattr(method.learner, "_together", 1) for method in methods.values())
    trial = partial(learning_curve, concept, **protocol)
    return repeat(trial, methods, runs=runs, seed=seed, together=together)
