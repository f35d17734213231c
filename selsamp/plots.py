"""Two pictures of a study, one call each. They need matplotlib, which the `plot` extra brings."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from sklearn.base import is_regressor

from selsamp.baseline import against_random
from selsamp.domains import Box
from selsamp.learners.adapter import TooFewLabelsError
from selsamp.learners.doubt import has_doubt, in_doubt
from selsamp.running.calls import Oracle
from selsamp.sampler import SelectiveSampler
from selsamp.support.palette import SPARE, colour

GRID = 200
MARKERS = "os^Dv<>p"


def plot_boundary(
    sampler: SelectiveSampler,
    columns: Sequence[Hashable] | None = None,
    at: Mapping[Hashable, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the predicted classes, their boundary, the region in doubt and the queries.

    Above two dimensions this is a slice. `columns` names the two axes (by default the first two
    that vary), and `at` fixes the others (by default at their medians). Queries are projected
    onto the slice and fade with their distance from it. One dimension is drawn against the round.
    """
    if is_regressor(sampler.template):
        raise TypeError("A regressor has no boundary. Plot sampler.predict(points) instead.")
    names = sampler.domain.columns
    sample = _extent(sampler)
    columns, fixed = _slice(sample, columns, at)
    across = np.linspace(sample[columns[0]].min(), sample[columns[0]].max(), GRID)
    if len(columns) == 2:
        up = np.linspace(sample[columns[1]].min(), sample[columns[1]].max(), GRID)
    else:
        up = np.array([-0.5, sampler.queries["round"].to_numpy().max(initial=0) + 0.5])
    mesh = np.meshgrid(across, up)
    grid = pd.DataFrame(fixed | {c: m.ravel() for c, m in zip(columns, mesh, strict=False)})[names]
    predicted = sampler.predict(grid).reshape(mesh[0].shape)
    doubtful = _doubtful(sampler, grid.to_numpy(dtype=float)).reshape(mesh[0].shape)

    ax = ax or plt.subplots(layout="constrained")[1]
    X, y = sampler.X, sampler.y
    height = X[columns[1]] if len(columns) == 2 else sampler.queries["round"].reindex(X.index)
    offset = (X[list(fixed)] - pd.Series(fixed, dtype=float)) / sample[list(fixed)].std()
    opacity = 0.2 + 0.8 * np.exp(-(offset**2).mean(axis=1).fillna(0))
    key: list[Any] = []
    # The later class comes first, so that 1 and True take the book's colour for positive points.
    for i, label in enumerate(sorted(set(y), reverse=True)):
        shade, marker, mine = SPARE[i % len(SPARE)], MARKERS[i % len(MARKERS)], y == label
        ax.contourf(across, up, predicted == label, [0.5, 1.5], colors=[shade], alpha=0.1)
        ax.contour(across, up, predicted == label, [0.5], colors="black", linewidths=1, zorder=2)
        spots = X.loc[mine, columns[0]], height[mine].fillna(0)
        ax.scatter(*spots, 18, color=shade, marker=marker, alpha=opacity[mine], lw=0, zorder=3)
        key.append(Line2D([], [], color=shade, marker=marker, ls="", label=_text(label)))
    ax.contourf(across, up, doubtful, [0.5, 1.5], colors=[colour("doubt")], alpha=0.6)
    key.append(Patch(color=colour("doubt"), alpha=0.6, label="in doubt"))
    ax.legend(handles=key, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    ax.set(xlabel=_text(columns[0]), ylabel=_text(columns[1]) if len(columns) == 2 else "round")
    if fixed:
        held = [f"{_text(name)} = {value:.3g}" for name, value in fixed.items()]
        ax.set_title("at " + ", ".join(held[:3]) + (", …" if len(held) > 3 else ""))
    return ax


def plot_against_random(
    sampler: SelectiveSampler,
    oracle: Oracle,
    points: Any,
    labels: Any,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Draw a run's test error beside that of a paired random baseline.

    The baseline buys its own labels from `oracle`. `selsamp.baseline.against_random` takes the
    other arguments, and gives the numbers.
    """
    errors = against_random(sampler, oracle, points, labels, **options)
    ax = ax or plt.subplots(layout="constrained")[1]
    for name, curve in errors.items():
        ax.plot(curve, marker=".", color=colour(str(name)), label=name)
    if is_regressor(sampler.template):
        ax.set(xlabel="queries", ylabel="mean squared test error", yscale="log")
    else:
        ax.set(xlabel="queries", ylabel="test error", ylim=(0, None))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False)
    return ax


def _extent(sampler: SelectiveSampler) -> pd.DataFrame:
    """Points that span the picture."""
    domain = sampler.domain
    if isinstance(domain, Box):
        points = np.linspace(domain.low, domain.high, GRID)
    else:
        sample = domain.sample(2048, np.random.default_rng(0))
        points = np.vstack([sample, sampler.X.to_numpy(dtype=float)])
    return pd.DataFrame(points, columns=domain.columns)


def _slice(
    sample: pd.DataFrame, columns: Sequence[Hashable] | None, at: Mapping[Hashable, float] | None
) -> tuple[list[Hashable], dict[Hashable, float]]:
    """The columns to draw, and the value at which each other one is held."""
    at = dict(at or {})
    free = [name for name in sample if sample[name].nunique() > 1 and name not in at]
    shown = free[:2] if columns is None else list(columns)
    if unknown := [name for name in [*shown, *at] if name not in sample]:
        raise ValueError(f"The domain has no columns {unknown}; it has {list(sample)}.")
    if len(shown) not in (1, 2) or len(set(shown) & set(free)) < len(shown):
        raise ValueError(f"Draw one or two different columns that vary, among {free}.")
    return shown, sample.drop(columns=shown).median().to_dict() | at


def _doubtful(sampler: SelectiveSampler, X: np.ndarray) -> np.ndarray:
    if not has_doubt(sampler.template):
        return np.zeros(len(X), dtype=bool)
    try:
        return in_doubt(sampler.learner, X)
    except TooFewLabelsError:
        return np.ones(len(X), dtype=bool)


def _text(name: object) -> str:
    """A user's name or label, kept from being read as mathematics."""
    return str(name).replace("$", r"\$")
