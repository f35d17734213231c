"""Exploring: each point as far as possible from those before it."""

from dataclasses import dataclass

import numpy as np
from sklearn.neighbors import NearestNeighbors

from selsamp.domains.distances import farthest, standardised
from selsamp.strategies.base import Choice, Request

CANDIDATES = 1000
LARGEST_BATCH = 5000


@dataclass(frozen=True)
class Spread:
    """Fill the largest gaps between the points asked so far. The learner is never consulted.

    It chooses among `candidates` points, or 10 for each point asked if that is more.
    """

    candidates: int = CANDIDATES
    reason: str = ""

    def __call__(self, request: Request) -> Choice:
        return Choice(farthest(*_offered(request, self.candidates), request.n), self.reason)


def explore(request: Request, reason: str = "fewer than two classes are known") -> Choice:
    """Look for a class not yet met, wherever in the domain it may be.

    In many columns the largest gaps are all at outliers, and a dense class would never be met. So
    most picks measure a gap against the one that as many random points would leave there. The
    others go to the outliers, where faults and rare failures lie.
    """
    points, known = _offered(request, CANDIDATES)
    weights: list[np.ndarray | float] = [1.0]
    if len(points) > 2:
        sample = points[:CANDIDATES]
        share = np.clip(len(sample) // (len(known) + request.n), 2, len(sample))
        usual = NearestNeighbors(n_neighbors=share).fit(sample).kneighbors(points)[0][:, -1]
        weights += [1 / (usual + 1e-6)] * int(np.clip(points.shape[1] // 3, 1, 4))
    return Choice(farthest(points, known, request.n, *weights), f"exploring: {reason}")


def check_batch(n: int) -> None:
    """Refuse a batch too large to spread: the time grows with the square of its size."""
    if n > LARGEST_BATCH:
        raise ValueError(
            f"A spread-out batch holds at most {LARGEST_BATCH:,} points, and {n:,} were asked. "
            "Ask several times, or use the strategy 'random'."
        )


def _offered(request: Request, candidates: int) -> tuple[np.ndarray, np.ndarray]:
    """Some candidates, and the points already asked, in the candidates' standard deviations."""
    points = request.draw(max(candidates, 10 * request.n))
    check_batch(min(request.n, len(points)))
    known = np.vstack([request.X, request.pending])
    return standardised(points, known)
