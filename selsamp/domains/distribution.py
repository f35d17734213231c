"""Domains that make a fresh point whenever one is wanted."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from selsamp.domains.base import NO_ROW, Domain, Draw
from selsamp.domains.points import as_points, as_table, unnamed


class Distribution(Domain):
    """Points from any distribution. Ids count up from 0.

    Parameters
    ----------
    draw
        `draw(n, rng)` returns `n` points as a DataFrame or an array of shape (n, d), taking all
        its randomness from the NumPy generator `rng`.
    columns
        Names for the columns. By default those of the DataFrame, or x0, x1 and so on.
    """

    def __init__(
        self,
        draw: Callable[[int, np.random.Generator], Any],
        columns: Sequence[Hashable] | None = None,
    ) -> None:
        if not callable(draw):
            raise TypeError(
                "Distribution takes a function draw(n, rng). For a SciPy distribution, pass "
                "lambda n, rng: dist.rvs(n, random_state=rng).reshape(n, -1)."
            )
        self._draw = draw
        trial = as_table(draw(2, np.random.default_rng(0)))
        self.columns = list(trial.columns if columns is None else columns)
        self.sample(2, np.random.default_rng(0))

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        points = as_points(self._draw(n, rng), self.columns)
        if len(points) != n:
            raise ValueError(f"draw({n}, rng) returned {len(points)} points instead of {n}.")
        return points

    def candidates(self, rng: np.random.Generator, taken: Sequence[int]) -> Draw:
        return lambda k: (self.sample(k, rng), np.full(k, NO_ROW))

    def ids(self, rows: Sequence[int], count: int) -> list[Hashable]:
        return list(range(count, count + len(rows)))


class Box(Distribution):
    """Points spread uniformly over a range in each column. Ids count up from 0.

    `Box({"load": (0, 50), "angle": (-1, 1)})` names the columns; `Box([0, -1], [50, 1])` calls
    them x0 and x1. A range whose ends are equal holds its column constant.
    """

    def __init__(
        self, low: Mapping[Any, tuple[float, float]] | ArrayLike, high: ArrayLike | None = None
    ) -> None:
        usage = 'Write Box({"name": (low, high), ...}) or Box(lows, highs), with numbers.'
        if isinstance(low, Mapping) != (high is None):
            raise ValueError(usage)
        try:
            if isinstance(low, Mapping):
                ends = np.array(list(low.values()), dtype=float).T
            else:
                ends = np.array(np.broadcast_arrays(np.atleast_1d(low), high), dtype=float)  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            raise ValueError(usage) from error
        if ends.ndim != 2 or len(ends) != 2 or not ends.size:
            raise ValueError(usage)
        self.low: np.ndarray = ends[0].copy()
        self.high: np.ndarray = ends[1].copy()
        self.columns = list(low) if isinstance(low, Mapping) else unnamed(len(self.low))
        for name, a, b in zip(self.columns, self.low, self.high, strict=True):
            if not -np.inf < a <= b < np.inf:
                raise ValueError(
                    f"The range of {name!r} is ({a}, {b}). Give two finite ends, the lower first."
                )

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        points = rng.random((n, len(self.low)))
        points *= self.high - self.low
        points += self.low
        return points

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"low": self.low.tolist(), "high": self.high.tolist()}

    def __repr__(self) -> str:
        ranges = zip(self.low.tolist(), self.high.tolist(), strict=True)
        return f"Box({dict(zip(self.columns, ranges, strict=True))})"
