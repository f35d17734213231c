"""Batches that are both doubtful and spread out."""

from dataclasses import dataclass

import numpy as np

from selsamp.doubt import doubt
from selsamp.strategies.base import Choice, Request
from selsamp.strategies.spread import Spread, farthest


@dataclass(frozen=True)
class Diverse:
    """Pick one by one, by doubt times distance to the nearest point asked or picked."""

    candidates: int = 10_000

    def __call__(self, request: Request) -> Choice:
        if len(np.unique(request.y)) < 2:
            return Spread(reason="exploring: fewer than two classes are known")(request)
        learner = request.learner
        points = request.draw(max(self.candidates, 20 * request.n))
        if not len(points):
            return Choice([])
        known = np.vstack([request.X, request.pending])
        return Choice(farthest(points, known, request.n, doubt(learner, points) + 1e-12))
