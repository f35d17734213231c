"""A network with one tanh layer, as a function of one flat vector of weights."""

from typing import NamedTuple

import numpy as np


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
        first, biases, second, offsets = self._layers(weights)
        return np.tanh(X @ first + biases) @ second + offsets

    def jacobian(self, weights: np.ndarray, X: np.ndarray) -> np.ndarray:
        """The derivatives of the outputs by the weights, shape (n, k, weights)."""
        first, biases, second, _ = self._layers(weights)
        units, own = np.tanh(X @ first + biases), np.eye(self.outputs)
        by_bias = (1 - units**2)[:, None] * second.T
        by_first = X[:, None, :, None] * by_bias[:, :, None]
        by_second = units[:, None, :, None] * own[:, None]
        by_offset = np.tile(own, (len(X), 1, 1))
        parts = by_first, by_bias, by_second, by_offset
        return np.concatenate([part.reshape(len(X), self.outputs, -1) for part in parts], axis=2)

    def _layers(self, weights: np.ndarray) -> tuple[np.ndarray, ...]:
        d, h, k = self
        first, second = weights[: (d + 1) * h].reshape(-1, h), weights[(d + 1) * h :].reshape(-1, k)
        return first[:-1], first[-1], second[:-1], second[-1]
