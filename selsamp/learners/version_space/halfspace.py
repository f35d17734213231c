"""The exact region of uncertainty of halfspaces, the concepts of a single unit."""

import numpy as np
from scipy.linalg import orth
from scipy.optimize import nnls


def halfspace_doubt(X: np.ndarray, y: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Which `points` two halfspaces that fit the examples `X` and their 0/1 labels `y` differ on.

    Give each row a bias coordinate and negate the negative examples. By Farkas' lemma a point is
    settled exactly when it, or its negation, is a non-negative combination of the examples. Some
    halfspace must fit them.
    """
    rows = np.vstack([X, points])
    # A change of basis keeps every combination, and lets one tolerance serve at any scale.
    rows = orth(np.column_stack([rows, np.ones(len(rows))]))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    examples = rows[: len(X)].T * np.where(y, 1, -1)
    return np.array(
        [all(nnls(examples, side)[1] > 1e-7 for side in (row, -row)) for row in rows[len(X) :]],
        dtype=bool,
    )
