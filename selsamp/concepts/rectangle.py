"""An axis-parallel rectangle in the unit cube."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from selsamp.domains import Box


@dataclass(frozen=True)
class Rectangle:
    """Points between the corners `low` and `high`, edges included, are positive.

    The domain is the unit cube, with as many dimensions as a corner has coordinates.
    ``Rectangle((0.6,), (1,))`` is a threshold at 0.6 on the unit interval.
    """

    low: tuple[float, ...] = (0.2, 0.3)
    high: tuple[float, ...] = (0.7, 0.8)

    def __post_init__(self) -> None:
        sides = zip(self.low, self.high, strict=False)
        if not 0 < len(self.low) == len(self.high) or not all(0 <= a < b <= 1 for a, b in sides):
            raise ValueError(
                f"low={self.low} and high={self.high} are not corners of a rectangle in the unit "
                "cube; give each one coordinate a dimension, with 0 <= low < high <= 1."
            )

    @classmethod
    def cube(cls, dimensions: int, volume: float = 0.25) -> Self:
        """The cube at the centre of the domain that holds a share `volume` of it."""
        if dimensions < 1 or not 0 < volume <= 1:
            raise ValueError(
                f"No cube has dimensions={dimensions} and volume={volume}; "
                "give at least one dimension and a volume in (0, 1]."
            )
        half = volume ** (1 / dimensions) / 2
        return cls((0.5 - half,) * dimensions, (0.5 + half,) * dimensions)

    @property
    def domain(self) -> Box:
        """The unit cube."""
        return Box(np.zeros(len(self.low)), np.ones(len(self.low)))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Label the rows of `X`, shape (n, d)."""
        return ((self.low <= X) & (self.high >= X)).all(axis=1).astype(int)

    def error(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """The exact share of the domain that other rectangles get wrong.

        `low` and `high` are their corners, shape (..., d). One with `low > high` is empty.
        """
        shared = _volume(np.maximum(low, self.low), np.minimum(high, self.high))
        return _volume(low, high) + _volume(np.array(self.low), np.array(self.high)) - 2 * shared


def _volume(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return (high.clip(0, 1) - low.clip(0, 1)).clip(min=0).prod(axis=-1)
