"""The version space of rectangles, and two approximations to its region of uncertainty."""

import numpy as np

from selsamp.learners.version_space.base import VersionSpace


class ExactRectangle(VersionSpace):
    """All axis-parallel rectangles that fit the labels, in any dimension.

    The most specific, s, is the bounding box of the positive examples. Each negative example casts
    a shadow away from s: the points that no rectangle can reach without taking in that example.
    The region of uncertainty is what lies neither in s nor in a shadow.

    Parameters
    ----------
    positive
        The label of points inside the rectangle.

    Attributes
    ----------
    s_ : ndarray of shape (2, d)
        The low and the high corner of s; infinite and the wrong way round while s is empty.
    shadows_ : ndarray of shape (negatives, 2, d)
        The corners of each shadow, infinite where it is unbounded.
    reach_ : ndarray of shape (2, d)
        How far each face of s can move on its own before it meets a negative example.
    """

    def _narrow(self, positives: np.ndarray, negatives: np.ndarray) -> None:
        low, high = positives.min(axis=0, initial=np.inf), positives.max(axis=0, initial=-np.inf)
        above, below = negatives > high, negatives < low
        self.s_ = np.array([low, high])
        self.shadows_ = np.stack(
            [np.where(above, negatives, -np.inf), np.where(below, negatives, np.inf)], axis=1
        )
        # Only an example that lies beyond one face and no other can stop that face.
        self._facing = above.sum(axis=1) + below.sum(axis=1) == 1
        facing = self._facing[:, None]
        self.reach_ = np.array(
            [
                negatives.max(axis=0, where=facing & below, initial=-np.inf),
                negatives.min(axis=0, where=facing & above, initial=np.inf),
            ]
        )

    def _in_s(self, X: np.ndarray) -> np.ndarray:
        return _within(X, *self.s_)

    def _in_reach(self, X: np.ndarray) -> np.ndarray:
        return ((self.reach_[0] < X) & (self.reach_[1] > X)).all(axis=1)

    def _may_be_positive(self, X: np.ndarray) -> np.ndarray:
        # `reach_` stands for the shadows of all facing examples at once. Few rows get past it and
        # lie outside s, and only those need be tried against the other shadows.
        possible = self._in_reach(X)
        rows = np.flatnonzero(possible & ~self._in_s(X))
        points = X[rows]
        for shadow in self.shadows_[~self._facing]:
            possible[rows[_within(points, *shadow)]] = False
        return possible


class SupersetRectangle(ExactRectangle):
    """Doubts too much: everything outside s and inside the bounding box of the exact region.

    That box is `reach_`. It ignores the shadows that fall on its edges and corners.
    """

    def _may_be_positive(self, X: np.ndarray) -> np.ndarray:
        return self._in_reach(X)


class SubsetRectangle(ExactRectangle):
    """Doubts too little: only where s differs from one other consistent rectangle, g.

    g is s stretched along one axis as far as the negative examples allow. Until there is a
    positive example, the region is the exact one.

    Parameters
    ----------
    axis
        The axis to stretch along, or None to draw it afresh whenever the labels grow.
    positive
        The label of points inside the rectangle.
    random_state
        Seeds the choice of axis.

    Attributes
    ----------
    axis_ : int
        The axis in use.
    """

    def __init__(
        self, axis: int | None = None, positive: object = 1, random_state: int = 0
    ) -> None:
        self.axis = axis
        self.positive = positive
        self.random_state = random_state

    def _narrow(self, positives: np.ndarray, negatives: np.ndarray) -> None:
        super()._narrow(positives, negatives)
        d = self.n_features_in_
        if self.axis not in (None, *range(d)):
            raise ValueError(f"axis={self.axis!r} does not exist; give 0 to {d - 1}, or None.")
        rng = np.random.default_rng([self.random_state, len(positives) + len(negatives)])
        self.axis_ = int(rng.integers(d) if self.axis is None else self.axis)

    def _may_be_positive(self, X: np.ndarray) -> np.ndarray:
        if np.isinf(self.s_).any():
            return super()._may_be_positive(X)
        others = np.arange(self.n_features_in_) != self.axis_
        return self._in_reach(X) & _within(X[:, others], *self.s_[:, others])


def _within(X: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.all((low <= X) & (high >= X), axis=1)
