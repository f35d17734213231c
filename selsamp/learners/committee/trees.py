"""Members for tables whose columns are skewed, discrete or mostly irrelevant."""

import math

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

TREES = 50


class Trees:
    """Extremely randomised trees, grown afresh at each update."""

    def __init__(self, classes: int, effort: float, rng: np.random.Generator):
        self.classes = classes
        self.forest = ExtraTreesClassifier(
            math.ceil(effort * TREES), random_state=np.random.RandomState(rng.integers(2**32))
        )

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Grow the forest."""
        self.forest.fit(X, y)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The share of the trees that vote for each class."""
        shares = np.zeros((len(X), self.classes))
        shares[:, self.forest.classes_] = self.forest.predict_proba(X)
        return shares
