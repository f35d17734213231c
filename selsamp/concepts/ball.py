"""A ball about the origin."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from selsamp.domains import Box
from selsamp.support.checks import whole


@dataclass(frozen=True)
class Ball:
    """The quarter of the cube [-1, 1]^d that is nearest the origin is positive."""

    dimensions: int = 2

    def __post_init__(self) -> None:
        whole("dimensions", self.dimensions, least=1)

    @property
    def domain(self) -> Box:
        """The cube."""
        return Box(-np.ones(self.dimensions), np.ones(self.dimensions))

    @cached_property
    def radius(self) -> float:
        """Found on a fixed sample, since above four dimensions the ball pokes out of the cube."""
        X = self.domain.sample(20_000, np.random.default_rng(0))
        return float(np.quantile(np.linalg.norm(X, axis=1), 0.25))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Label the rows of `X`, shape (n, d)."""
        return (np.linalg.norm(X, axis=1) <= self.radius).astype(int)
