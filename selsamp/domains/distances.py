"""Distances between points, whatever their units."""

import numpy as np
from scipy.spatial.distance import cdist

from selsamp.support.progress import chunked, progress


class Ranks:
    """Maps each column of `sample` evenly onto [-1, 1]. Tied values share their mean rank."""

    def __init__(self, sample: np.ndarray):
        levels = np.linspace(0, 1, 17)
        self.knots = []
        for quantiles in np.quantile(sample, levels, axis=0).T:
            values, tie = np.unique(quantiles, return_inverse=True)
            self.knots.append((values, 2 * np.bincount(tie, levels) / np.bincount(tie) - 1))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """The ranks of the rows of `X`."""
        return np.column_stack([np.interp(x, *k) for x, k in zip(X.T, self.knots, strict=True)])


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
