"""Exploring: each point as far as possible from those before it."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from selsamp.progress import chunked, progress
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


def farthest(
    points: np.ndarray, known: np.ndarray, n: int, weights: np.ndarray | float = 1.0
) -> list[int]:
    """Pick `n` of `points` one by one, by weight times distance to the nearest known or picked.

    Distances are measured in standard deviations of `points`, so units do not matter.
    """
    if not len(points):
        return []
    scale = spreads(points)
    points, known = points / scale, known / scale
    if len(known):
        gap = gaps(points, known)
    else:
        gap = np.full(len(points), np.finfo(np.float32).max, dtype=float)
    picked: list[int] = []
    for _ in progress(range(min(n, len(points))), "choosing"):
        scores = weights * gap
        scores[picked] = -np.inf
        picked.append(int(scores.argmax()))
        gap = np.minimum(gap, cdist(points[picked[-1:]], points)[0])
    return picked


def spreads(points: np.ndarray) -> np.ndarray:
    """Each column's standard deviation; infinite for a constant one, so that it drops out."""
    return np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), np.inf)


def gaps(points: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The distance from each point to the nearest of `known`, in bounded memory."""
    return chunked(lambda part: cdist(part, known).min(axis=1), points, 2**22 // len(known) + 1)
