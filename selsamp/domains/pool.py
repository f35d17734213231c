"""A finite table of unlabelled rows."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from selsamp.domains.base import NO_ROW, Domain, Draw, MismatchError, Points, Taken
from selsamp.domains.encoding import VectorEncoder, encoder_for
from selsamp.domains.matching import MARK, locate
from selsamp.domains.points import as_table, fingerprints, rows_of
from selsamp.support.cells import plain, same
from selsamp.support.ids import Ids

SAMPLE = 20_000
"""An encoder is fitted to so many rows. Those of a larger pool are encoded when they are drawn."""


class Pool(Domain):
    """The rows of a table, each asked at most once.

    Ids are the table's index, or else row numbers. A row equal to one already asked is left until
    no other remains. The pool keeps its own copy of the table.

    Parameters
    ----------
    table
        A pandas, polars or Arrow table, or an array. Columns may hold numbers, text, categories,
        dates, booleans and gaps. A column of ids is shown, and not learned from.
    features
        What to learn from, if not the whole row: a list of columns, or a dense or sparse matrix
        with one vector for each row, such as embeddings.
    """

    def __init__(self, table: Any, features: Any = None) -> None:
        self.table = table = as_table(table.to_frame() if isinstance(table, pd.Series) else table)
        if table.empty:
            raise ValueError(f"A pool needs rows and columns, but its shape is {table.shape}.")
        self._ids = table.index.to_flat_index()
        if self._ids.has_duplicates or self._ids.hasnans:
            repeated = self._ids[self._ids.duplicated() | self._ids.isna()].tolist()[0]
            raise ValueError(
                f"The id {repeated!r} is repeated or blank in the pool's index. Give every row "
                "its own id, for instance with table.reset_index(drop=True)."
            )
        self.table = table.copy()
        self._sample = np.sort(np.random.default_rng(0).permutation(len(table))[:SAMPLE])
        if features is None or np.ndim(features) < 2:
            used = list(table.columns if features is None else pd.Index(np.atleast_1d(features)))
            if not used or any(name not in table for name in used):
                raise ValueError(f"features must list some of {list(table)}, not {features!r}.")
            self.encoder = encoder_for(
                table, table.iloc[self._sample], None if features is None else used
            )
            self.encoder.offered = used
            hashes = fingerprints(table if self.encoder.is_identity else table[self.encoder.needed])
        else:
            self.encoder = VectorEncoder(table, features, self._sample)
            hashes = fingerprints(self.encoder(table))
        # Equal rows share a hash, and so a group; `_first` is the first row of each group.
        _, self._first, self._group = np.unique(hashes, return_index=True, return_inverse=True)
        self._row_of: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.table)

    def features(self, rows: np.ndarray) -> np.ndarray:
        """The features of the rows at these positions."""
        if not len(rows):
            return np.empty((0, self.width))
        if self.encoder.is_identity or len(self) > SAMPLE:
            return self._encode(rows)
        return self._sampled[rows]

    def sample(self, n: int, rng: np.random.Generator) -> Any:
        rows = rng.choice(len(self), min(n, len(self)), replace=False)
        return self.features(rows) if self.encoder.is_identity else self.table.iloc[rows].copy()

    def background(self, n: int, rng: np.random.Generator) -> np.ndarray:
        if self.encoder.is_identity:
            return self.sample(n, rng)
        return self._sampled[rng.choice(len(self._sample), min(n, len(self._sample)), False)]

    def candidates(self, rng: np.random.Generator, taken: Taken) -> Draw:
        # Groups are offered by row number, not by hash, so that units do not change the order.
        fresh = np.zeros(len(self), dtype=bool)
        fresh[self._first] = True
        fresh[self._first[self._group[_own(taken.rows)]]] = False
        queue = rng.permutation(np.flatnonzero(fresh))

        def draw(k: int) -> tuple[np.ndarray, np.ndarray]:
            nonlocal queue
            rows, queue = queue[:k], queue[k:]
            return self.features(rows), rows

        return draw

    def spare(
        self, n: int, rng: np.random.Generator, taken: Taken
    ) -> tuple[np.ndarray, np.ndarray]:
        rows = rng.permutation(np.delete(np.arange(len(self)), _own(taken.rows)))[:n]
        return self.features(rows), rows

    def decode(self, features: np.ndarray) -> pd.DataFrame:
        if self.encoder.is_identity:
            return super().decode(features)
        return self.table.iloc[[self._row_of[key] for key in fingerprints(features).tolist()]]

    def points(self, features: np.ndarray, rows: list[int], count: int) -> Points:
        return Points(self.ids(rows, count), rows, rows_of(self.table.iloc[rows]), features)

    def ids(self, rows: Sequence[int], count: int) -> list[Hashable]:
        own = self._ids[list(rows)].tolist()
        return [f"added-{count + i}" if row == NO_ROW else own[i] for i, row in enumerate(rows)]

    def admit(self, table: pd.DataFrame, named: bool, count: int) -> Points:
        return self._mixed(table, locate(self.table, table, named, self._rounding), count)

    def restore(self, table: pd.DataFrame, ids: list[Any], rows: list[int]) -> Points:
        rows = [self._find(name, row) for name, row in zip(ids, rows, strict=True)]
        if NO_ROW in rows and isinstance(self.encoder, VectorEncoder):
            raise MismatchError(
                f"the row {ids[rows.index(NO_ROW)]!r} has left the pool, so it has no features"
            )
        points = self._mixed(table.reindex(columns=self.encoder.columns), np.array(rows), 0)
        shared = [(j, name) for j, name in enumerate(self.columns) if name in table]
        recorded = rows_of(table[[name for _, name in shared]])
        for name, now, then in zip(ids, points.values, recorded, strict=True):
            for (j, column), value in zip(shared, then, strict=True):
                if plain(now[j]) != value and not same(now[j], value):
                    raise MismatchError(
                        f"in its pool, row {name!r} had {column!r} = {value!r}, and here it has "
                        f"{plain(now[j])!r}. Put the value back, or drop the row from the table, "
                        "which keeps its label. If the table was sorted, keep its index"
                    )
        named = zip(ids, points.ids, rows, strict=True)
        lost = [tuple(name) if isinstance(name, list) else name for name in ids]
        return points._replace(
            ids=[lost[i] if row == NO_ROW else own for i, (_, own, row) in enumerate(named)]
        )

    def check(self, recorded: dict[str, Any]) -> None:
        """Columns may come and go, since each row that was asked is checked."""
        shared = set(recorded["columns"]) & set(self.describe()["columns"])
        super().check(recorded | {"columns": self.describe()["columns"]} if shared else recorded)

    def index(self, ids: Sequence[Hashable]) -> pd.Index:
        return pd.Index(ids, name=self._ids.name, tupleize_cols=False)

    def frame(self, ids: list[Hashable], rows: list[int], values: list[tuple]) -> pd.DataFrame:
        if NO_ROW in rows:
            frame = super().frame(ids, rows, values)
        else:
            frame = self.table.iloc[rows].set_axis(self.index(ids)).copy()
        frame.attrs = {MARK: len(self)}
        return frame

    def _find(self, name: Any, row: int) -> int:
        """Where the row that a journal gives this id and position is now."""
        if row == NO_ROW or (row < len(self) and plain(self._ids[row]) == name):
            return row
        found = self._lookup.find(name)
        return NO_ROW if found is None else found

    def _mixed(self, table: pd.DataFrame, rows: np.ndarray, count: int) -> Points:
        """The pool's own points where `rows` has them, and elsewhere those of `table`."""
        own = rows != NO_ROW
        features = np.empty((len(rows), self.width))
        features[own], values = self.features(rows[own]), rows_of(self.table.iloc[rows])
        if not own.all():
            foreign = super().admit(table[~own], False, count)
            features[~own] = foreign.features
            for i, each in zip(np.flatnonzero(~own), foreign.values, strict=True):
                values[i] = each
        return Points(self.ids(rows.tolist(), count), rows.tolist(), values, features)

    def _encode(self, rows: np.ndarray) -> np.ndarray:
        features = self.encoder.features(self.table.iloc[rows])
        if not self.encoder.is_identity:
            self._row_of.update(zip(fingerprints(features).tolist(), rows.tolist(), strict=True))
        return features

    @cached_property
    def _sampled(self) -> np.ndarray:
        return self._encode(self._sample)

    @cached_property
    def _lookup(self) -> Ids:
        return Ids(self._ids)

    def __repr__(self) -> str:
        return f"Pool({len(self):,} rows, {len(self.columns)} columns)"


def _own(rows: Sequence[int]) -> np.ndarray:
    array = np.asarray(rows, dtype=int)
    return array[array != NO_ROW]
