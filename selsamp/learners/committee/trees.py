"""Members for tables whose columns are skewed, discrete or mostly irrelevant."""

import math

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

TREES = 64


class Trees:
    """Extremely randomised trees, grown afresh at each update.

    Regression on class indicators makes the same splits as Gini's index. The trees are used singly
    because at these sizes a scikit-learn forest spends most of its time checking its input.
    """

    def __init__(self, classes: int, effort: float, rng: np.random.Generator):
        self.classes = classes
        state = np.random.RandomState(rng.integers(2**32))
        self.trees = [
            ExtraTreeRegressor(max_features="sqrt", random_state=state)
            for _ in range(math.ceil(effort * TREES))
        ]

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Grow the trees."""
        points, indicators = np.asfortranarray(X, dtype=np.float32), np.eye(self.classes)[y]
        with config_context(skip_parameter_validation=True):
            for tree in self.trees:
                tree.fit(points, indicators, check_input=False)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The share of the trees that vote for each class."""
        points = np.ascontiguousarray(X, dtype=np.float32)
        return np.mean([tree.tree_.predict(points)[..., 0] for tree in self.trees], axis=0)
