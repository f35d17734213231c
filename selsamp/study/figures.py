"""The look of the book's figures, and learning curves with their 95% bands."""

from collections import Counter
from collections.abc import Mapping
from itertools import cycle
from numbers import Real
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from selsamp.study.intervals import mean
from selsamp.study.outputs import note, say, show, slider, table
from selsamp.support.palette import SPARE, colour, known_colour

__all__ = ["colour", "curves", "note", "say", "show", "slider", "table", "use_style"]

_DASHES = ["-", "--", ":", "-."]


def use_style() -> None:
    """Draw figures 6.5 inches wide, with type large enough to read on a phone."""
    sns.set_theme(
        style="ticks",
        palette=SPARE,
        rc={
            "figure.figsize": (6.5, 3.8),
            "figure.constrained_layout.use": True,
            "figure.constrained_layout.hspace": 0.06,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 12,
            "font.family": "DejaVu Sans",
            "legend.frameon": False,
            "legend.fontsize": 10.5,
            "legend.labelspacing": 0.3,
            "legend.title_fontsize": 11,
            "lines.linewidth": 2,
        },
    )


def curves(
    ax: Axes,
    results: pd.DataFrame,
    x: str = "labels",
    y: str = "error",
    by: str = "method",
    log: bool = False,
    colours: Mapping[Any, Any] | None = None,
) -> None:
    """Draw the mean of `y` over runs against `x`, with its 95% band, for each level of `by`.

    A method has its own colour, numeric levels run from light to dark, and `colours` overrides
    both. Lines that share a colour differ in their dashes. `log` applies to the y axis.
    """
    levels = list(results[by].unique())
    shades = _shades(levels) | dict(colours or {})
    used: Counter[Any] = Counter()
    if log:
        ax.set_yscale("log")
    bands = []
    for level in levels:
        runs = results[results[by] == level].groupby(x)[y]
        centre, shade = runs.mean(), shades[level]
        ends = pd.DataFrame([mean(each.dropna()) for _, each in runs])
        ax.plot(centre, color=shade, linestyle=_DASHES[used[shade] % 4], label=str(level))
        used[shade] += 1
        bands.append((centre.index, ends.low, ends.high, shade))
    # A band that reaches zero would stretch a log axis without end.
    floor = ax.dataLim.minposy / 2 if log else None
    for positions, low, high, shade in bands:
        ax.fill_between(positions, low.clip(lower=floor), high, color=shade, alpha=0.18, lw=0)
    ax.set(xlabel=x, ylabel=y)
    ax.grid(axis="y", color="0.92")
    ax.legend(title=None if by == "method" else by)


def _shades(levels: list[Any]) -> dict[Any, Any]:
    if all(isinstance(level, Real) for level in levels):
        return dict(zip(sorted(levels), sns.color_palette("viridis_r", len(levels)), strict=True))
    known = {level: known_colour(level) for level in levels}
    spare = cycle([shade for shade in SPARE if shade not in known.values()] or SPARE)
    return {level: shade or next(spare) for level, shade in known.items()}
