"""A network with one tanh layer, as a function of one flat vector of weights."""

from typing import NamedTuple

import numpy as np
import torch


class Perceptron(NamedTuple):
    """The shape of a network: `hidden` tanh units between linear inputs and outputs."""

    inputs: int
    hidden: int
    outputs: int

    def initial(self, rng: np.random.Generator) -> np.ndarray:
        """Zero output weights, and random hidden units: the more inputs, the nearer to linear."""
        first = rng.normal(scale=2 / self.inputs, size=self.inputs * self.hidden)
        biases = rng.normal(scale=2, size=self.hidden)
        return np.concatenate([first, biases, np.zeros((self.hidden + 1) * self.outputs)])

    def __call__(self, weights: np.ndarray, X: np.ndarray) -> np.ndarray:
        """The outputs, shape (n, k)."""
        return self._forward(torch.tensor(weights), torch.tensor(X)).numpy()

    def jacobian(self, weights: np.ndarray, X: np.ndarray) -> np.ndarray:
        """The derivatives of the outputs by the weights, shape (n, k, weights)."""
        each = torch.func.vmap(torch.func.jacrev(self._forward), in_dims=(None, 0))
        return each(torch.tensor(weights), torch.tensor(X)).numpy()

    def _forward(self, weights: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
        d, h, k = self
        first, biases, second, offsets = weights.split([d * h, h, h * k, k])
        return torch.tanh(x @ first.view(d, h) + biases) @ second.view(h, k) + offsets
