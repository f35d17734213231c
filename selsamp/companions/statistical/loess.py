"""Locally weighted regression: a fresh straight line for each point asked about."""

from functools import cache
from numbers import Real

import numpy as np
from scipy.spatial.distance import cdist

from selsamp.companions.statistical.base import Prediction, VarianceRegressor
from selsamp.companions.statistical.moments import RIDGE, Moments, Spread, apply, dot, quadratic

RULES = ("leave-one-out", "predictive", "variance")
OCTAVES = range(4, -7, -1)  # widths from 16, nearly one straight line, down to 1/64
EXAMPLES = 512  # at most this many are left out in turn, or measure the pooled noise
REFERENCE = 64  # background points at which a variance rule judges a width
MOST_INPUTS = 64  # each line inverts a matrix of the inputs, so time grows with their cube
LEAST_EXPONENT = -150  # no weight, squared or not, underflows to zero


class Loess(VarianceRegressor):
    """Local linear regression with a Gaussian kernel, in at most 64 inputs.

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

    def _fit(self, X: np.ndarray, Y: np.ndarray, background: np.ndarray) -> None:
        if X.shape[1] > MOST_INPUTS:
            raise ValueError(
                f"Loess takes at most {MOST_INPUTS} inputs, and these points have {X.shape[1]}. "
                "Reduce them first, as with PCA, or use another regressor."
            )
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
            rows = evenly(len(self.X_), EXAMPLES)
            weights = kernel(self.X_[rows], self.X_, width)
            weights[np.arange(len(rows)), rows] = np.exp(2 * LEAST_EXPONENT)
            lines = Moments.fit(self.X_, self.Y_, weights, ridge(width))
            return np.mean((lines.line(self.X_[rows]) - self.Y_[rows]) ** 2)
        lines, squares = self._local(reference, width)
        factor = sensitivity(lines, squares, reference, width) + (self.width == "predictive")
        return np.mean(factor @ lines.noise(pooled_noise(lines, squares)))

    def _local(self, X: np.ndarray, width: float) -> tuple[Moments, Spread]:
        """The line about each point, and the spread of the examples under squared weights."""
        weights = kernel(X, self.X_, width)
        return Moments.fit(self.X_, self.Y_, weights, ridge(width)), Spread.of(self.X_, weights**2)

    def _predict(self, X: np.ndarray) -> Prediction:
        lines, squares = self._local(X, self.width_)
        noise = lines.noise(self.pooled_noise_)
        factor = sensitivity(lines, squares, X, self.width_)
        return Prediction(lines.line(X), factor[:, None] * noise, noise)

    def _expected(self, queries: np.ndarray, reference: np.ndarray) -> np.ndarray:
        lines, squares = self._local(reference, self.width_)
        label, query = self._predict(queries), queries[:, None]
        weight = kernel(queries, reference, self.width_)
        after = lines.updated(query, weight, label.mean[:, None], label.noise[:, None])
        direction = apply(after.precision, reference - after.x_mean)
        influence = weight * (1 / after.n + dot(direction, query - after.x_mean))
        factor = sensitivity(after, squares, reference, self.width_) + influence**2
        return apply(after.noise(self.pooled_noise_), factor)

    def _suppose(self, query: np.ndarray) -> None:
        self.Y_ = np.vstack([self.Y_, self._predict(query).mean])
        self.X_ = np.vstack([self.X_, query])


def kernel(A: np.ndarray, B: np.ndarray, width: float) -> np.ndarray:
    """The weight of each row of `B` in the line about each row of `A`."""
    return np.exp(np.maximum(cdist(A, B, "sqeuclidean") / (-2 * width**2), LEAST_EXPONENT))


def ridge(width: float) -> float:
    return RIDGE * min(width, 1) ** 2


def sensitivity(lines: Moments, squares: Spread, X: np.ndarray, width: float) -> np.ndarray:
    """The variance of each line at its point, for labels of unit noise.

    A prediction is a weighted sum of labels, and this is the sum of the squared weights. The ridge
    counts as noisy evidence too, so that an unexplored direction has high variance, not none.
    """
    direction = apply(lines.precision, X - lines.x_mean)
    centre = 1 / lines.n + dot(direction, squares.mean - lines.x_mean)
    scatter = squares.scatter + ridge(width) * np.eye(X.shape[1])
    return squares.n * centre**2 + quadratic(scatter, direction)


def pooled_noise(lines: Moments, squares: Spread) -> np.ndarray:
    return lines.pooled_noise(np.sum(lines.n - lines.total_leverage(squares)))


def evenly(n: int, most: int) -> np.ndarray:
    """At most `most` evenly spaced positions out of `n`."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(int)
