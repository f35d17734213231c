"""What the sampler needs of a domain."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

Draw = Callable[[int], tuple[np.ndarray, np.ndarray]]
"""Gives up to k more candidates: their points, and their rows in the domain."""

NO_ROW = -1
"""The row of a point that has no fixed place in its domain."""


class Domain(ABC):
    """A source of unlabelled points, with named numeric columns."""

    columns: list[Hashable]
    lookahead: int | None = None
    """The most candidates to rank for each point asked, where drawing uses them up."""

    @abstractmethod
    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """`n` unlabelled points, shape (n, d). A domain that has fewer gives them all."""

    @abstractmethod
    def candidates(self, rng: np.random.Generator, taken: Sequence[int]) -> Draw:
        """One round's supply of points to choose from, leaving out the rows already taken."""

    @abstractmethod
    def ids(self, rows: Sequence[int], count: int) -> list[Hashable]:
        """Ids for new points at `rows`, in a study that already holds `count` points."""

    def spare(
        self, n: int, rng: np.random.Generator, taken: Sequence[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Up to `n` points and their rows, to fill a batch once the candidates have run out."""
        return np.empty((0, len(self.columns))), np.empty(0, dtype=int)

    def locate(self, points: np.ndarray, ids: Sequence[Hashable] | None) -> list[int]:
        """The row of each point that the user brought, or `NO_ROW`."""
        return [NO_ROW] * len(points)

    def describe(self) -> dict[str, Any]:
        """What a journal records, to tell this domain from another."""
        return {"kind": type(self).__name__, "columns": [str(name) for name in self.columns]}

    def index(self, ids: Sequence[Hashable]) -> pd.Index:
        """The ids as the index of a table."""
        return pd.Index(ids, name=None if "id" in self.columns else "id")

    def frame(self, points: np.ndarray, ids: Sequence[Hashable]) -> pd.DataFrame:
        """The points as a table of their own."""
        return pd.DataFrame(points, self.index(ids), self._header.view(), copy=True)

    @cached_property
    def _header(self) -> pd.Index:
        return pd.Index(self.columns)
