"""What the committee asks of each family of models."""

from typing import Protocol

import numpy as np


class Family(Protocol):
    """Like models that learn together. Inputs are scaled, and classes are numbered from 0."""

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Go on learning from `X` and `y`, which begin with the rows of the last update."""

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The probability of each class, shape (n, classes)."""


def one_against_rest(y: np.ndarray, classes: int) -> np.ndarray:
    """Signs for each two-class problem, shape (problems, n). Two classes make one problem."""
    targets = np.arange(classes) if classes > 2 else np.array([1])
    return np.where(y == targets[:, None], 1.0, -1.0)


def join_problems(chances: np.ndarray) -> np.ndarray:
    """Class probabilities (n, classes) from each problem's chance of a plus (problems, n)."""
    if len(chances) == 1:
        return np.column_stack([1 - chances[0], chances[0]])
    chances = chances.clip(1e-9, 1 - 1e-9)
    odds = chances / (1 - chances)  # exactly one class is right
    return (odds / odds.sum(axis=0)).T


def columns(X: np.ndarray) -> np.ndarray:
    """The rows of `X` as columns in single precision, which is how compiled code takes them."""
    return np.ascontiguousarray(X.T, dtype=np.float32)
