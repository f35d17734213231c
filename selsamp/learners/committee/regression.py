"""Smooth members for many classes: Gaussian-process regression on class indicators.

All the classes share one factorisation, where expectation propagation needs one for each.
"""

import numpy as np
import torch
from scipy.special import log_softmax, softmax

from selsamp.learners.committee.kernels import Kernel
from selsamp.learners.committee.processes import STEPS, Climb

WORKING_SET = 1500  # the most labels that it conditions on
TUNING_SET = 300  # and the most that tune its kernel
SHARPNESS = np.geomspace(1, 64, 13)


class Regression:
    """The softmax of the fitted indicators, as sharp as best predicts each label from the rest."""

    def __init__(self, kernel: Kernel, classes: int, effort: float, rng: np.random.Generator):
        self.kernel, self.classes, self.rng = kernel, classes, rng
        self.climb, self.steps = Climb(kernel), int(np.ceil(effort * STEPS / 2))
        with torch.no_grad():
            kernel.settings[0] = -2  # indicators are never fitted without noise

    @torch.enable_grad()
    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Tune the kernel, fit the indicators, and choose the sharpness."""
        rows = self.rng.permutation(len(y))[:WORKING_SET]
        indicators = np.eye(self.classes)[y[rows]]
        self.shares = indicators.mean(axis=0)
        self.unit = max(indicators.std(axis=0)[self.shares > 0].mean(), 0.01)
        self.points = torch.as_tensor(X[rows]).to(self.kernel.centre)
        targets = torch.as_tensor((indicators - self.shares) / self.unit).to(self.points)
        for size in [TUNING_SET] * self.steps + [WORKING_SET]:
            prior = self.kernel.noisy(self.points[:size])
            inverse = torch.cholesky_inverse(torch.linalg.cholesky(prior.detach()))
            self.weights = inverse @ targets[:size]
            if size == TUNING_SET:
                fit = self.weights @ self.weights.T
                self.climb(prior, (fit - len(set(y[rows])) * inverse) / 2)
        left_out = self._indicators(targets - self.weights / inverse.diagonal()[:, None])
        fits = [(log_softmax(s * left_out, axis=1) * indicators).sum() for s in SHARPNESS]
        self.sharpness = SHARPNESS[np.argmax(fits)]

    def _indicators(self, targets: torch.Tensor) -> np.ndarray:
        return np.where(self.shares > 0, self.shares + self.unit * targets.cpu().numpy(), -1e3)

    @torch.no_grad()
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The chance of each class."""
        cross = self.kernel(torch.as_tensor(X).to(self.points), self.points)
        return softmax(self.sharpness * self._indicators(cross @ self.weights), axis=1)
