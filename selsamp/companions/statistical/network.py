"""Optimal experiment design for a neural network, linearised about its fitted weights."""

from copy import copy
from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from selsamp.companions.statistical.base import Prediction, VarianceRegressor
from selsamp.companions.statistical.perceptron import Perceptron
from selsamp.companions.statistical.training import Training


class NetworkRegressor(VarianceRegressor):
    """A network with one tanh layer, whose variance comes from the curvature of its cost.

    Parameters
    ----------
    hidden
        The number of hidden units. Time grows with the cube of the number of weights.
    max_steps
        The most Levenberg-Marquardt steps in a fit.
    warm_start
        Carry on from the last fit, which takes far fewer steps. The network still starts afresh
        whenever the examples have grown by half, since an early fit may call everything noise.
    random_state
        Seeds the initial weights.

    Attributes
    ----------
    n_steps_ : int
        The steps that the last fit took; `max_steps` if it stopped before it had settled.
    """

    training_: Training
    started_on_: int

    def __init__(
        self,
        hidden: int = 20,
        max_steps: int = 100,
        warm_start: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.hidden = hidden
        self.max_steps = max_steps
        self.warm_start = warm_start
        self.random_state = random_state

    def _fit(self, X: np.ndarray, Y: np.ndarray, background: np.ndarray) -> None:
        check_scalar(self.hidden, "hidden", Integral, min_val=1)
        check_scalar(self.max_steps, "max_steps", Integral, min_val=1)
        network = Perceptron(X.shape[1], self.hidden, Y.shape[1])
        last = getattr(self, "training_", None) if self.warm_start else None
        if last and last.network == network and len(X) < 1.5 * self.started_on_:
            self.training_ = copy(last)
        else:
            self.training_ = Training(network, np.random.default_rng(self.random_state))
            self.started_on_ = len(X)
        self.n_steps_ = self.training_.run(X, Y, self.max_steps)
        # The weights' covariance is root @ root.T, a form in which no variance can turn negative.
        self.root_ = np.linalg.inv(np.linalg.cholesky(self.training_.curvature())).T

    def _loadings(self, X: np.ndarray) -> np.ndarray:
        """Shape (n, k, weights). The dot product of two rows is the covariance of those outputs."""
        training = self.training_
        return np.tensordot(training.network.jacobian(training.weights, X), self.root_, 1)

    def _predict(self, X: np.ndarray) -> Prediction:
        training = self.training_
        mean = training.network(training.weights, X)
        noise = np.broadcast_to(training.noise, mean.shape)
        return Prediction(mean, (self._loadings(X) ** 2).sum(-1), noise)

    def _expected(self, queries: np.ndarray, reference: np.ndarray) -> np.ndarray:
        asked, seen = np.split(self._loadings(np.vstack([queries, reference])), [len(queries)])
        label = asked @ asked.swapaxes(1, 2) + np.diag(self.training_.noise)
        surprises = np.linalg.inv(np.linalg.cholesky(label)) @ asked
        covariance = np.tensordot(surprises, seen, (2, 2))  # (queries, k, reference, k)
        return (seen**2).sum((0, 2)) - (covariance**2).sum((1, 2))

    def _suppose(self, query: np.ndarray) -> None:
        rows = self._loadings(query)[0] / np.sqrt(self.training_.noise)[:, None]
        _, sizes, directions = np.linalg.svd(rows, full_matrices=False)
        shrinkage = 1 - 1 / np.sqrt(1 + sizes**2)
        self.root_ = self.root_ - (self.root_ @ directions.T * shrinkage) @ directions
