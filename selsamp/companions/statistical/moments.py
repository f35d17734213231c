"""Weighted straight-line fits, and what one more example does to them.

Leading axes broadcast, so one object holds a fit for each Gaussian, or for each pair of a
candidate and a reference point. The last axes are d inputs and k outputs.
"""

from typing import NamedTuple, Self

import numpy as np

TINY = 1e-6
RIDGE = 0.01  # as if this much weight lay one kernel width away, level with the mean


class Spread(NamedTuple):
    """The total weight, mean and scatter (weight times covariance) of weighted points."""

    n: np.ndarray  # (...)
    mean: np.ndarray  # (..., d)
    scatter: np.ndarray  # (..., d, d)

    @classmethod
    def of(cls, points: np.ndarray, weights: np.ndarray) -> Self:
        """Summarise `points` (m, d) once for each row of `weights` (..., m)."""
        m, d = points.shape
        n = weights.sum(-1)
        mean = weights @ points / n[..., None]
        products = weights @ outer(points, points).reshape(m, d * d)
        return cls(n, mean, products.reshape(*n.shape, d, d) - outer(n[..., None] * mean, mean))


class Moments(NamedTuple):
    """A weighted least-squares line, held as the moments that a new example changes."""

    n: np.ndarray  # (...) total weight
    x_mean: np.ndarray  # (..., d)
    y_mean: np.ndarray  # (..., k)
    precision: np.ndarray  # (..., d, d) inverse of the inputs' scatter plus the ridge
    slope: np.ndarray  # (..., d, k)
    residual: np.ndarray  # (..., k) weighted sum of squared residuals, plus the ridge's penalty

    @classmethod
    def fit(cls, X: np.ndarray, Y: np.ndarray, weights: np.ndarray, ridge: float) -> Self:
        """Fit one line to `X` (m, d) and `Y` (m, k) for each row of `weights` (..., m)."""
        d = X.shape[1]
        n, mean, scatter = Spread.of(np.hstack([X, Y]), weights)
        precision = np.linalg.inv(scatter[..., :d, :d] + ridge * np.eye(d))
        slope = precision @ scatter[..., :d, d:]
        total = np.einsum("...kk->...k", scatter[..., d:, d:])
        residual = np.maximum(total - (slope * scatter[..., :d, d:]).sum(-2), 0)
        return cls(n, mean[..., :d], mean[..., d:], precision, slope, residual)

    def line(self, x: np.ndarray) -> np.ndarray:
        """The fitted outputs at `x`."""
        return self.y_mean + apply(self.slope, x - self.x_mean)

    def leverage(self, x: np.ndarray) -> np.ndarray:
        """The paper's (1 + u) / n, where u is the squared Mahalanobis distance of `x`."""
        return 1 / self.n + quadratic(self.precision, x - self.x_mean)

    def total_leverage(self, points: Spread) -> np.ndarray:
        """The weighted sum of `leverage` over some points, from their moments alone."""
        within = np.einsum("...ij,...ij->...", self.precision, points.scatter)
        return points.n * self.leverage(points.mean) + within

    def pooled_noise(self, freedom: float) -> np.ndarray:
        """The noise of a row of fits with `freedom` degrees of freedom left between them.

        With none left it is 1, the whole variance of a standardised output.
        """
        return (self.residual.sum(0) + TINY) / (max(freedom, 0) + TINY)

    def noise(self, pooled: np.ndarray) -> np.ndarray:
        """The residual variance, counting the `pooled` noise of all fits as one more example.

        Without that example, a line through two points would report no noise and no variance.
        """
        return (self.residual + pooled) / (self.n[..., None] + 1)

    def updated(
        self, x: np.ndarray, weight: np.ndarray, y: np.ndarray, variance: np.ndarray | float
    ) -> "Moments":
        """The expected moments after an example at `x` whose label has mean `y` and `variance`.

        This is the paper's update, with the inverse carried along by the Sherman-Morrison formula.
        """
        n = self.n + weight
        share = (weight / n)[..., None]
        offset, surprise = x - self.x_mean, y - self.line(x)
        direction = apply(self.precision, offset)
        pull = self.n[..., None] * share
        gain = pull / (1 + pull * dot(direction, offset)[..., None])
        return Moments(
            n=n,
            x_mean=self.x_mean + share * offset,
            y_mean=self.y_mean + share * (y - self.y_mean),
            precision=self.precision - outer(gain * direction, direction),
            slope=self.slope + outer(gain * direction, surprise),
            residual=self.residual + gain * (variance + surprise**2),
        )


def dot(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", u, v)


def outer(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return u[..., :, None] * v[..., None, :]


def apply(matrix: np.ndarray, v: np.ndarray) -> np.ndarray:
    return np.einsum("...ij,...i->...j", matrix, v)


def quadratic(matrix: np.ndarray, v: np.ndarray) -> np.ndarray:
    return dot(apply(matrix, v), v)
