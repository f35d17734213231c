"""Two pictures of a study, one call each. They need matplotlib, which the `plot` extra brings."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from selsamp.baseline import against_random
from selsamp.domains import Box, Domain
from selsamp.domains.distances import spreads
from selsamp.domains.inputs import Choices
from selsamp.learners.adapter import TooFewLabelsError, in_order
from selsamp.learners.doubt import has_doubt, in_doubt
from selsamp.running.calls import Oracle
from selsamp.sampler import SelectiveSampler
from selsamp.support.palette import SPARE, colour

GRID = 200
MARKERS = "os^Dv<>p"


class Axis(NamedTuple):
    """One column along a side of the picture: where the grid lies, and its value at each place."""

    places: np.ndarray
    values: Any
    log: bool = False
    options: list[Any] | None = None

    def place(self, column: pd.Series) -> np.ndarray:
        """Where values are drawn."""
        if self.options is None:
            return column.to_numpy(dtype=float, na_value=np.nan)
        return np.array([self.options.index(v) if v in self.options else np.nan for v in column])


def plot_boundary(
    sampler: SelectiveSampler,
    columns: Sequence[Hashable] | None = None,
    at: Mapping[Hashable, Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the predicted classes, their boundary, the region in doubt and the queries.

    Each axis is in its own scale, and what a constraint forbids is left blank. Above two dimensions
    this is a slice. `columns` names the two axes (by default the first two that vary), and `at`
    fixes the others (by default at their medians, or commonest values). Queries are projected onto
    the slice and fade with their distance from it. One dimension is drawn against the round.
    """
    domain, X = sampler.domain, sampler.X
    if sampler._model.adapter.regression:
        raise TypeError("A regressor has no boundary. Plot sampler.predict(points) instead.")
    if hasattr(domain.encoder, "vectors"):
        raise TypeError("This pool learns from given features, so its columns have no boundary.")
    sample = domain.encoder.table(domain.sample(2048, np.random.default_rng(0)))
    sample = pd.concat([sample, X], ignore_index=True)
    columns, fixed = _slice(sample[domain.encoder.needed], columns, at)
    axes = [_axis(domain, sample[name]) for name in columns]
    rounds = sampler.queries["round"]
    across = axes[0].places
    up = axes[1].places if axes[1:] else np.array([-0.5, rounds.to_numpy().max(initial=0) + 0.5])
    mesh = np.meshgrid(np.arange(len(across)), np.arange(len(up)))
    cells = {c: axis.values[m.ravel()] for c, axis, m in zip(columns, axes, mesh, strict=False)}
    grid = pd.DataFrame(cells | {name: [value] * mesh[0].size for name, value in fixed.items()})
    allowed = (
        domain.allowed(domain.encoder(grid))
        if isinstance(domain, Box)
        else np.ones(len(grid), bool)
    )
    if not allowed.any():
        raise ValueError(f"The constraint allows no point at {fixed}. Choose other values with at.")

    def layer(mask: np.ndarray) -> np.ndarray:
        return np.ma.array(mask, mask=~allowed).reshape(mesh[0].shape)

    ax = ax or plt.subplots(layout="constrained")[1]
    predicted = sampler.predict(grid)
    y = sampler._study.task.outcomes(sampler.y.to_numpy())
    x = axes[0].place(X[columns[0]])
    height = axes[1].place(X[columns[1]]) if axes[1:] else rounds.reindex(X.index).fillna(0)
    opacity = 0.2 + 0.8 * np.exp(-_offsets(domain, X, fixed, sample))
    key: list[Any] = []
    # The later class comes first, so that 1 and True take the book's colour for positive points.
    classes = in_order(y.tolist())
    for i, label in enumerate(reversed(classes)):
        shade, marker, mine = SPARE[i % len(SPARE)], MARKERS[i % len(MARKERS)], y == label
        inside = layer(predicted == label)
        ax.contourf(across, up, inside, [0.5, 1.5], colors=[shade], alpha=0.1)
        ax.contour(across, up, inside, [0.5], colors="black", linewidths=1, zorder=2)
        spots = x[mine], height[mine]
        ax.scatter(*spots, 18, color=shade, marker=marker, alpha=opacity[mine], lw=0, zorder=3)
        key.append(Line2D([], [], color=shade, marker=marker, ls="", label=_text(label)))
    doubtful = layer(_doubtful(sampler, grid))
    ax.contourf(across, up, doubtful, [0.5, 1.5], colors=[colour("doubt")], alpha=0.6)
    key.append(Patch(color=colour("doubt"), alpha=0.6, label="in doubt"))
    ax.legend(handles=key, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    ax.set(ylabel="round")
    for side, name, axis in zip("xy", columns, axes, strict=False):
        ax.set(**{f"{side}label": _text(name), f"{side}scale": "log" if axis.log else "linear"})
        if axis.options:
            getattr(ax, f"set_{side}ticks")(range(len(axis.options)), map(_text, axis.options))
    if fixed:
        held = [
            _text(f"{n} = {v:.3g}" if isinstance(v, float) else f"{n} = {v}"[:30])
            for n, v in fixed.items()
        ]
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
    if sampler._model.adapter.regression:
        ax.set(xlabel="queries", ylabel="mean squared test error", yscale="log")
    else:
        ax.set(xlabel="queries", ylabel="test error", ylim=(0, None))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False)
    return ax


