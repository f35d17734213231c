"""Distances between points, whatever their units."""

import numpy as np
from sklearn.metrics import euclidean_distances, pairwise_distances_argmin_min
from sklearn.utils.extmath import row_norms

from selsamp.support.progress import progress

MANY_COLUMNS = 100
WILD = 10  # a value is wild if it lies this many times further out than the values within it span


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
    points: np.ndarray, known: np.ndarray, n: int, *weights: np.ndarray | float
) -> list[int]:
    """Pick `n` of `points` one by one, by weight times distance to the nearest known or picked.

    The picks use each of `weights` in turn, counting from the known points, so that batches of one
    take turns too.
    """
    if not len(points):
        return []
    gap = gaps(points, known) if len(known) else np.full(len(points), 1e30)
    squares = row_norms(points, squared=True)
    picked: list[int] = []
    for turn in progress(range(len(known), len(known) + min(n, len(points))), "choosing"):
        scores = gap * (weights[turn % len(weights)] if weights else 1.0)
        scores[picked] = -np.inf
        picked.append(best := int(scores.argmax()))
        distance2 = squares - 2 * (points @ points[best]) + squares[best]
        gap = np.minimum(gap, np.sqrt(distance2.clip(min=0)))
    return picked


def central(points: np.ndarray, known: np.ndarray, n: int, weights: np.ndarray) -> list[int]:
    """Pick `n` of `points` one by one, each to bring the others nearest to one known or picked.

    A point's own gap does not count, or in many columns the outliers would always win.
    """
    gap, between = gaps(points, known), euclidean_distances(points)
    np.fill_diagonal(between, np.inf)
    picked: list[int] = []
    for _ in range(min(n, len(points))):
        gains = weights * ((gap - between).clip(min=0) @ weights + 1e-6)
        gains[picked] = -np.inf
        picked.append(best := int(gains.argmax()))
        gap = np.minimum(gap, between[best])
        gap[best] = 0
    return picked


def standardised(points: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both in standard deviations of `points` from their mean, with wild values clipped."""
    if not len(points):
        return points, known
    low, high = tame_range(points)
    wild = (low > points.min(axis=0)) | (high < points.max(axis=0))
    points, known = (np.where(wild, each.clip(low, high), each) for each in (points, known))
    centre, scale = points.mean(axis=0), spreads(points)
    return (points - centre) / scale, (known - centre) / scale


def evened(points: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both by their ranks among `points`, so that neither units nor skew matter.

    With many columns, the side of the median says as much and is far quicker to find.
    """
    if points.shape[1] > MANY_COLUMNS:
        median = np.median(points[:256], axis=0)
        return np.sign(points - median), np.sign(known - median)
    ranks = Ranks(points)
    return standardised(ranks(points), ranks(known))


def tame_range(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's least and greatest value, leaving out wild ones such as a code of -9999.

    Only distinct values count, so a code is caught however common it is. A long tail is kept, and
    so is a column of too few values to judge.
    """
    ordered = np.sort(sample.T, axis=1)
    low, high, steps = ordered[:, 0].copy(), ordered[:, -1].copy(), np.diff(ordered, axis=1)
    suspect = (steps.max(axis=1, initial=0) > (high - low) / 4) & ((steps > 0).sum(axis=1) > 4)
    for j in np.flatnonzero(suspect):
        values = np.unique(ordered[j])
        quarter, gaps = len(values) // 4, np.diff(values)
        above = gaps[-quarter:] > WILD * (values[-quarter - 1 : -1] - values[quarter])
        below = gaps[:quarter] > WILD * (values[-quarter - 1] - values[1 : quarter + 1])
        high[j] = values[-quarter - 1 : -1][above].min(initial=high[j])
        low[j] = values[1 : quarter + 1][below].max(initial=low[j])
    return low, high


def spreads(points: np.ndarray) -> np.ndarray:
    """Each column's standard deviation; infinite for a constant one, so that it drops out."""
    return np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), np.inf)


def gaps(points: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The distance from each point to the nearest of `known`, in bounded memory."""
    centre = known.mean(axis=0)  # the distances come from products, which an offset would swamp
    return pairwise_distances_argmin_min(points - centre, known - centre)[1]
