"""What the regressors share: checks, units, and the public methods."""

from abc import ABC, abstractmethod
from copy import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

ROWS = 1024  # points predicted at a time, which bounds the memory used
CANDIDATES = 64  # candidates scored at a time


class Prediction(NamedTuple):
    """What a regressor believes about some points, each of shape (n, k)."""

    mean: np.ndarray
    variance: np.ndarray  # of the mean, had the examples' noise been drawn afresh
    noise: np.ndarray  # variance of a label about the true mean


def varies(table: np.ndarray) -> np.ndarray:
    return (table != table[0]).any(axis=0)


class Units(NamedTuple):
    """The mean and standard deviation of each column. A constant column is only centred."""

    centre: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, table: np.ndarray) -> Self:
        return cls(table.mean(axis=0), np.where(varies(table), table.std(axis=0), 1.0))

    def standardise(self, table: np.ndarray) -> np.ndarray:
        return (table - self.centre) / self.scale


class VarianceRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator, ABC):
    """A regressor that knows its variance, and the variance it expects after a query.

    Inputs and outputs may be in any units, and constant inputs are ignored. Results have one column
    for each output, or are one-dimensional if `y` was. Subclasses work in standard units.
    """

    default_strategy = "variance"

    def fit(self, X: ArrayLike, y: ArrayLike, background: ArrayLike | None = None) -> Self:
        """Learn from one or more examples.

        `background` is a sample of the inputs that matter; by default, `X`.
        It sets the inputs' scales, which the examples of an active learner would distort.
        """
        inputs, labels = validate_data(self, X, y, dtype=float, multi_output=True, y_numeric=True)
        Y = np.asarray(labels, dtype=float).reshape(len(inputs), -1)
        sample = inputs if background is None else self._checked(background)
        varying = varies(np.vstack([inputs, sample]))
        self.columns_ = varying if varying.any() else ~varying
        self.label_shape_ = labels.shape[1:]
        inputs, sample = inputs[:, self.columns_], sample[:, self.columns_]
        self.x_units_, self.y_units_ = Units.of(sample), Units.of(Y)
        standardise = self.x_units_.standardise
        self._fit(standardise(inputs), self.y_units_.standardise(Y), standardise(sample))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The predicted outputs."""
        return self._shaped(self._at(X).mean * self.y_units_.scale + self.y_units_.centre)

    def variance(self, X: ArrayLike) -> np.ndarray:
        """The estimated variance of `predict(X)`. It leaves out the learner's bias."""
        return self._shaped(self._at(X).variance * self.y_units_.scale**2)

    def noise(self, X: ArrayLike) -> np.ndarray:
        """The estimated variance of a label about its mean. Add `variance` for a new label's."""
        return self._shaped(self._at(X).noise * self.y_units_.scale**2)

    def expected_variance(self, candidates: ArrayLike, reference: ArrayLike) -> np.ndarray:
        """For each candidate, the mean variance at `reference` expected once it is labelled."""
        queries, points = self._standard(candidates), self._standard(reference)
        total = np.zeros((len(queries), len(self.y_units_.scale)))
        for some in gen_batches(len(queries), CANDIDATES):
            for rows in gen_batches(len(points), ROWS // 4):
                total[some] += self._expected(queries[some], points[rows])
        return self._shaped(total / len(points) * self.y_units_.scale**2)

    def supposing(self, X: ArrayLike) -> Self:
        """A copy that has been told that the label of each point is what it predicts there.

        Its variance is lower about those points, so that its next query goes elsewhere.
        """
        supposed = copy(self)
        for point in self._standard(X):
            supposed._suppose(point[None])
        return supposed

    @abstractmethod
    def _fit(self, X: np.ndarray, Y: np.ndarray, background: np.ndarray) -> None: ...

    @abstractmethod
    def _predict(self, X: np.ndarray) -> Prediction: ...

    @abstractmethod
    def _expected(self, queries: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """The expected variance after each query, summed over the reference points."""

    @abstractmethod
    def _suppose(self, query: np.ndarray) -> None:
        """Take in one query, shape (1, d). Rebind attributes: the arrays belong to the original."""

    def _checked(self, X: ArrayLike) -> np.ndarray:
        return validate_data(self, X, dtype=float, reset=False)

    def _standard(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.x_units_.standardise(self._checked(X)[:, self.columns_])

    def _at(self, X: ArrayLike) -> Prediction:
        points = self._standard(X)
        parts = [self._predict(points[rows]) for rows in gen_batches(len(points), ROWS)]
        return Prediction(*np.concatenate(parts, axis=1))

    def _shaped(self, values: np.ndarray) -> np.ndarray:
        return values.reshape(-1, *self.label_shape_)
