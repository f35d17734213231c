"""Batches that are both doubtful and spread out."""

from dataclasses import dataclass

import numpy as np

from selsamp.domains.distances import evened, farthest
from selsamp.learners.doubt import doubt
from selsamp.strategies.base import Choice, Request
from selsamp.strategies.spread import check_batch, explore

BLOCK = 2048
CHOICE = 30
"""Candidates are drawn until their doubt adds up to this much for each point asked."""
FEW_COLUMNS = 8
SHARPNESS = 8
"""With more than `FEW_COLUMNS`, every other pick weighs this power of the doubt."""


@dataclass(frozen=True)
class Diverse:
    """Pick one by one, by doubt times distance to the nearest point asked or picked.

    Every candidate's doubt is raised by `curiosity`. So once the known boundary is closely
    bracketed, the widest gaps win, and the search for parts not yet met goes on. In more than eight
    columns the gaps never close, so every other pick goes almost by doubt alone. At most
    `candidates` points are scored, or 20 for each point asked if that is more.
    """

    candidates: int = 10_000
    curiosity: float = 0.15

    def __call__(self, request: Request) -> Choice:
        if len(set(request.y.tolist())) < 2:
            return explore(request)
        learner = request.learner
        limit = max(self.candidates, 20 * request.n)
        doubts = np.empty(0)
        while len(doubts) < limit and doubts.sum() < CHOICE * request.n:
            block = request.draw(min(BLOCK, limit - len(doubts)))
            if not len(block):
                break
            check_batch(min(request.n, len(doubts) + len(block)))
            doubts = np.append(doubts, doubt(learner, block))
        if not len(doubts):
            return Choice([])
        points, known = request.drawn()[0], np.vstack([request.X, request.pending])
        weights = [doubts + self.curiosity + 1e-12]
        if points.shape[1] > FEW_COLUMNS:
            weights.append((doubts / (doubts.max() + 1e-12)) ** SHARPNESS + 1e-12)
        return Choice(farthest(*evened(points, known), request.n, *weights))
