"""Unlabelled points that go by once."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from selsamp.domains.base import NO_ROW, Domain, Draw, MismatchError, Points, Taken
from selsamp.domains.points import Encoder, as_table


class Stream(Domain):
    """Points from an iterable, finite or endless. Ids are positions in the stream.

    A round reads on from the last point asked, so a point that was passed over is gone. A stream
    serves one sampler. A point that is not all finite numbers raises an error that names it, and is
    passed over from then on.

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
        table = as_table(first, columns).reset_index(drop=True)
        self.encoder = Encoder({name: table[name].dtype for name in columns or table.columns})
        self.preview = self.encoder(table)
        self._buffer, self._rows = self.preview, np.arange(len(first))
        self._read = len(first)  # the position of the first of `_unchecked`
        self._unchecked: list[Any] = []

    def background(self, n: int, rng: np.random.Generator) -> np.ndarray:
        return rng.permutation(self.preview)[:n]

    def candidates(self, rng: np.random.Generator, taken: Taken) -> Draw:
        self._skip_to(max(taken.rows, default=NO_ROW) + 1)
        offered = 0

        def draw(k: int) -> tuple[np.ndarray, np.ndarray]:
            nonlocal offered
            self._extend(offered + k - len(self._rows))
            part = slice(offered, offered + k)
            offered += len(self._rows[part])
            return self._buffer[part], self._rows[part]

        return draw

    def restore(self, table: pd.DataFrame, ids: list[Any], rows: list[int]) -> Points:
        points = super().restore(table, ids, rows)
        for row, values in sorted(zip(rows, points.values, strict=True)):
            if row != NO_ROW:
                self._skip_to(row)
                self._extend(1 - len(self._rows))
                if row not in self._rows[:1] or not np.allclose(self._buffer[0], values, 1e-6, 0):
                    raise MismatchError(
                        f"point {row} of its stream was {values}, and here it is not. A resumed "
                        "stream must start again from its beginning"
                    )
        return points

    def _skip_to(self, row: int) -> None:
        passed = np.searchsorted(self._rows, row)
        self._buffer, self._rows = self._buffer[passed:], self._rows[passed:]
        while self._read < row:
            self._unchecked.pop(0) if self._unchecked else next(self._source, None)
            self._read += 1

    def _extend(self, n: int) -> None:
        """Read `n` more points. Whatever goes wrong, each keeps its position."""
        self._unchecked.extend(islice(self._source, max(n - len(self._unchecked), 0)))
        if not self._unchecked:
            return
        new = dict(enumerate(self._unchecked, self._read))
        self._read, self._unchecked = self._read + len(new), []
        try:
            self._keep(list(new), [self.encoder(list(new.values()))])
        except ValueError:
            good, errors = {}, []
            for row, point in new.items():
                try:
                    good[row] = self.encoder(as_table([point], self.columns).set_axis([row]))
                except ValueError as error:
                    errors.append(f"Point {row} of the stream cannot be used. {error}")
            self._keep(list(good), list(good.values()))
            raise ValueError(f"{errors[0]} Go on to pass over {len(errors)} such.") from None

    def _keep(self, rows: list[int], features: list[np.ndarray]) -> None:
        self._buffer = np.vstack([self._buffer, *features])
        self._rows = np.append(self._rows, np.array(rows, dtype=int))
