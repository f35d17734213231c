"""Families side by side, each weighted by how well it predicted labels before it saw them."""

import numpy as np
from scipy.special import logsumexp, softmax

from selsamp.learners.committee.family import Family

FIRST_STAGE = 10
GROWTH = 1.4  # the most by which the labels grow between two stages
NEGLIGIBLE = 0.03  # a family with less weight is not consulted, and takes turns to be updated
TURNS = 2  # such families updated in a stage
TEMPER = 0.2  # below 1, since no family is exactly right and a blend of near rivals is safer


def weigh(record: np.ndarray, vagueness: np.ndarray, junior: int | None = None) -> np.ndarray:
    """Weights from the probability that each family (row) gave to each label (column).

    Recent labels count most, since a flexible family overtakes a simple one only in time. On points
    chosen for their doubt even the true model does little better than a coin, so of two families
    with equal records the one that expects less error over the domain, its `vagueness`, wins.
    The family `junior` gets half of the vote at most.
    """
    recency = np.linspace(0, 1, record.shape[1] + 1)[1:] ** 2
    merits = TEMPER * np.log(0.001 + record) @ recency - 2 * np.log(vagueness + 0.05)
    if junior is not None and len(merits) > 1:
        merits[junior] = min(merits[junior], logsumexp(np.delete(merits, junior)))
    weights = softmax(merits)
    weights[weights < NEGLIGIBLE] = 0
    return weights / weights.sum()


class Panel:
    """Feeds labels to the families in stages, testing them on each stage first."""

    def __init__(self, families: list[Family], junior: int | None):
        self.families, self.junior = families, junior
        self.seen = np.zeros(len(families), dtype=int)
        self.record = np.empty((len(families), 0))
        self.vagueness = np.ones(len(families))
        self.weights = np.ones(len(families)) / len(families)

    def learn(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Take in the rows beyond those already seen."""
        while (start := self.seen.max()) < len(y):
            end = min(len(y), max(start + FIRST_STAGE, int(GROWTH * start), len(y) // 8))
            if start:
                truth = np.arange(end - start), y[start:end]
                marks = [family.predict_proba(X[start:end])[truth] for family in self.families]
                self.record = np.hstack([self.record, marks])
            for k in self._due(end):
                self.families[k].update(X[:end], y[:end], background)
                self.vagueness[k] = (
                    1 - self.families[k].predict_proba(background[:256]).max(1).mean()
                )
                self.seen[k] = end
            self.weights = weigh(self.record, self.vagueness, self.junior)

    def _due(self, labels: int) -> list[int]:
        """The families with weight, those far behind, and those that have waited longest."""
        due = (self.weights > 0) | (GROWTH * self.seen < labels)
        waiting = [k for k in np.argsort(self.seen, kind="stable") if not self.weights[k]]
        due[waiting[:TURNS]] = True
        return np.flatnonzero(due).tolist()

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The weighted mean of the families' probabilities."""
        pairs = zip(self.weights, self.families, strict=True)
        return np.sum([weight * family.predict_proba(X) for weight, family in pairs if weight], 0)
