"""Kernel regression: a weighted mean of the labels near each point asked about."""

import numpy as np

from selsamp.companions.statistical.local import LocalRegressor, kernel
from selsamp.companions.statistical.moments import Moments, Spread, apply


class KernelRegressor(LocalRegressor):
    """LOESS without the slopes. `LocalRegressor` describes its `width`.

    The variance is the paper's: that of the labels about a point, over their total weight. So it
    grows without limit away from the examples.
    """

    def _terms(self, X: np.ndarray) -> np.ndarray:
        return X[:, :0]

    def _factor(self, lines: Moments, squares: Spread, X: np.ndarray, width: float) -> np.ndarray:
        return 1 / lines.n

    def _expected(self, queries: np.ndarray, reference: np.ndarray) -> np.ndarray:
        lines, _ = self._local(reference, self.width_)
        after = self._after(queries, lines, kernel(queries, reference, self.width_))
        return apply(after.noise(self.pooled_noise_), 1 / after.n)
