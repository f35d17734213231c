"""Levenberg-Marquardt training, with the noise and the weight decay set from the data."""

import numpy as np

from selsamp.companions.statistical.moments import TINY
from selsamp.companions.statistical.perceptron import Perceptron

REVIEW_EVERY = 5  # steps between new estimates of the noise and the decay
DAMPINGS = 5.0 ** np.arange(16)  # multiples of the last damping, tried until a step gains


class Training:
    """A network's weights, and what their variance depends on.

    The cost is the squared errors over each output's noise, plus `decay` times the squared distance
    from the initial weights. Decay towards zero would erase the hidden units while examples are
    few, and a warm start could not bring them back.
    """

    def __init__(self, network: Perceptron, rng: np.random.Generator) -> None:
        self.network = network
        self.weights = self.initial = network.initial(rng)
        self.noise = np.full(network.outputs, 0.01)
        self.decay = 1.0

    def run(self, X: np.ndarray, Y: np.ndarray, max_steps: int) -> int:
        """Descend until the cost and the noise settle. Return the number of steps taken."""
        self.damping = 1.0
        self._linearise(X, Y)
        for step in range(1, max_steps + 1):
            settled = self._descend(X, Y) < max(0.3, 0.01 * len(X))
            self._linearise(X, Y)
            if settled or step % REVIEW_EVERY == 0 or step == max_steps:
                before = self.noise
                self._review(len(X))
                if settled and np.allclose(before, self.noise, rtol=0.1, atol=TINY):
                    break
        return step

    def curvature(self) -> np.ndarray:
        """The paper's A over the noise, with the decay as its ridge."""
        ridge = self.decay * np.eye(len(self.weights))
        return np.tensordot(1 / self.noise, self.products, 1) + ridge

    def _linearise(self, X: np.ndarray, Y: np.ndarray) -> None:
        errors = Y - self.network(self.weights, X)
        slopes = self.network.jacobian(self.weights, X).transpose(1, 2, 0)
        self.products = slopes @ slopes.swapaxes(1, 2)  # (k, weights, weights)
        self.pull = np.einsum("kwm,mk->kw", slopes, errors)
        self.squares = (errors**2).sum(0)

    def _cost(self, weights: np.ndarray, squares: np.ndarray) -> float:
        return np.sum(squares / self.noise) + self.decay * np.sum((weights - self.initial) ** 2)

    def _descend(self, X: np.ndarray, Y: np.ndarray) -> float:
        """Take one step, and return the fall in cost."""
        downhill = 1 / self.noise @ self.pull - self.decay * (self.weights - self.initial)
        curvature, cost = self.curvature(), self._cost(self.weights, self.squares)
        for damping in self.damping * DAMPINGS:
            damped = curvature + damping * np.eye(len(curvature))
            weights = self.weights + np.linalg.solve(damped, downhill)
            gain = cost - self._cost(weights, ((Y - self.network(weights, X)) ** 2).sum(0))
            if gain > 0:
                self.weights, self.damping = weights, damping / 3
                return gain
        return 0.0

    def _review(self, m: int) -> None:
        """Share the degrees of freedom between the weights and the noise."""
        used = (np.linalg.inv(self.curvature()) * self.products).sum((1, 2)) / self.noise
        moved = np.sum((self.weights - self.initial) ** 2)
        self.noise = np.maximum((self.squares + TINY) / (np.maximum(m - used, 0) + TINY), TINY)
        self.decay = float(np.clip((used.sum() + TINY) / (moved + TINY), 0.01, 100))
