"""A mixture of Gaussians over inputs and outputs together, and the two halves of an EM step."""

from typing import NamedTuple, Self

import numpy as np

from selsamp.companions.statistical.moments import RIDGE, Moments, apply, outer


class Gaussians(NamedTuple):
    """Equally likely Gaussians, each a density over the inputs times a line with noise."""

    lines: Moments  # one for each Gaussian
    whitening: np.ndarray  # (Gaussians, d, d): turns an offset from the mean into standard normal
    pooled_noise: np.ndarray  # (k,)

    @classmethod
    def fit(cls, X: np.ndarray, Y: np.ndarray, responsibilities: np.ndarray) -> Self:
        """The M step. One imaginary example keeps each Gaussian from shrinking to a point."""
        count, (m, d) = len(responsibilities), X.shape
        cell = count ** (-2 / d)  # the variance of an equal share of the standardised inputs
        lines = Moments.fit(X, Y, responsibilities, RIDGE * cell)
        scatter = np.linalg.inv(lines.precision) + cell * np.eye(d)
        whitening = np.linalg.inv(np.linalg.cholesky(scatter / (lines.n[:, None, None] + 1)))
        return cls(lines, whitening, lines.pooled_noise(m - count * (d + 1)))

    @property
    def noise(self) -> np.ndarray:
        """Each Gaussian's variance about its line, shape (Gaussians, k)."""
        return self.lines.noise(self.pooled_noise)

    def responsibilities(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """The E step: each Gaussian's share of each example, shape (Gaussians, m)."""
        count, d, k = self.lines.slope.shape
        joint = np.zeros((count, d + k, d + k))
        joint[:, :d, :d] = self.whitening
        joint[:, d:, :d] = -self.lines.slope.swapaxes(1, 2)
        joint[:, d:, d:] = np.eye(k)
        joint[:, d:] /= np.sqrt(self.noise)[..., None]
        means = np.hstack([self.lines.x_mean, self.lines.y_mean])
        return shares(log_density(np.hstack([X, Y]), means, joint))

    def gates(self, X: np.ndarray) -> np.ndarray:
        """Each Gaussian's share of each point whose label is unknown, shape (n, Gaussians)."""
        return shares(log_density(X, self.lines.x_mean, self.whitening)).T


def log_density(points: np.ndarray, means: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """Of each Gaussian at each point, less a constant. Each `whitening` matrix is triangular.

    The exponent is a quadratic form in (point, 1), so one matrix product gives them all.
    """
    shift = apply(whitening.swapaxes(1, 2), means)
    affine = np.concatenate([whitening, -shift[..., None]], axis=2)
    form = affine.swapaxes(1, 2) @ affine / -2
    form[:, -1, -1] += np.log(np.einsum("cii->ci", whitening)).sum(1)
    padded = np.hstack([points, np.ones((len(points), 1))])
    return form.reshape(len(means), -1) @ outer(padded, padded).reshape(len(points), -1).T


def shares(log_density: np.ndarray) -> np.ndarray:
    """Normalise over the Gaussians, leaving none with a weight of exactly zero."""
    density = np.exp(np.maximum(log_density - log_density.max(0), -100))
    return density / density.sum(0)
