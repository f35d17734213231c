"""A finite table of unlabelled rows."""

import hashlib
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from selsamp.domains.base import NO_ROW, Domain, Draw
from selsamp.domains.points import as_table, numbers


class Pool(Domain):
    """The rows of a DataFrame or array, each asked at most once.

    Ids are the table's index, or row numbers for an array. A row equal to one already asked is
    left until no other remains. The pool keeps its own copy of the table.
    """

    def __init__(self, table: pd.DataFrame | ArrayLike) -> None:
        table = as_table(table)
        if table.empty:
            raise ValueError(f"A pool needs rows and columns, but its shape is {table.shape}.")
        self._ids = table.index.to_flat_index()
        if self._ids.has_duplicates or self._ids.hasnans:
            repeated = self._ids[self._ids.duplicated() | self._ids.isna()].tolist()[0]
            raise ValueError(
                f"The id {repeated!r} is repeated or blank in the pool's index. Give every row "
                "its own id, for instance with table.reset_index(drop=True)."
            )
        self.columns = list(table.columns)
        self.points = numbers(table)
        self._whole = {name: kind for name, kind in table.dtypes.items() if kind.kind in "biu"}
        # Equal rows share a hash, and so a group; `_first` is the first row of each group.
        self._hashes, self._first, self._group = np.unique(
            _hash(self.points), return_index=True, return_inverse=True
        )

    def __len__(self) -> int:
        return len(self.points)

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        return self.points[rng.choice(len(self), min(n, len(self)), replace=False)]

    def candidates(self, rng: np.random.Generator, taken: Sequence[int]) -> Draw:
        # Groups are offered by row number, not by hash, so that units do not change the order.
        fresh = np.zeros(len(self), dtype=bool)
        fresh[self._first] = True
        fresh[self._first[self._group[_own(taken)]]] = False
        queue = rng.permutation(np.flatnonzero(fresh))

        def draw(k: int) -> tuple[np.ndarray, np.ndarray]:
            nonlocal queue
            rows, queue = queue[:k], queue[k:]
            return self.points[rows], rows

        return draw

    def spare(
        self, n: int, rng: np.random.Generator, taken: Sequence[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        rows = rng.permutation(np.delete(np.arange(len(self)), _own(taken)))[:n]
        return self.points[rows], rows

    def ids(self, rows: Sequence[int], count: int) -> list[Hashable]:
        own = self._ids[list(rows)].tolist()
        return [f"added-{count + i}" if row == NO_ROW else own[i] for i, row in enumerate(rows)]

    def locate(self, points: np.ndarray, ids: Sequence[Hashable] | None) -> list[int]:
        hashes = _hash(points)
        group = np.searchsorted(self._hashes, hashes).clip(max=len(self._hashes) - 1)
        rows = np.where(self._hashes[group] == hashes, self._first[group], NO_ROW)
        if ids is not None:
            named = self._ids.get_indexer(pd.Index(ids, tupleize_cols=False))
            # A trip through a spreadsheet may have rounded the last digits.
            same = np.isclose(self.points[named], points, rtol=1e-9, atol=0).all(axis=1)
            rows = np.where((named != NO_ROW) & same, named, rows)
        return rows.tolist()

    def describe(self) -> dict[str, Any]:
        digest = hashlib.sha256(self.points.data)
        digest.update("\n".join(map(str, self._ids)).encode())
        return super().describe() | {"rows": len(self), "sha256": digest.hexdigest()}

    def index(self, ids: Sequence[Hashable]) -> pd.Index:
        return pd.Index(ids, name=self._ids.name, tupleize_cols=False)

    def frame(self, points: np.ndarray, ids: Sequence[Hashable]) -> pd.DataFrame:
        frame = super().frame(points, ids)
        for name, kind in self._whole.items():
            whole = frame[name].round().astype(kind)
            if (whole == frame[name]).all():  # An added point may lie between whole numbers.
                frame[name] = whole
        return frame

    def __repr__(self) -> str:
        return f"Pool({len(self):,} rows, {len(self.columns)} columns)"


def _hash(points: np.ndarray) -> np.ndarray:
    return pd.util.hash_pandas_object(pd.DataFrame(points, copy=False), index=False).to_numpy()


def _own(rows: Sequence[int]) -> np.ndarray:
    array = np.asarray(rows, dtype=int)
    return array[array != NO_ROW]
