"""The two regression problems: a noisy sine and a two-joint arm."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from selsamp.domains import Box


class Problem(ABC):
    """A domain, a true function on it, and noisy measurements of that function."""

    @property
    @abstractmethod
    def domain(self) -> Box:
        """Where the unlabelled points come from."""

    @abstractmethod
    def __call__(self, X: np.ndarray) -> np.ndarray:
        """The outputs at the rows of `X`, free of noise."""

    @abstractmethod
    def measure(self, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One noisy label for each row of `X`."""


@dataclass(frozen=True)
class NoisySine(Problem):
    """One period of a sine on [0, 1], with Gaussian noise of standard deviation `noise`."""

    noise: float = 0.2

    @property
    def domain(self) -> Box:
        return Box({"x": (0, 1)})

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.sin(2 * np.pi * X[:, 0])

    def measure(self, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(self(X), self.noise)


@dataclass(frozen=True)
class Arm(Problem):
    """A planar arm of two unit links: joint angles in, position of the tip out.

    Each joint misses its angle by Gaussian noise whose standard deviation is `noise` times the
    joint's range.
    """

    noise: float = 0.01

    @property
    def domain(self) -> Box:
        return Box({"shoulder": (0, 2 * np.pi), "elbow": (0, np.pi)})

    def __call__(self, X: np.ndarray) -> np.ndarray:
        headings = np.cumsum(X, axis=1)
        return np.column_stack([np.cos(headings).sum(1), np.sin(headings).sum(1)])

    def measure(self, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        domain = self.domain
        return self(rng.normal(X, self.noise * (domain.high - domain.low)))
