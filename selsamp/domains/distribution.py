"""Domains that make a fresh point whenever one is wanted."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from selsamp.domains.base import NO_ROW, Domain, Draw, Taken
from selsamp.domains.points import Encoder, as_table

SEARCH = 50_000
"""A domain that shows no new point in so many draws is taken to have none left."""


class Distribution(Domain):
    """Points from any distribution of numbers. Ids count up from 0.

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
                "Distribution takes a function draw(n, rng). For SciPy distributions, write "
                'Box({"name": distribution}).'
            )
        self._draw = draw
        trial = as_table(draw(2, np.random.default_rng(0)), columns)
        self.encoder = Encoder({name: trial[name].dtype for name in columns or trial.columns})
        self.background(2, np.random.default_rng(0))

    def background(self, n: int, rng: np.random.Generator) -> np.ndarray:
        points = self.encoder(self._draw(n, rng))
        if len(points) != n:
            raise ValueError(f"draw({n}, rng) returned {len(points)} points instead of {n}.")
        return points

    def candidates(self, rng: np.random.Generator, taken: Taken) -> Draw:
        if not self._repeats:
            return lambda k: (self.background(k, rng), np.full(k, NO_ROW))
        seen = {point.tobytes() for point in taken.features}

        def unseen(k: int) -> tuple[np.ndarray, np.ndarray]:
            fresh: list[np.ndarray] = []
            for size in k, 4 * k, SEARCH:
                for point in self.background(size, rng) if len(fresh) < k else ():
                    if len(fresh) < k and (key := point.tobytes()) not in seen:
                        seen.add(key)
                        fresh.append(point)
            return np.reshape(fresh, (-1, self.width)), np.full(len(fresh), NO_ROW)

        return unseen

    def ids(self, rows: Sequence[int], count: int) -> list[Hashable]:
        return list(range(count, count + len(rows)))

    @cached_property
    def _repeats(self) -> bool:
        """Whether the same point can be drawn twice: no column is continuous."""
        ordered = np.sort(self.background(1024, np.random.default_rng(0)), axis=0)
        return bool((ordered[1:] == ordered[:-1]).any(axis=0).all())
