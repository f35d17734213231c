"""Two disjoint triangles in the unit square."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from selsamp.domains import Box

# The paper's vertices are not known to us. These cover 22% of the square.
_VERTICES = [[(0.10, 0.35), (0.55, 0.90), (0.08, 0.85)], [(0.40, 0.10), (0.90, 0.15), (0.82, 0.57)]]


def _side(a: np.ndarray, b: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Twice the signed area of (a, b, x): positive for x on the left of the line from a to b."""
    return (b[0] - a[0]) * (X[..., 1] - a[1]) - (b[1] - a[1]) * (X[..., 0] - a[0])


@dataclass(frozen=True, eq=False)
class Triangles:
    """Positive inside either triangle. `vertices` has shape (triangles, 3, 2)."""

    vertices: np.ndarray = field(default_factory=lambda: np.array(_VERTICES))

    def __post_init__(self) -> None:
        try:
            vertices = np.array(self.vertices, dtype=float)
        except (TypeError, ValueError):
            vertices = np.empty(0)
        usable = vertices.shape[1:] == (3, 2) and np.all((vertices >= 0) & (vertices <= 1))
        if not (usable and len(vertices) and all(_side(*corners) for corners in vertices)):
            raise ValueError(
                f"{self.vertices!r} are no triangles in the unit square. Give a list of triangles, "
                "each as three corners (x, y) from 0 to 1 that are not in a line."
            )
        object.__setattr__(self, "vertices", vertices)

    @classmethod
    def random(cls, seed: int) -> Self:
        """Two triangles of 7% to 15% of the square each, at least 0.1 apart."""
        rng = np.random.default_rng(seed)
        while True:
            first, second = vertices = rng.uniform(0.05, 0.95, (2, 3, 2))
            areas = np.abs([_side(*first), _side(*second)]) / 2
            axis = second.mean(axis=0) - first.mean(axis=0)
            gap = (np.min(second @ axis) - np.max(first @ axis)) / np.linalg.norm(axis)
            if gap > 0.1 and np.all((areas > 0.07) & (areas < 0.15)):
                return cls(vertices)

    @property
    def domain(self) -> Box:
        """The unit square."""
        return Box({"x1": (0, 1), "x2": (0, 1)})

    def components(self, X: np.ndarray) -> np.ndarray:
        """Whether each point lies in each triangle, shape (n, triangles)."""
        X, inside = np.asarray(X), []
        for a, b, c in np.asarray(self.vertices):
            sides = np.array([_side(a, b, X), _side(b, c, X), _side(c, a, X)])
            inside.append((sides >= 0).all(axis=0) | (sides <= 0).all(axis=0))
        return np.stack(inside, axis=-1)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Label the rows of `X`."""
        return self.components(X).any(axis=-1).astype(int)
