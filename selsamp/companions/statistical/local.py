"""Locally weighted regression: a fresh fit for each point, to the examples near it."""

from abc import abstractmethod
from functools import cache
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from selsamp.companions.statistical.base import Prediction, VarianceRegressor
from selsamp.companions.statistical.moments import RIDGE, Moments, Spread

RULES = ("leave-one-out", "predictive", "variance")
OCTAVES = range(4, -7, -1)  # widths from 16, nearly one fit for all points, down to 1/64
EXAMPLES = 512  # at most this many are left out in turn, or measure the pooled noise
REFERENCE = 64  # background points at which a variance rule judges a width
LEAST_EXPONENT = -150  # no weight, squared or not, underflows to zero


class LocalRegressor(VarianceRegressor):
    """What LOESS and kernel regression share: a Gaussian kernel, and the choice of its width.

    Parameters
    ----------
    width
        The kernel's standard deviation, in standard deviations of the inputs, or a rule that
        chooses it at each fit. ``"leave-one-out"`` minimises the error on examples left out.
        ``"predictive"`` minimises the variance of a new label, noise included, over the
        background. ``"variance"`` minimises the variance of the prediction alone, which favours
        kernels that are too wide.

    Attributes
    ----------
    width_ : float
        The width in use.
    """

    def __init__(self, width: float | str = "leave-one-out") -> None:
        self.width = width

    def support(self, X: ArrayLike) -> np.ndarray:
        """The total weight of the examples about each point. One right at the point weighs 1."""
        return kernel(self._standard(X), self.X_, self.width_).sum(axis=1)

    def sensitivity(self, X: ArrayLike) -> np.ndarray:
        """How far the prediction at each point would follow a new label there, from 0 to 1."""
        points = self._standard(X)
        leverage = self._local(points, self.width_)[0].leverage(self._terms(points))
        return leverage / (1 + leverage)

    @abstractmethod
    def _terms(self, X: np.ndarray) -> np.ndarray:
        """The columns along which a local fit may slope."""

    @abstractmethod
    def _factor(self, lines: Moments, squares: Spread, X: np.ndarray, width: float) -> np.ndarray:
        """The variance of each fit at its point, for labels of unit noise."""

    def _fit(self, X: np.ndarray, Y: np.ndarray, background: np.ndarray) -> None:
        self.X_, self.Y_ = X, Y
        if self.width in RULES:
            reference = background[evenly(len(background), REFERENCE)]
            loss = cache(lambda octave: self._loss(2.0**octave, reference))
            best = min(OCTAVES, key=loss)
            self.width_ = 2.0 ** min(best + 0.5, best, best - 0.5, key=loss)
        elif isinstance(self.width, Real) and float(self.width) > 0:
            self.width_ = float(self.width)
        else:
            raise ValueError(f"width must be above 0, or one of {RULES}, but is {self.width!r}.")
        self.pooled_noise_ = pooled_noise(*self._local(X[evenly(len(X), EXAMPLES)], self.width_))

    def _loss(self, width: float, reference: np.ndarray) -> float:
        if self.width == "leave-one-out":
            rows, terms = evenly(len(self.X_), EXAMPLES), self._terms(self.X_)
            weights = kernel(self.X_[rows], self.X_, width)
            weights[np.arange(len(rows)), rows] = np.exp(2 * LEAST_EXPONENT)
            lines = Moments.fit(terms, self.Y_, weights, ridge(width))
            return np.mean((lines.line(terms[rows]) - self.Y_[rows]) ** 2)
        lines, squares = self._local(reference, width)
        factor = self._factor(lines, squares, reference, width) + (self.width == "predictive")
        return np.mean(factor @ lines.noise(pooled_noise(lines, squares)))

    def _local(self, X: np.ndarray, width: float) -> tuple[Moments, Spread]:
        """The fit about each point, and the spread of the examples under squared weights."""
        weights, terms = kernel(X, self.X_, width), self._terms(self.X_)
        lines = Moments.fit(terms, self.Y_, weights, ridge(width))
        return lines, Spread.of(terms, np.square(weights, out=weights))

    def _predict(self, X: np.ndarray) -> Prediction:
        lines, squares = self._local(X, self.width_)
        noise = lines.noise(self.pooled_noise_)
        factor = self._factor(lines, squares, X, self.width_)
        return Prediction(lines.line(self._terms(X)), factor[:, None] * noise, noise)

    def _after(self, queries: np.ndarray, lines: Moments, weight: np.ndarray) -> Moments:
        """Each fit as it is expected to be once it has taken in each query, with that `weight`."""
        label, terms = self._predict(queries), self._terms(queries)
        return lines.updated(terms[:, None], weight, label.mean[:, None], label.noise[:, None])

    def _suppose(self, query: np.ndarray) -> None:
        self.Y_ = np.vstack([self.Y_, self._predict(query).mean])
        self.X_ = np.vstack([self.X_, query])


def kernel(A: np.ndarray, B: np.ndarray, width: float) -> np.ndarray:
    """The weight of each row of `B` in the fit about each row of `A`."""
    exponents = cdist(A, B, "sqeuclidean")
    exponents *= -0.5 / width**2
    return np.exp(np.maximum(exponents, LEAST_EXPONENT, out=exponents), out=exponents)


def ridge(width: float) -> float:
    return RIDGE * min(width, 1) ** 2


def pooled_noise(lines: Moments, squares: Spread) -> np.ndarray:
    return lines.pooled_noise(np.sum(lines.n - lines.total_leverage(squares)))


def evenly(n: int, most: int) -> np.ndarray:
    """At most `most` evenly spaced positions out of `n`."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(int)
