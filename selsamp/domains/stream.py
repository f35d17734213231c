"""Unlabelled points that go by once."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from selsamp.domains.base import NO_ROW, Domain, Draw
from selsamp.domains.points import as_points, as_table


class Stream(Domain):
    """Points from an iterable, finite or endless. Ids are positions in the stream.

    A round reads on from the last point asked, so a point that was passed over is gone. A stream
    serves one sampler.

    Parameters
    ----------
    points
        Yields one point at a time: a sequence of numbers, a dict or a Series.
    columns
        Names for the columns. By default the first point's keys, or x0, x1 and so on.
    preview
        So many points are read at once and kept, to stand for the stream's distribution.
    lookahead
        A strategy that ranks its candidates reads so many for each point that it asks.
    """

    def __init__(
        self,
        points: Iterable[Any],
        columns: Sequence[Hashable] | None = None,
        preview: int = 4096,
        lookahead: int = 20,
    ) -> None:
        if isinstance(points, pd.DataFrame):
            raise TypeError("Use Pool for a DataFrame, or stream table.to_dict('records').")
        if min(preview, lookahead) < 1:
            raise ValueError(f"preview and lookahead must be 1 or more: {preview}, {lookahead}.")
        self.lookahead = lookahead
        self._source = iter(points)
        first = list(islice(self._source, preview))
        if not first:
            raise ValueError("The stream gave no point. A generator can be read only once.")
        if columns is not None:
            self.columns = list(columns)
        elif isinstance(first[0], Mapping | pd.Series):
            self.columns = list(first[0].keys())
        else:
            self.columns = list(as_table(first).columns)
        self.preview = as_points(first, self.columns)
        self._buffer = self.preview
        self._start = 0  # The position of the buffer's first point.

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        return rng.permutation(self.preview)[:n]

    def candidates(self, rng: np.random.Generator, taken: Sequence[int]) -> Draw:
        passed = max(max(taken, default=NO_ROW) + 1 - self._start, 0)
        for _ in islice(self._source, max(passed - len(self._buffer), 0)):
            pass  # A resumed study skips what it has seen.
        self._buffer = self._buffer[passed:]
        self._start += passed
        offered = 0

        def draw(k: int) -> tuple[np.ndarray, np.ndarray]:
            nonlocal offered
            if more := list(islice(self._source, max(offered + k - len(self._buffer), 0))):
                self._buffer = np.vstack([self._buffer, as_points(more, self.columns)])
            points = self._buffer[offered : offered + k]
            rows = self._start + offered + np.arange(len(points))
            offered += len(points)
            return points, rows

        return draw

    def ids(self, rows: Sequence[int], count: int) -> list[Hashable]:
        return [f"added-{count + i}" if row == NO_ROW else row for i, row in enumerate(rows)]
