"""Labelled examples in the unit square, drawn alike in every chapter."""

import numpy as np
from matplotlib.axes import Axes

from selsamp.support.palette import colour


def draw_examples(ax: Axes, X: np.ndarray, y: np.ndarray, size: float = 18) -> None:
    """Draw the examples by class, and frame the square."""
    for label, name, marker in (1, "positive", "o"), (0, "negative", "x"):
        x1, x2 = X[y == label].T
        ax.scatter(x1, x2, s=size, color=colour(name), marker=marker, lw=size / 12, label=name)
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 1], yticks=[0, 1], aspect=1)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
    ax.xaxis.labelpad = ax.yaxis.labelpad = -10
    ax.spines[:].set_visible(True)