def _axis(domain: Domain, column: pd.Series) -> Axis:
    kind = domain.inputs[column.name] if isinstance(domain, Box) else None
    if isinstance(kind, Choices) or column.dtype.kind not in "iuf":
        options = kind.options if isinstance(kind, Choices) else column.dropna().drop_duplicates()
        places = np.linspace(-0.499, len(options) - 0.501, GRID)
        return Axis(places, options.array[np.rint(places).astype(int)], options=options.tolist())
    low, high = column.min(), column.max()
    if kind and np.isfinite(kind.support).all() and (kind.support[0] > 0 or not kind.log):
        low, high = kind.support
    places = (np.geomspace if kind and kind.log else np.linspace)(low, high, GRID)
    if column.dtype.kind == "f":
        return Axis(places, places, bool(kind and kind.log))
    start, step = (kind.start, kind.step) if kind else (0, 1)
    whole = start + step * np.rint((places - start) / step).astype(int)
    return Axis(places, whole, bool(kind and kind.log))


def _slice(
    sample: pd.DataFrame, columns: Sequence[Hashable] | None, at: Mapping[Hashable, Any] | None
) -> tuple[list[Hashable], dict[Hashable, Any]]:
    """The columns to draw, and the value at which each other one is held."""
    at = dict(at or {})
    numeric = {name: kind.kind in "iuf" for name, kind in sample.dtypes.items()}
    counts = {name: column.dropna().astype(str).nunique() for name, column in sample.items()}
    free = [n for n in sample if n not in at and counts[n] > 1 and (numeric[n] or counts[n] <= 30)]
    shown = free[:2] if columns is None else list(columns)
    if unknown := [name for name in [*shown, *at] if name not in sample]:
        raise ValueError(f"The domain has no columns {unknown}; it has {list(sample)}.")
    if len(shown) not in (1, 2) or len(set(shown) & set(free)) < len(shown):
        raise ValueError(f"Draw one or two different columns that vary, among {free}.")
    usual = {}
    for name, column in sample.drop(columns=shown).items():
        values = column.dropna().sort_values(key=None if numeric[name] else _frequency).tolist()
        usual[name] = values[len(values) // 2 if numeric[name] else -1] if values else None
    return shown, usual | at


def _frequency(column: pd.Series) -> pd.Series:
    return column.astype(str).map(column.astype(str).value_counts())


def _offsets(domain: Domain, X: pd.DataFrame, fixed: dict, sample: pd.DataFrame) -> np.ndarray:
    """Each point's mean squared distance from the slice, in standard deviations."""
    if not fixed:
        return np.zeros(len(X))
    projected = X.copy()
    for name, value in fixed.items():
        projected[name] = [value] * len(X)
    offsets = (domain.encoder(X) - domain.encoder(projected)) / spreads(domain.encoder(sample))
    return (offsets**2).sum(axis=1) / len(fixed)


def _doubtful(sampler: SelectiveSampler, grid: pd.DataFrame) -> np.ndarray:
    if not has_doubt(sampler.template):
        return np.zeros(len(grid), dtype=bool)
    try:
        return in_doubt(sampler.learner, grid)
    except TooFewLabelsError:
        return np.ones(len(grid), dtype=bool)


def _text(name: object) -> str:
    """A user's name or label, kept from being read as mathematics."""
    return str(name).replace("$", r"\$")
