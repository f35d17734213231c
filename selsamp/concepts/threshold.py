"""The real-valued threshold function."""

from dataclasses import dataclass

import numpy as np

from selsamp.domains import Box
from selsamp.support.checks import whole


@dataclass(frozen=True)
class Threshold:
    """Positive where the inputs, each uniform on [0, 1], average more than a half."""

    dimensions: int = 25

    def __post_init__(self) -> None:
        whole("dimensions", self.dimensions, least=1)

    @property
    def domain(self) -> Box:
        """The unit cube."""
        return Box(np.zeros(self.dimensions), np.ones(self.dimensions))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Label the rows of `X`."""
        return (np.sum(X, axis=-1) > self.dimensions / 2).astype(int)
