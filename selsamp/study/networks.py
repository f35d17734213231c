"""Pictures of what the paper's networks have learned in the unit square."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from selsamp.concepts.triangles import Triangles
from selsamp.sampler import SelectiveSampler
from selsamp.study.squares import draw_examples
from selsamp.support.palette import colour

_AXIS = np.linspace(0, 1, 200)
_GRID = np.dstack(np.meshgrid(_AXIS, _AXIS))


class Snapshot(NamedTuple):
    """A fitted `SGNetwork` or `NaiveNetwork`, and the examples it was fitted to."""

    learner: Any
    X: np.ndarray
    y: np.ndarray


def snapshot(sampler: SelectiveSampler) -> Snapshot:
    """The sampler's learner and labels as they are now."""
    return Snapshot(copy(sampler.learner), sampler.X.to_numpy(), sampler.y.to_numpy())


def draw_networks(ax: Axes, state: Snapshot, target: Triangles, doubt: bool = True) -> None:
    """Draw the target, the examples, what the networks call positive, and where they doubt."""
    learner, X, y = state
    points = _GRID.reshape(-1, 2)
    outputs = learner.outputs(points).T.reshape(-1, *_GRID.shape[:2])
    _shade(ax, outputs.min(axis=0), "positive", 0.25, "learned")
    if doubt:
        _shade(ax, learner.in_doubt(points).reshape(outputs[0].shape), "doubt", 0.7, "in doubt")
    if doubt and len(outputs) == 2:
        for name, output in zip("sg", outputs, strict=True):
            ax.contour(_AXIS, _AXIS, output, [0.5], colors=colour(name), linewidths=1.5)
            ax.plot([], [], color=colour(name), lw=1.5, label=f"${name}$")
    for i, corners in enumerate(target.vertices):
        ax.fill(*corners.T, fill=False, color=colour("target"), ls="--", label="_" * i + "target")
    draw_examples(ax, X, y, size=10)


def _shade(ax: Axes, values: np.ndarray, role: str, alpha: float, label: str) -> None:
    ax.contourf(_AXIS, _AXIS, values, [0.5, 2], colors=colour(role), alpha=alpha)
    ax.fill([], [], color=colour(role), alpha=alpha, label=label)
