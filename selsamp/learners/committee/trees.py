"""Members for tables whose columns are skewed, discrete or mostly irrelevant."""

import math

import numpy as np
from scipy.special import softmax

from selsamp.learners.committee.family import columns
from selsamp.learners.committee.grove import add_tree, grow

TREES = 100
FOREST_TRIES = 3.0  # cuts tried for a split, over the root of the number of inputs
BOOSTING_TRIES = 8.0
RATE = 0.15
DEPTH = 5
RIDGE = 0.3
SUBSAMPLE = 0.7


class Forest:
    """Randomised trees, each grown afresh at each update until its leaves are pure.

    Regression on class indicators makes the same splits as Gini's index.
    """

    def __init__(self, classes: int, effort: float, rng: np.random.Generator):
        self.classes, self.count, self.rng = classes, math.ceil(effort * TREES), rng

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Grow the trees."""
        points, table = columns(X), columns(np.c_[np.eye(self.classes)[y], np.ones(len(y))])
        tries = math.ceil(FOREST_TRIES * len(points) ** 0.5)
        self.trees = [
            grow(points, np.arange(len(y)), table, len(y), tries, 1e-6, self.rng)
            for _ in range(self.count)
        ]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The share of the trees that vote for each class."""
        votes = self._sum(X)
        return votes / votes.sum(axis=1, keepdims=True)

    def _sum(self, X: np.ndarray) -> np.ndarray:
        points, total = columns(X), np.zeros((len(X), self.classes))
        for nodes, values in self.trees:
            add_tree(nodes, values, points, total)
        return total


class Boosting(Forest):
    """Shallow trees that choose their splits, each a Newton step on the log loss so far."""

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Grow the trees."""
        points, truth = columns(X), np.eye(self.classes)[y]
        tries = math.ceil(BOOSTING_TRIES * len(points) ** 0.5)
        scores, self.trees = np.zeros(truth.shape), []
        for _ in range(self.count):
            p = softmax(scores, axis=1)
            table = columns(np.column_stack([RATE * (truth - p), (2 * p * (1 - p)).max(axis=1)]))
            rows = self.rng.permutation(len(y))[: math.ceil(SUBSAMPLE * len(y))]
            self.trees.append(grow(points, rows, table, DEPTH, tries, RIDGE, self.rng))
            add_tree(*self.trees[-1], points, scores)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The softmax of the summed trees."""
        return softmax(self._sum(X), axis=1)
