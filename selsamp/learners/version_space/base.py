"""What the exact learners share: labels, checks, and the meaning of doubt."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data


class VersionSpace(ClassifierMixin, BaseEstimator, ABC):
    """Keeps every concept that fits the labels, and predicts with the most specific one."""

    default_strategy = "filter"

    def __init__(self, positive: object = 1) -> None:
        self.positive = positive

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Rule out the concepts that contradict the labelled examples.

        Raises `ValueError` if none is left.
        """
        points, labels = validate_data(self, X, y, dtype=float)
        self.classes_ = np.unique(labels)
        if (self.classes_ != self.positive).sum() > 1:
            raise ValueError(
                f"The labels are {self.classes_.tolist()}, but {type(self).__name__} takes "
                f"{self.positive!r} and one other. Name the concept's own label with `positive=`."
            )
        is_positive = labels == self.positive
        self._narrow(points[is_positive], points[~is_positive])
        if self._in_s(points[~is_positive]).any():
            raise ValueError(
                f"No concept of {type(self).__name__} fits these labels: a negative example lies "
                "among the positive ones. Correct the labels, or use a learner that tolerates "
                "noise and other shapes, such as SGCommittee."
            )
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The labels under s, the most specific consistent concept, or the only label yet seen."""
        inside = self._in_s(self._checked(X))
        is_positive = self.classes_ == self.positive
        return self.classes_[np.where(inside, is_positive.argmax(), is_positive.argmin())]

    def in_doubt(self, X: ArrayLike) -> np.ndarray:
        """Whether each row lies in the learner's region of uncertainty."""
        points = self._checked(X)
        doubtful = self._may_be_positive(points)
        doubtful[doubtful] = ~self._in_s(points[doubtful])
        return doubtful

    def _checked(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=float, reset=False)

    @abstractmethod
    def _narrow(self, positives: np.ndarray, negatives: np.ndarray) -> None:
        """Store whatever describes the concepts that fit these examples."""

    @abstractmethod
    def _in_s(self, X: np.ndarray) -> np.ndarray:
        """Which rows every such concept calls positive."""

    @abstractmethod
    def _may_be_positive(self, X: np.ndarray) -> np.ndarray:
        """Which rows at least one of them calls positive, or an approximation to that."""
