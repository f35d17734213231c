"""The version space of balls about the origin, whose region is a shell in any dimension."""

import numpy as np

from selsamp.learners.version_space.base import VersionSpace


class ExactBall(VersionSpace):
    """All balls centred on the origin that fit the labels: a threshold on the radius.

    Parameters
    ----------
    positive
        The label of points inside the ball.

    Attributes
    ----------
    inner_ : float
        The radius of the farthest positive example, or minus infinity.
    outer_ : float
        That of the nearest negative one, or infinity. The shell strictly between is in doubt.
    """

    def _narrow(self, positives: np.ndarray, negatives: np.ndarray) -> None:
        self.inner_ = np.linalg.norm(positives, axis=1).max(initial=-np.inf)
        self.outer_ = np.linalg.norm(negatives, axis=1).min(initial=np.inf)

    def _in_s(self, X: np.ndarray) -> np.ndarray:
        return np.linalg.norm(X, axis=1) <= self.inner_

    def _may_be_positive(self, X: np.ndarray) -> np.ndarray:
        return np.linalg.norm(X, axis=1) < self.outer_


class SupersetBall(ExactBall):
    """Doubts too much: everything outside s and inside the bounding box of the shell."""

    def _may_be_positive(self, X: np.ndarray) -> np.ndarray:
        return (np.abs(X) < self.outer_).all(axis=1)
