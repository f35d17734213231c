"""Batches that are both doubtful and spread out."""

from dataclasses import dataclass

import numpy as np

from selsamp.domains.distances import central, evened, farthest
from selsamp.learners.doubt import doubt
from selsamp.strategies.base import Choice, Request
from selsamp.strategies.spread import check_batch, explore

BLOCK = 2048
CHOICE = 30
"""Candidates are drawn until their doubt adds up to this much for each point asked."""
FEW_COLUMNS = 8
SHARPNESS = 8
"""With more than `FEW_COLUMNS`, every other pick weighs this power of the doubt."""
EARLY = 25
"""A study is young until it has this many points for each class, and one for each column."""
MOST_TYPICAL = 200  # in a batch; the time grows with the cube


@dataclass(frozen=True)
class Diverse:
    """Pick one by one, by doubt times distance to the nearest point asked or picked.

    Every candidate's doubt is raised by `curiosity`. So once the known boundary is closely
    bracketed, the widest gaps win, and the search for parts not yet met goes on.

    In more than eight columns the gaps never close, and the widest are at outliers. There, while
    the study is young, three picks in four are the most typical of the doubtful points. Later,
    every other pick goes almost by doubt alone. At most `candidates` points are scored, or 20 for
    each point asked if that is more.
    """

    candidates: int = 10_000
    curiosity: float = 0.15

    def __call__(self, request: Request) -> Choice:
        if (classes := len(set(request.y.tolist()))) < 2:
            return explore(request)
        if not len(doubts := self._score(request)):
            return Choice([])
        points, known = evened(request.drawn()[0], np.vstack([request.X, request.pending]))
        columns, weights = points.shape[1], doubts + self.curiosity + 1e-12
        if columns <= FEW_COLUMNS:
            return Choice(farthest(points, known, request.n, weights))
        sharp = (doubts / (doubts.max() + 1e-12)) ** SHARPNESS + 1e-12
        if len(known) >= columns + EARLY * classes:
            return Choice(farthest(points, known, request.n, weights, sharp))
        first = _typical(points, known, min(request.n, MOST_TYPICAL), sharp)
        rest, known = np.delete(np.arange(len(points)), first), np.vstack([known, points[first]])
        others = farthest(points[rest], known, request.n - len(first), weights[rest])
        return Choice([*first, *rest[others]])

    def _score(self, request: Request) -> np.ndarray:
        """Draw enough candidates to choose from, and return the doubt of each."""
        learner = request.learner
        limit = max(self.candidates, 20 * request.n)
        doubts = np.empty(0)
        while len(doubts) < limit and doubts.sum() < CHOICE * request.n:
            block = request.draw(min(BLOCK, limit - len(doubts)))
            if not len(block):
                break
            check_batch(min(request.n, len(doubts) + len(block)))
            doubts = np.append(doubts, doubt(learner, block))
        return doubts


def _typical(points: np.ndarray, known: np.ndarray, n: int, sharp: np.ndarray) -> np.ndarray:
    """Three in four of `n` picks. Turns count from the known points, for batches of one."""
    turns = np.count_nonzero((len(known) + np.arange(n)) % 4)
    shortlist = np.argsort(-sharp, kind="stable")[: max(200, 5 * n)]
    return shortlist[central(points[shortlist], known, int(turns), np.sqrt(sharp[shortlist]))]
