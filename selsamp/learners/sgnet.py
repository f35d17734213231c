"""The SG-net of Cohn, Atlas and Ladner."""

from dataclasses import replace
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from selsamp.learners.backprop.estimator import BackpropClassifier
from selsamp.learners.backprop.training import Rule


class SGNetwork(BackpropClassifier):
    """A most specific network s and a most general network g, in doubt where they differ.

    After each step on a labelled example, each network takes a step on an unlabelled point, which
    s is told is negative and g positive, at the rate `gamma * delta * eta`.

    Parameters
    ----------
    hidden
        Widths of the hidden layers. Each new shape is compiled once, in a few seconds.
    gamma
        Strength of the background steps. At 0, s and g are two runs of plain backpropagation.
    restarts
        Starts of each network, trained side by side; the first to fit is kept. 1 is the paper's
        algorithm. Up to 4 cost no more time an epoch than 1, or up to 8 with AVX-512.
    max_epochs
        When to give up, and keep the weights with the least squared error so far.
    eta
        The learning rate.
    theta
        Training ends when every example's squared error is under this.
    delta
        Whether delta is the labelled example's "squared" or "absolute" error.
    coding
        The interval onto which each input's range is mapped.
    bands
        Whether the region also holds each network's own band, where its output is in (0.1, 0.9), as
        a figure of the 1989 conference paper has it.
    warm_start
        Whether one start of each network continues from the last fit.
    random_state
        Seeds the starts and the choice of background points.

    Attributes
    ----------
    weights_
        The weights of s and of g, one row each.
    n_epochs_
        The epochs that s and g took.
    n_updates_
        Single-example weight updates, background steps included, over the starts still training.
    stop_reason_
        "fitted" if both networks fit every example, else "max_epochs".
    """

    _networks = 2

    def __init__(
        self,
        hidden: tuple[int, ...] = (8, 3),
        gamma: float = 0.75,
        restarts: int = 8,
        max_epochs: int = 20_000,
        *,
        eta: float = 0.5,
        theta: float = 0.01,
        delta: str = "squared",
        coding: tuple[float, float] = (-1.0, 1.0),
        bands: bool = False,
        warm_start: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.gamma = gamma
        self.restarts = restarts
        self.max_epochs = max_epochs
        self.eta = eta
        self.theta = theta
        self.delta = delta
        self.coding = coding
        self.bands = bands
        self.warm_start = warm_start
        self.random_state = random_state

    def in_doubt(self, X: ArrayLike) -> np.ndarray:
        """Whether s and g classify each point differently, or with `bands`, either is unsure."""
        outputs = self.outputs(X)
        differ = np.not_equal(*(outputs.T > 0.5))
        return differ | (np.abs(outputs - 0.5) < 0.4).any(axis=1) if self.bands else differ

    def doubt(self, X: ArrayLike) -> np.ndarray:
        """How far apart the outputs of s and g are."""
        s, g = self.outputs(X).T
        return np.abs(s - g)

    def _rule(self) -> Rule:
        check_scalar(self.gamma, "gamma", Real, min_val=0)
        if self.delta not in ("squared", "absolute"):
            raise ValueError(f"delta must be 'squared' or 'absolute', not {self.delta!r}.")
        return replace(super()._rule(), gamma=self.gamma, absolute=self.delta == "absolute")
