"""Screening: for those who want the rows of one class themselves, more than a good classifier."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from selsamp.domains.distances import evened, farthest
from selsamp.strategies.base import Choice, Request
from selsamp.strategies.spread import check_batch, explore

GREED = 8
"""A candidate counts by this power of its probability, times its distance."""


@dataclass(frozen=True)
class Seek:
    """Ask about the candidates likeliest to have the class `label`.

    Of two that are about as likely it takes the one further from the points already asked, whose
    answer says more about the rest. Until the class is met it explores. It scores `candidates`
    points, or 20 for each point asked if that is more.
    """

    label: Hashable
    candidates: int = 10_000

    def __call__(self, request: Request) -> Choice:
        known = set(request.y.tolist())
        if self.label not in known or len(known) < 2:
            return explore(
                request,
                f"seeking {self.label!r}, and the classes known are {sorted(known, key=str)}",
            )
        learner = request.learner
        points = request.draw(max(self.candidates, 20 * request.n))
        if not len(points):
            return Choice([])
        check_batch(min(request.n, len(points)))
        chances = learner.predict_proba(points)[:, list(learner.classes_).index(self.label)]
        asked = np.vstack([request.X, request.pending])
        return Choice(farthest(*evened(points, asked), request.n, chances**GREED + 1e-300))
