"""Regression by a mixture of Gaussians: a blend of the straight lines that they imply."""

from numbers import Integral

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils import check_scalar

from selsamp.companions.statistical.base import Prediction, VarianceRegressor
from selsamp.companions.statistical.gaussians import Gaussians, shares
from selsamp.companions.statistical.moments import Spread, apply

COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


class MixtureRegressor(VarianceRegressor):
    """A mixture of Gaussians over inputs and outputs together, fitted by EM.

    Parameters
    ----------
    components
        The number of Gaussians, or fewer while that would leave each under d + 2 examples.
        ``None`` chooses up to 64 by generalised cross-validation at each fit.
    iterations
        EM steps in a fit.
    warm_start
        Carry on from the last fit when it has the same number of Gaussians.
    random_state
        Seeds the choice of the examples on which the Gaussians start.

    Attributes
    ----------
    n_components_ : int
        The number of Gaussians in use.
    """

    gaussians_: Gaussians

    def __init__(
        self,
        components: int | None = None,
        iterations: int = 20,
        warm_start: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.components = components
        self.iterations = iterations
        self.warm_start = warm_start
        self.random_state = random_state

    def _fit(self, X: np.ndarray, Y: np.ndarray, background: np.ndarray) -> None:
        check_scalar(self.iterations, "iterations", Integral, min_val=1)
        m, d = X.shape

        def loss(count: int) -> float:
            error = np.mean((blend(fits[count], X).mean - Y) ** 2)
            return error / (1 - count * (2 * d + 1) / m) ** 2  # a line and a centre for each

        if self.components is None:
            counts = [count for count in COUNTS if count * (2 * d + 1) < m] or [1]
        else:
            check_scalar(self.components, "components", Integral, min_val=1)
            counts = [min(self.components, max(m // (d + 2), 1))]
        fits = {count: self._em(X, Y, count) for count in counts}
        self.n_components_ = min(counts, key=loss) if len(counts) > 1 else counts[0]
        self.gaussians_ = fits[self.n_components_]

    def _em(self, X: np.ndarray, Y: np.ndarray, count: int) -> Gaussians:
        last = getattr(self, "gaussians_", None) if self.warm_start else None
        if last and last.lines.slope.shape == (count, X.shape[1], Y.shape[1]):
            responsibilities = last.responsibilities(X, Y)
        else:  # Identity covariances, about examples drawn at random.
            centres = np.random.default_rng(self.random_state).permutation(X)[:count]
            responsibilities = shares(-cdist(centres, X, "sqeuclidean") / 2)
        gaussians = Gaussians.fit(X, Y, responsibilities)
        for _ in range(self.iterations - 1):
            gaussians = Gaussians.fit(X, Y, gaussians.responsibilities(X, Y))
        return gaussians

    def _predict(self, X: np.ndarray) -> Prediction:
        return blend(self.gaussians_, X)

    def _expected(self, queries: np.ndarray, reference: np.ndarray) -> np.ndarray:
        now, query = self.gaussians_, queries[:, None]
        after = now.lines.updated(query, now.gates(queries), now.lines.line(query), now.noise)
        leverage = after.total_leverage(Spread.of(reference, now.gates(reference).T ** 2))
        return apply(after.noise(now.pooled_noise), leverage)

    def _suppose(self, query: np.ndarray) -> None:
        now = self.gaussians_
        lines = now.lines.updated(query, now.gates(query)[0], now.lines.line(query), now.noise)
        self.gaussians_ = now._replace(lines=lines)


def blend(gaussians: Gaussians, X: np.ndarray) -> Prediction:
    """The Gaussians' predictions at `X`, weighted by their densities there."""
    gates, lines, x = gaussians.gates(X), gaussians.lines, X[:, None]
    variance = (gates**2 * lines.leverage(x)) @ gaussians.noise
    return Prediction(apply(lines.line(x), gates), variance, gates @ gaussians.noise)
