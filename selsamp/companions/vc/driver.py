"""Train many unrelated networks on the backpropagation kernel, one run in each lane."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from selsamp.learners.backprop.lanes import (
    WIDTH,
    aligned_zeros,
    compiled,
    maximum,
    pointer,
    scratch,
)
from selsamp.learners.backprop.network import count_weights, step
from selsamp.learners.backprop.training import outputs

_EPOCHS_PER_CALL = 1000  # compiled code cannot be interrupted


@dataclass(frozen=True)
class Schedule:
    """Backpropagation with momentum, until every output is within `margin` of its target."""

    eta: float = 0.25
    momentum: float = 0.5
    margin: float = 0.5
    max_epochs: int = 5000

    def __post_init__(self) -> None:
        if not (self.eta > 0 and 0 <= self.momentum < 1 and 0 < self.margin <= 0.5):
            raise ValueError(f"{self} needs eta > 0, momentum in [0, 1) and margin in (0, 0.5].")
        if self.max_epochs < 1:
            raise ValueError(f"max_epochs must be 1 or more, not {self.max_epochs}.")


class Run(NamedTuple):
    """Starting weights and a training set. `name` comes back with the outcome."""

    name: Any
    weights: np.ndarray
    X: np.ndarray
    t: np.ndarray


class Outcome(NamedTuple):
    """A run's final weights, and why it ended."""

    name: Any
    weights: np.ndarray
    epochs: int
    converged: bool


@cache
def _epochs_for(sizes: tuple[int, ...]) -> Callable[..., int]:
    n_units, n_weights = sum(sizes), count_weights(sizes)

    def epochs(state: Any, data: Any, counts: Any, work: Any, rule: Any, most: int) -> int:
        """Run `most` epochs, or until some lane stays within the margin for one; return how many.

        `state` holds the weights, the velocities and the epoch's worst squared error. All lanes
        sweep `data` together in the copy `work`, and each is saved as its own examples run out.
        """
        eta, momentum, margin = rule
        a, d = scratch(n_units), scratch(n_units)
        w, velocity = pointer(work), pointer(work[n_weights:])
        shortest_first = np.argsort(counts)
        for epoch in range(most):
            for k in range(2 * n_weights):
                w[k] = pointer(state)[k]
            work[-1] = 0.0
            row, some_fit = 0, False
            for lane in shortest_first:
                while row < counts[lane]:
                    example = pointer(data[row])
                    for i in range(sizes[0]):
                        a[i] = example[i]
                    miss = step(sizes, w, a, d, example[sizes[0]], eta, (velocity, momentum))
                    w[2 * n_weights] = maximum(w[2 * n_weights], miss * miss)
                    row += 1
                if counts[lane]:
                    for k in range(len(state)):
                        state[k, lane] = work[k, lane]
                    some_fit |= state[-1, lane] < margin * margin
            if some_fit:
                return epoch + 1
        return most

    return compiled(epochs, sizes)


def train_runs(
    sizes: tuple[int, ...], runs: Iterable[Run], schedule: Schedule
) -> Iterator[Outcome]:
    """Yield each run's outcome as it ends, and give its lane to the next run.

    `runs` must come largest training set first, which keeps lanes of like length together. A run
    converges once a whole epoch, and then a pass with frozen weights, stay within the margin. Its
    outcome does not depend on the runs beside it.
    """
    waiting = iter(runs)
    if (first := next(waiting, None)) is None:
        return
    waiting, n_weights = chain([first], waiting), count_weights(sizes)
    state, work = (aligned_zeros(2 * n_weights + 1) for _ in range(2))
    data = aligned_zeros(len(first.X), sizes[0] + 1)
    counts, epochs = np.zeros(WIDTH, int), np.zeros(WIDTH, int)
    rule = tuple(np.array([schedule.eta, schedule.momentum, schedule.margin], np.float32))
    active: dict[int, Run] = {}
    while True:
        for lane, run in zip(np.flatnonzero(counts == 0).tolist(), waiting, strict=False):
            if not 0 < len(run.X) <= len(data):
                raise ValueError("Give the runs largest training set first, and none empty.")
            active[lane], counts[lane], epochs[lane] = run, len(run.X), 0
            state[:, lane] = 0.0
            state[:n_weights, lane] = run.weights
            data[: len(run.X), :, lane] = np.column_stack([run.X, run.t])
        if not active:
            return
        most = min(_EPOCHS_PER_CALL, schedule.max_epochs - int(epochs[counts > 0].max()))
        epochs += _epochs_for(sizes)(state, data, counts, work, rule, most)
        steady, spent = state[-1] < rule[2] * rule[2], epochs == schedule.max_epochs
        for lane in np.flatnonzero((counts > 0) & (steady | spent)).tolist():
            run, weights = active[lane], state[:n_weights, lane].copy()
            misses = outputs(sizes, weights[None], run.X)[:, 0] - run.t
            converged = bool(steady[lane] and np.abs(misses).max() < schedule.margin)
            if converged or spent[lane]:
                yield Outcome(active.pop(lane).name, weights, int(epochs[lane]), converged)
                counts[lane] = 0
