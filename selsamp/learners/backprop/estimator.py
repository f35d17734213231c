"""The scikit-learn side of the paper's networks: labels, input coding, starts and predictions."""

from itertools import pairwise
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from selsamp.learners.backprop.training import Rule, outputs, train


def random_weights(
    sizes: tuple[int, ...], shape: tuple[int, ...], rng: np.random.Generator
) -> np.ndarray:
    """Weights uniform on +-0.5, but wider in a first hidden layer, to spread its units' edges."""
    limits = np.concatenate([np.full((n + 1) * units, 0.5) for n, units in pairwise(sizes)])
    if len(sizes) > 2:
        limits[: (sizes[0] + 1) * sizes[1]] = 2.5 * np.sqrt(2 / sizes[0])
    return rng.uniform(-limits, limits, (*shape, len(limits)))


class BackpropClassifier(ClassifierMixin, BaseEstimator):
    """One or two sigmoid networks for two classes. Subclasses give their number and their rule."""

    default_strategy = "filter"
    _networks: int

    hidden: tuple[int, ...]
    eta: float
    theta: float
    restarts: int
    max_epochs: int
    coding: tuple[float, float]
    warm_start: bool
    random_state: int | None

    def fit(self, X: ArrayLike, y: ArrayLike, background: ArrayLike | None = None) -> Self:
        """Train on the examples in their order until all fit, or for `max_epochs`.

        `background` is a sample of unlabelled points; by default, uniform on the bounding box of X.
        """
        rule = self._rule()
        warm = self.warm_start and hasattr(self, "weights_")
        points, labels = validate_data(self, X, y, dtype=float, reset=not warm)
        self._learn_classes(labels)
        # Each size of training set gets its own starts, so that one bad start does not recur.
        entropy = int(np.random.default_rng(self.random_state).integers(2**63))
        rng = np.random.default_rng([entropy, len(points)])
        if background is None:
            unlabelled = rng.uniform(points.min(0), points.max(0), (4096, points.shape[1]))
        else:
            unlabelled = validate_data(self, background, dtype=float, reset=False)

        sizes = (points.shape[1], *map(int, self.hidden), 1)
        starts = random_weights(sizes, (self._networks, self.restarts), rng)
        if warm and sizes == self._sizes:
            starts[:, 0] = self.weights_
        else:
            self._sizes: tuple[int, ...] = sizes
            self._learn_coding(np.vstack([points, unlabelled]))

        data = self._code(points), self._targets(labels), self._code(unlabelled)
        trained = train(sizes, starts, *data, rule, self.max_epochs, rng)
        self.weights_: np.ndarray = trained.weights
        self.n_epochs_, self.n_updates_ = trained.epochs, trained.updates
        self.stop_reason_ = "fitted" if trained.fitted.all() else "max_epochs"
        return self

    def outputs(self, X: ArrayLike) -> np.ndarray:
        """The output of each network, in (0, 1), shape (n, networks)."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=float, reset=False)
        return outputs(self._sizes, self.weights_, self._code(points))

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The mean output as one column a class. It is a score, not a calibrated probability."""
        positive = self.outputs(X).mean(axis=1, dtype=float)
        if len(self.classes_) == 1:
            return np.ones((len(positive), 1))
        return np.column_stack([1 - positive, positive])

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class that the mean output favours."""
        favoured = self.predict_proba(X).argmax(axis=1)
        return self.classes_[favoured]

    def error(self, X: ArrayLike, y: ArrayLike) -> float:
        """The error of each network alone, averaged: no gain from being an ensemble."""
        return float(np.mean((self.outputs(X) > 0.5) != self._targets(np.asarray(y))[:, None]))

    @property
    def _together(self) -> int:
        """How many runs of a study, trained side by side, keep the kernel's lanes full."""
        self._rule()
        return max(1, 48 // self.restarts)

    def _rule(self) -> Rule:
        if not np.iterable(self.hidden):
            raise TypeError(f"hidden must list the layer widths: use hidden=({self.hidden},).")
        for width in self.hidden:
            check_scalar(width, "each width in hidden", Integral, min_val=1, max_val=1024)
        for name in ("restarts", "max_epochs"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        for name in ("eta", "theta"):
            check_scalar(getattr(self, name), name, Real, min_val=0, include_boundaries="neither")
        return Rule(self.eta, self.theta)

    def _learn_classes(self, labels: np.ndarray) -> None:
        check_classification_targets(labels)
        classes = np.unique(labels)
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported. {type(self).__name__} got "
                f"{len(classes)} classes; SGCommittee takes any number."
            )
        self.classes_ = classes

    def _targets(self, labels: np.ndarray) -> np.ndarray:
        """True for the later of two classes. A lone class is positive only if it is 1 or True."""
        if len(self.classes_) == 2 or self.classes_[0] == 1:
            return labels == self.classes_[-1]
        return labels != self.classes_[0]

    def _learn_coding(self, points: np.ndarray) -> None:
        self._low, span = points.min(axis=0), np.ptp(points, axis=0)
        self._scale = (self.coding[1] - self.coding[0]) / np.where(span > 0, span, np.inf)

    def _code(self, points: np.ndarray) -> np.ndarray:
        # Every unit has saturated long before the clip, which keeps the fast exp in its range.
        return np.clip((points - self._low) * self._scale + self.coding[0], -1e4, 1e4)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
