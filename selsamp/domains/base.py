"""What the sampler needs of a domain."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from selsamp.domains.points import Encoder, rows_of
from selsamp.support.cells import same

Draw = Callable[[int], tuple[np.ndarray, np.ndarray]]
"""Gives up to k more candidates: their features, and their rows in the domain."""

NO_ROW = -1
"""The row of a point that has no fixed place in its domain."""


class Points(NamedTuple):
    """Points as a study holds them."""

    ids: list[Hashable]
    rows: list[int]
    values: list[tuple]
    features: np.ndarray


class Taken(NamedTuple):
    """The points that a study holds already, which are not to be offered again."""

    rows: list[int]
    features: list[np.ndarray]


class Domain(ABC):
    """A source of unlabelled points. Users see their values, and learners their features."""

    encoder: Encoder
    lookahead: int | None = None
    """The most candidates to rank for each point asked, where drawing uses them up."""

    @property
    def columns(self) -> list[Hashable]:
        """The names of the columns."""
        return list(self.encoder.columns)

    def sample(self, n: int, rng: np.random.Generator) -> Any:
        """`n` random points, or all of fewer: an array if all are numbers, else a DataFrame."""
        features = self.background(n, rng)
        return features if self.encoder.is_identity else self.decode(features)

    @abstractmethod
    def background(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """The features of `n` random points, or of all if there are fewer."""

    @abstractmethod
    def candidates(self, rng: np.random.Generator, taken: Taken) -> Draw:
        """One round's supply of points to choose from."""

    def spare(
        self, n: int, rng: np.random.Generator, taken: Taken
    ) -> tuple[np.ndarray, np.ndarray]:
        """Up to `n` more points and their rows, to fill a batch when candidates run out."""
        return np.empty((0, self.width)), np.empty(0, dtype=int)

    def usable(self, features: np.ndarray, taken: Taken) -> np.ndarray:
        """Those of a strategy's own candidates that can be asked."""
        return features[:0]

    def decode(self, features: np.ndarray) -> pd.DataFrame:
        """The values of points that this domain gave as features."""
        return self.encoder.decode(features)

    def points(self, features: np.ndarray, rows: list[int], count: int) -> Points:
        """Chosen candidates, as they enter a study that holds `count` points."""
        table = self.decode(features)
        features = features if self.encoder.is_identity else self.encoder.features(table)
        return Points(self.ids(rows, count), rows, rows_of(table), features)

    def ids(self, rows: Sequence[int], count: int) -> list[Hashable]:
        """Ids for new points at `rows`, in a study that holds `count` points."""
        return [f"added-{count + i}" if row == NO_ROW else row for i, row in enumerate(rows)]

    def admit(self, table: pd.DataFrame, named: bool, count: int) -> Points:
        """Points that the user brought. Their index holds ids of some kind if they are `named`."""
        rows, table = [NO_ROW] * len(table), self.encoder.table(table)
        features = self.encoder.features(table)
        return Points(self.ids(rows, count), rows, self.encoder.values(table), features)

    def restore(self, table: pd.DataFrame, ids: list[Any], rows: list[int]) -> Points:
        """Points from a journal, checked against the domain as it is now."""
        return self.admit(table, False, 0)._replace(ids=ids, rows=rows)

    def is_copy(self, ours: Sequence[Any], copy: Sequence[Any]) -> bool:
        """Whether `copy` holds the values `ours`, perhaps rounded."""
        return all(map(same, ours, copy, self._rounding))

    def describe(self) -> dict[str, Any]:
        """What a journal records, to tell this domain from another."""
        return {"kind": type(self).__name__, "columns": [str(name) for name in self.columns]}

    def check(self, recorded: dict[str, Any]) -> None:
        """Refuse a journal that describes another domain."""
        for key, ours in self.describe().items():
            if recorded.get(key) != ours:
                raise MismatchError(f"its {key} was {recorded.get(key)}, and here it is {ours}")

    def index(self, ids: Sequence[Hashable]) -> pd.Index:
        """The ids as the index of a table."""
        return pd.Index(ids, name=None if "id" in self.encoder.types else "id")

    def frame(self, ids: list[Hashable], rows: list[int], values: list[tuple]) -> pd.DataFrame:
        """A study's points as a table of their own."""
        return self.encoder.typed(values, self.index(ids))

    @cached_property
    def width(self) -> int:
        """The number of features."""
        return self.background(1, np.random.default_rng(0)).shape[1]

    @cached_property
    def _rounding(self) -> list[float]:
        """The most by which a rounded value may be off: a fifth of its column's spread."""
        sample = pd.DataFrame(self.sample(256, np.random.default_rng(0)))
        return [c.std() / 5 if c.dtype.kind == "f" else 0.0 for _, c in sample.items()]


class MismatchError(ValueError):
    """A journal does not belong with this domain."""
