"""Fits as jobs that wait for lanes. What a job learns does not depend on the jobs beside it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from selsamp.learners.backprop.epochs import EXAMPLES, NOTES, SIDE, TOTAL, WORST, epochs_for
from selsamp.learners.backprop.lanes import WIDTH, aligned_zeros, compiled, pointer, scratch
from selsamp.learners.backprop.network import count_weights, forward
from selsamp.support.turns import wait_for

# Compiled code cannot be interrupted, so one call visits at most about this many weights.
_WORK_PER_CALL = 320_000_000


@dataclass(frozen=True)
class Rule:
    """The constants of the training rule. With `gamma = 0` it is plain backpropagation."""

    eta: float
    theta: float
    gamma: float = 0.0
    absolute: bool = False


class Trained(NamedTuple):
    """For each network: its best restart's weights, its epochs, and whether it fitted."""

    weights: np.ndarray
    epochs: np.ndarray
    fitted: np.ndarray
    updates: int


@cache
def _outputs_for(sizes: tuple[int, ...]) -> Callable[..., None]:
    n_units = sum(sizes)

    def outputs(weights: Any, X: Any, batch: Any, out: Any) -> None:
        """Here the lanes hold one network and a different point each."""
        a = scratch(n_units)
        for block in range(len(out)):
            for lane in range(min(WIDTH, len(X) - block * WIDTH)):
                for i in range(sizes[0]):
                    batch[i, lane] = X[block * WIDTH + lane, i]
            for i in range(sizes[0]):
                a[i] = pointer(batch)[i]
            pointer(out)[block] = forward(sizes, pointer(weights), a)

    return compiled(outputs, sizes)


def outputs(sizes: tuple[int, ...], weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The outputs, shape (n, networks), of the networks whose weights are the rows of `weights`."""
    X = np.ascontiguousarray(X, np.float32)
    lanes, batch = aligned_zeros(count_weights(sizes)), aligned_zeros(sizes[0])
    out = aligned_zeros(len(weights), -(-len(X) // WIDTH))
    for network, result in zip(weights, out, strict=True):
        lanes[:] = network[:, None]
        _outputs_for(sizes)(lanes, X, batch, result)
    return out.reshape(len(weights), -1)[:, : len(X)].T


def train(
    sizes: tuple[int, ...],
    starts: np.ndarray,
    X: np.ndarray,
    t: np.ndarray,
    background: np.ndarray,
    rule: Rule,
    max_epochs: int,
    rng: np.random.Generator,
) -> Trained:
    """Train from `starts`, shape (networks, restarts, weights), until each network has one fit.

    Network 0 takes background points as negative, and network 1 as positive. A network none of
    whose restarts fits within `max_epochs` keeps the weights with the least squared error at any
    pause in training, since the last step alone can throw a good network far off.
    """
    networks, restarts, _ = starts.shape
    table = np.zeros((len(X) + len(background), sizes[0] + 1), np.float32)
    table[: len(X), :-1], table[: len(X), -1], table[len(X) :, :-1] = X, t, background
    task = _Task((sizes, rule, restarts), table, len(X), int(rng.integers(2**62)), max_epochs)
    jobs = [_Job(task, side, starts[side]) for side in range(networks)]
    wait_for(jobs, _advance)
    epochs, fitted = np.array([job.epochs for job in jobs]), np.array([job.fitted for job in jobs])
    updates = int(epochs.sum()) * restarts * len(X) * (2 if rule.gamma else 1)
    return Trained(np.array([job.kept for job in jobs]), epochs, fitted, updates)


class _Task(NamedTuple):
    """What the networks of one fit have in common. Only jobs of one `kind` can share a vector."""

    kind: tuple[tuple[int, ...], Rule, int]
    table: np.ndarray
    examples: int
    key: int
    max_epochs: int


class _Job:
    """One network in training. `state` has a row for each restart, laid out as `epochs` says."""

    def __init__(self, task: _Task, side: int, starts: np.ndarray) -> None:
        restarts, n = starts.shape
        self.task, self.state = task, np.zeros((restarts, n + NOTES + task.table.shape[1]), "f4")
        self.weights, self.notes = self.state[:, :n], self.state[:, n:].T
        self.weights[:], self.notes[EXAMPLES], self.notes[SIDE] = starts, task.examples, side
        self.notes[WORST] = np.inf
        self.kept, self.least = np.zeros(n, np.float32), np.inf
        self.epochs, self.fitted, self.done = 0, False, False
        self.longest = max(1, _WORK_PER_CALL // (task.examples * n * max(restarts, 16)))
        self.pause = min(50, self.longest, task.max_epochs)
        background = len(task.table) - task.examples
        self.plan = task.table.ctypes.data, task.examples, background, task.key

    def review(self, epochs: int, state: np.ndarray, fitted: bool) -> None:
        """Take the outcome of more epochs. Keep a fit, or at a pause the best weights so far."""
        self.state[:], self.epochs, self.fitted = state, self.epochs + epochs, fitted
        self.done = fitted or self.epochs == self.task.max_epochs
        if fitted:
            self.kept = self.weights[self.notes[WORST].argmin()]
        elif self.epochs == self.pause:
            if (errors := self.notes[TOTAL]).min() < self.least:
                self.kept, self.least = self.weights[errors.argmin()].copy(), errors.min()
            self.pause += min(50 + self.epochs, self.longest, self.task.max_epochs - self.epochs)


def _advance(waiting: list[_Job]) -> None:
    """Fill the lanes from the waiting jobs, and train until one of them is done."""
    [(kind, _)] = Counter(job.task.kind for job in waiting).most_common(1)
    sizes, rule, restarts = kind
    # An epoch lasts as long as its longest training set. Taking the shortest first keeps like with
    # like, and keeps runs that add labels batch by batch in step to the end.
    alike = sorted((job for job in waiting if job.task.kind == kind), key=lambda j: j.task.examples)
    jobs = alike[: max(1, WIDTH // restarts)]
    block, lane = np.divmod(np.arange(len(jobs) * restarts).reshape(-1, restarts), WIDTH)
    state = aligned_zeros(block.max() + 1, jobs[0].state.shape[1])
    state[block, :, lane] = [job.state for job in jobs]
    masks = aligned_zeros(len(jobs))
    np.put_along_axis(masks, lane, 1.0, axis=1)
    plan = np.array([(*job.plan, job.epochs) for job in jobs], np.int64)
    constants = (*np.array(astuple(rule)[:3], np.float32), rule.absolute)
    while not any(job.done for job in jobs):
        most = int(min(job.pause - job.epochs for job in jobs))
        epochs = epochs_for(sizes)(state, masks, plan, constants, most)
        plan[:, -1] += epochs
        states = state[block, :, lane]
        worst = states[..., count_weights(sizes) + WORST]
        for job, own, fits in zip(jobs, states, worst < constants[1], strict=True):
            job.review(epochs, own, bool(fits.any()))
