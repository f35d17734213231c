"""Exploring: each point as far as possible from those before it."""

from dataclasses import dataclass

import numpy as np

from selsamp.domains.distances import farthest
from selsamp.strategies.base import Choice, Request


@dataclass(frozen=True)
class Spread:
    """Fill the largest gaps between the points asked so far. The learner is never consulted.

    It chooses among `candidates` points, or 10 for each point asked if that is more.
    """

    candidates: int = 1000
    reason: str = ""

    def __call__(self, request: Request) -> Choice:
        points = request.draw(max(self.candidates, 10 * request.n))
        known = np.vstack([request.X, request.pending])
        return Choice(farthest(points, known, request.n), self.reason)
