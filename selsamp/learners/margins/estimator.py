"""The margin model as a scikit-learn estimator."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import PCA
from sklearn.utils.validation import check_is_fitted, validate_data

from selsamp.learners.committee.estimator import USUAL, SGCommittee
from selsamp.learners.committee.scaling import Scaling
from selsamp.learners.margins.beliefs import Belief, Chance, Normal, either
from selsamp.learners.margins.output import learn
from selsamp.support.progress import chunked

MOST_INPUTS = 128  # more are reduced to so many principal components
FULL_EFFORT = 300  # answers; the committee starts afresh in every fit, so with more it works less
GATES = [name for name in USUAL if name != "networks"]  # they cost a third, and gain nothing here
HUGE = 1e100  # a margin beyond this counts as infinite
HALVINGS = 64  # in the search for a quantile, which leave the last bit of a float


class MarginModel(BaseEstimator):
    """Learns numbers, to predict where all of them are above their thresholds.

    Each output is modelled alone, by Gaussian processes that are weighted by how well they predict
    answers left out. They learn a warp of the output and a bend of each input, and split into
    pieces at kinks and jumps. Where the number misleads, an `SGCommittee` on the signs takes over.

    Parameters
    ----------
    threshold
        One number, or one for each output.
    regressor
        Used for each output in place of all that. Its `predict` must take `return_std=True`. It is
        given infinite outputs as the least or greatest of the finite ones and the threshold.
    random_state
        A seed for the committee.

    Attributes
    ----------
    classes_
        False and True.
    passed_
        For each example, whether all its outputs were above their thresholds.
    beliefs_
        The model of each output's margin, which is the output less its threshold.
    """

    default_strategy = "boundary"

    def __init__(
        self,
        threshold: ArrayLike = 0.0,
        regressor: Any = None,
        random_state: int | None = None,
    ):
        self.threshold = threshold
        self.regressor = regressor
        self.random_state = random_state

    def fit(self, X: ArrayLike, Y: ArrayLike, background: ArrayLike | None = None) -> Self:
        """Learn from outputs `Y`, shape (m, outputs), which may be infinite.

        `background` is a sample of unlabelled points, which gives the inputs their scale.
        """
        points = validate_data(self, X, dtype=float)
        margins = self._margins(Y, len(points))
        self.classes_, self.passed_ = np.array([False, True]), (margins > 0).all(axis=0)
        self._sizes = [_size(each) for each in margins]
        pairs = list(zip(margins, self._thresholds, strict=True))
        if self.regressor is not None:
            self._steps: list[Any] = []
            self.beliefs_ = [self._regress(points, *pair) for pair in pairs]
            return self

        sample = points
        if background is not None:
            sample = np.vstack([validate_data(self, background, dtype=float, reset=False), points])
        self._steps = [Scaling(sample)]
        if points.shape[1] > MOST_INPUTS:
            components = PCA(min(MOST_INPUTS, len(sample)), random_state=0)
            self._steps.append(components.fit(self.scaled(sample)).transform)
        effort = min(1, FULL_EFFORT / len(points))
        committee = SGCommittee(GATES, effort=effort, random_state=self.random_state)
        unlabelled = None if background is None else self.scaled(sample)

        def classify(X: np.ndarray, y: np.ndarray) -> SGCommittee:
            return clone(committee).fit(X, y, unlabelled)

        self.beliefs_ = [learn(self.scaled(points), m, -t, classify) for m, t in pairs]
        return self

    def scaled(self, X: ArrayLike) -> np.ndarray:
        """The rows of `X` as `beliefs_` take them."""
        points = validate_data(self, X, dtype=float, reset=False)
        for step in self._steps:
            points = step(points)
        return points

    def failing(self, X: ArrayLike) -> Chance:
        """The chance of False at each row, were every threshold raised by so many usual margins."""
        check_is_fitted(self)
        points = self.scaled(X)
        pairs = [(b.at(points), size) for b, size in zip(self.beliefs_, self._sizes, strict=True)]
        return lambda level: either([chance(level * size) for chance, size in pairs])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of False and of True, shape (n, 2)."""
        failing = self.failing(X)(0.0)
        return np.column_stack([failing, 1 - failing])

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Whether all outputs are likelier than not to be above their thresholds."""
        return self.failing(X)(0.0) < 0.5

    def doubt(self, X: ArrayLike) -> np.ndarray:
        """One minus the lead of the likelier class over the other."""
        return 2 * self.predict_proba(X).min(axis=1)

    def in_doubt(self, X: ArrayLike) -> np.ndarray:
        """Where the likelier class leads by less than 90% does over 10%."""
        return self.doubt(X) > 0.2

    def predict_value(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each output's median and the ends of its 95% interval, each of shape (n, outputs).

        They are for the output without its noise.
        """
        check_is_fitted(self)
        margins = [chunked(partial(_quantiles, belief), self.scaled(X)) for belief in self.beliefs_]
        value, low, high = np.transpose(margins) + self._thresholds
        return value, low, high

    def _margins(self, Y: ArrayLike, count: int) -> np.ndarray:
        """The outputs less their thresholds, shape (outputs, m)."""
        outputs = np.asarray(Y, dtype=float)
        if outputs.shape[:1] != (count,) or outputs.ndim > 2 or np.isnan(outputs).any():
            raise ValueError(
                f"Y must hold a row of outputs for each of the {count} points, with no NaN. Leave "
                "out the points at which the oracle failed."
            )
        outputs, limits = outputs.reshape(count, -1), np.ravel(self.threshold).astype(float)
        if len(limits) not in (1, outputs.shape[1]) or not np.isfinite(limits).all():
            raise ValueError(
                f"threshold must be a finite number, or one for each of the {outputs.shape[1]} "
                f"outputs, not {self.threshold!r}."
            )
        self._thresholds = np.resize(limits, outputs.shape[1])
        for k, column in enumerate((outputs - limits).T):
            # An output that moves in steps can lie on its threshold. The boundary is then above it.
            if (column == 0).sum() > 1 and column.min() < 0 < column[column < HUGE].max():
                self._thresholds[k] += column[column > 0].min() / 2
        margins = (outputs - self._thresholds).T
        return np.where(abs(margins) < HUGE, margins, np.copysign(np.inf, margins))

    def _regress(self, X: np.ndarray, margins: np.ndarray, threshold: float) -> Belief:
        finite, size = margins[np.isfinite(margins)], _size(margins)
        margins = margins.clip(finite.min(initial=-size), finite.max(initial=size))
        fitted = clone(self.regressor).fit(X, margins + threshold)
        try:
            _, _ = fitted.predict(X[:1], return_std=True)
        except (TypeError, ValueError) as error:
            raise TypeError(
                f"{type(fitted).__name__} gives no standard deviation. Use a regressor whose "
                "predict takes return_std=True, such as GaussianProcessRegressor, or the default."
            ) from error
        return Normal(fitted, threshold)


def _size(margins: np.ndarray) -> float:
    """The size of a usual margin."""
    sizes = abs(margins[np.isfinite(margins) & (margins != 0)])
    return float(np.quantile(sizes, 0.75)) if len(sizes) else 1.0


def _quantiles(belief: Belief, X: np.ndarray) -> np.ndarray:
    """The median and the 95% interval, shape (n, 3), by bisection on a logarithmic scale."""
    chance, columns, reach = belief.at(X), [], np.arcsinh(HUGE**2)
    for share in 0.5, 0.025, 0.975:
        angle = np.zeros(len(X))
        for step in reach / 2 ** np.arange(1, HALVINGS):
            angle += np.where(chance(np.sinh(angle) / HUGE) < share, step, -step)
        unbounded = abs(angle) > reach - 1
        columns.append(np.where(unbounded, np.copysign(np.inf, angle), np.sinh(angle) / HUGE))
    return np.column_stack(columns)
