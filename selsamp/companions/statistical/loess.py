"""LOESS: a fresh straight line for each point asked about."""

import numpy as np

from selsamp.companions.statistical.local import LocalRegressor, kernel, ridge
from selsamp.companions.statistical.moments import Moments, Spread, apply, dot, quadratic

MOST_INPUTS = 64  # each line inverts a matrix of the inputs, so time grows with their cube


class Loess(LocalRegressor):
    """Local linear regression in at most 64 inputs. `LocalRegressor` describes its `width`."""

    def _fit(self, X: np.ndarray, Y: np.ndarray, background: np.ndarray) -> None:
        if X.shape[1] > MOST_INPUTS:
            raise ValueError(
                f"Loess takes at most {MOST_INPUTS} inputs, and these points have {X.shape[1]}. "
                "Reduce them first, as with PCA, or use another regressor."
            )
        super()._fit(X, Y, background)

    def _terms(self, X: np.ndarray) -> np.ndarray:
        return X

    def _factor(self, lines: Moments, squares: Spread, X: np.ndarray, width: float) -> np.ndarray:
        """A prediction is a weighted sum of labels, and this is the sum of the squared weights.

        The ridge counts as noisy evidence too, so an unexplored direction has high variance.
        """
        direction = apply(lines.precision, X - lines.x_mean)
        centre = 1 / lines.n + dot(direction, squares.mean - lines.x_mean)
        scatter = squares.scatter + ridge(width) * np.eye(X.shape[1])
        return squares.n * centre**2 + quadratic(scatter, direction)

    def _expected(self, queries: np.ndarray, reference: np.ndarray) -> np.ndarray:
        lines, squares = self._local(reference, self.width_)
        weight = kernel(queries, reference, self.width_)
        after = self._after(queries, lines, weight)
        direction = apply(after.precision, reference - after.x_mean)
        influence = weight * (1 / after.n + dot(direction, queries[:, None] - after.x_mean))
        factor = self._factor(after, squares, reference, self.width_) + influence**2
        return apply(after.noise(self.pooled_noise_), factor)
