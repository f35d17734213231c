"""The paper's baseline: one network, in doubt where its output is far from 0 and 1."""

import numpy as np
from numpy.typing import ArrayLike

from selsamp.learners.backprop.estimator import BackpropClassifier


class NaiveNetwork(BackpropClassifier):
    """One network trained by plain backpropagation, in doubt where its output is in (0.1, 0.9).

    With the strategy "random" it is the paper's random-sampling baseline. Parameters and
    attributes are those of `SGNetwork`, without the background steps.
    """

    _networks = 1

    def __init__(
        self,
        hidden: tuple[int, ...] = (8, 3),
        restarts: int = 8,
        max_epochs: int = 20_000,
        *,
        eta: float = 0.5,
        theta: float = 0.01,
        coding: tuple[float, float] = (-1.0, 1.0),
        warm_start: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.restarts = restarts
        self.max_epochs = max_epochs
        self.eta = eta
        self.theta = theta
        self.coding = coding
        self.warm_start = warm_start
        self.random_state = random_state

    def in_doubt(self, X: ArrayLike) -> np.ndarray:
        """Whether each point's output lies in the band (0.1, 0.9)."""
        return self.doubt(X) > 0.1

    def doubt(self, X: ArrayLike) -> np.ndarray:
        """How far the output is from the nearer of 0 and 1."""
        output = self.outputs(X)[:, 0]
        return np.minimum(output, 1 - output)
