"""The paper's four tasks, and the test errors of networks trained on them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from selsamp.companions.vc.driver import Run, Schedule, train_runs
from selsamp.learners.backprop.estimator import random_weights
from selsamp.learners.backprop.network import count_weights
from selsamp.learners.backprop.training import outputs


@dataclass(frozen=True)
class Task:
    """Is the sum of the inputs over half its range? Inputs are bits, or uniform if `real`.

    With `xor`, the last input is a bit that stays out of the sum and flips the answer. `sizes` is
    the shape of the network that learns the task.
    """

    sizes: tuple[int, ...]
    real: bool
    xor: bool

    @property
    def weights(self) -> int:
        """The network's weights and biases, which stand in for its VC dimension."""
        return count_weights(self.sizes)

    def sample(self, m: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Inputs, coded from -1/2 to 1/2, and their 0/1 labels."""
        X = rng.random((m, self.sizes[0]), np.float32) - 0.5
        bits = slice(self.sizes[0] - self.xor if self.real else 0, None)
        X[:, bits] = np.copysign(0.5, X[:, bits])
        labels = (X[:, :-1].sum(axis=1) > 0) ^ (X[:, -1] > 0) if self.xor else X.sum(axis=1) > 0
        return X, labels.astype(int)


TASKS = {
    "majority": Task((50, 1), real=False, xor=False),
    "threshold": Task((50, 1), real=True, xor=False),
    "majority-XOR": Task((26, 3, 1), real=False, xor=True),
    "threshold-XOR": Task((26, 3, 1), real=True, xor=True),
}


def generalisation(
    task: Task,
    labels: Iterable[int],
    runs: int,
    seed: int,
    schedule: Schedule,
    test_size: int = 2048,
) -> pd.DataFrame:
    """Train `runs` networks for each number of `labels`, each on a fresh sample from a fresh start.

    Each row is one network: labels, network, epochs, converged, and its error on fresh points.
    """

    def problems() -> Iterator[Run]:
        for m in sorted(labels, reverse=True):
            for network in range(runs):
                rng = np.random.default_rng([seed, m, network])
                start = random_weights(task.sizes, (), rng)
                yield Run((m, network, rng), start, *task.sample(m, rng))

    rows = []
    outcomes = train_runs(task.sizes, problems(), schedule)
    for (m, network, rng), weights, epochs, converged in outcomes:
        X, t = task.sample(test_size, rng)
        error = np.mean((outputs(task.sizes, weights[None], X)[:, 0] > 0.5) != t)
        rows.append((m, network, epochs, converged, error))
    table = pd.DataFrame(rows, columns=["labels", "network", "epochs", "converged", "error"])
    return table.sort_values(["labels", "network"], ignore_index=True)
