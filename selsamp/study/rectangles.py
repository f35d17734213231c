"""Exact areas and pictures for rectangles in the unit square.

Lines through the labelled points cut the square into cells. No consistent rectangle needs an edge
anywhere else, so each cell is wholly in doubt or wholly settled, and its centre tells which.
"""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgba

from selsamp.concepts.rectangle import Rectangle
from selsamp.learners.version_space import ExactRectangle
from selsamp.study.squares import draw_examples
from selsamp.support.palette import colour


def area_in_doubt(learner: ExactRectangle, X: np.ndarray) -> float:
    """The area of the region of uncertainty of a learner fitted to the points `X`."""
    across, up, doubtful = _cells(learner, X)
    return float(np.diff(up) @ doubtful @ np.diff(across))


def consistent_rectangles(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The low and high corners of the extreme rectangles that fit the labels, by brute force.

    Each edge rests on a positive example, or stops just short of a negative one or at the border.
    Whatever the target, the consistent rectangle that errs most is among them. There must be a
    positive example.
    """
    positives, negatives = X[y == 1], X[y == 0]
    low, high = positives.min(axis=0), positives.max(axis=0)
    lows = [[a, 0, *np.nextafter(x[x < a], 1)] for a, x in zip(low, negatives.T, strict=True)]
    highs = [[b, 1, *np.nextafter(x[x > b], 0)] for b, x in zip(high, negatives.T, strict=True)]
    corners = np.array(list(product(*lows, *highs))).reshape(-1, 2, X.shape[1])
    for negative in negatives:
        corners = corners[((negative < corners[:, 0]) | (negative > corners[:, 1])).any(axis=1)]
    return corners[:, 0], corners[:, 1]


def draw_region(
    ax: Axes, learner: ExactRectangle, X: np.ndarray, y: np.ndarray, target: Rectangle
) -> None:
    """Draw the examples, the target, s and the region of a learner fitted to those examples."""
    shades = ListedColormap([(0, 0, 0, 0), to_rgba(colour("doubt"), 0.7)])
    ax.pcolormesh(*_cells(learner, X), cmap=shades, vmin=0, vmax=1)
    ax.fill([], [], color=shades(1), label="in doubt")
    s = learner.s_ if y.any() else np.zeros((2, 2))
    ax.fill(*_outline(s), color=colour("s"), alpha=0.4, label="$s$")
    edge = _outline(np.array([target.low, target.high]))
    ax.fill(*edge, fill=False, color=colour("target"), ls="--", label="target")
    draw_examples(ax, X, y)


def _outline(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return corners[[0, 1, 1, 0], 0], corners[[0, 0, 1, 1], 1]


def _cells(learner: ExactRectangle, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    across, up = (np.unique([0, *x, 1]) for x in X.T)
    centres = np.dstack(np.meshgrid((across[1:] + across[:-1]) / 2, (up[1:] + up[:-1]) / 2))
    return across, up, learner.in_doubt(centres.reshape(-1, 2)).reshape(centres.shape[:2])
