"""What every target concept offers."""

from typing import Protocol

import numpy as np

from selsamp.domains import Box


class Concept(Protocol):
    """A domain, and the true label of each of its points."""

    @property
    def domain(self) -> Box:
        """Where the unlabelled points come from."""

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Label the rows of `X`, shape (n, d)."""
