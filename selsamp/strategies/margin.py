"""Margin sampling, for any scikit-learn classifier."""

from dataclasses import dataclass

import numpy as np

from selsamp.learners.doubt import margin
from selsamp.strategies.base import Choice, Request
from selsamp.strategies.spread import explore


@dataclass(frozen=True)
class Margin:
    """Ask about the candidates whose two likeliest classes are closest.

    It scores `candidates` points, or 20 for each point asked if that is more.
    """

    candidates: int = 10_000

    def __call__(self, request: Request) -> Choice:
        if len(set(request.y.tolist())) < 2:
            return explore(request)
        learner = request.learner
        points = request.draw(max(self.candidates, 20 * request.n))
        if not len(points):
            return Choice([])
        return Choice(np.argsort(margin(learner, points), kind="stable")[: request.n])
