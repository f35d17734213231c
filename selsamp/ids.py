"""Ids as they come back from a spreadsheet, and the labels that go with them."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from selsamp.labels import as_list, is_blank, meaning


class Ids(list[Hashable]):
    """A study's ids in order. Finds 7 from 7.0 or "7", and "007" from 7, if only one id fits."""

    def __init__(self, ids: Iterable[Hashable] = ()) -> None:
        self._exact: dict[Hashable, int] = {}
        self._loose: dict[Hashable, list[int]] = {}
        self.extend(ids)

    def extend(self, ids: Iterable[Hashable]) -> None:
        for id in ids:
            self._exact[id] = len(self)
            self._loose.setdefault(_loosely(id), []).append(len(self))
            self.append(id)

    def find(self, id: Hashable) -> int | None:
        """The position of an id, or None."""
        if id in self._exact:
            return self._exact[id]
        fits = self._loose.get(_loosely(id), [])
        if len(fits) > 1:
            raise ValueError(
                f"The id {id!r} could be any of {[self[i] for i in fits]}. Read the ids as text "
                "(dtype=str) and leave their spelling unchanged."
            )
        return fits[0] if fits else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Ids, (list(self),)


def _loosely(id: Hashable) -> Hashable:
    # pandas writes a date without its midnight.
    return id if isinstance(id, int | float) else meaning(str(id).removesuffix(" 00:00:00"))


def paired(ids: Any, labels: Any) -> list[tuple[Hashable, Any]]:
    """Each id with its label: by index for a Series, DataFrame or dict, else by position."""
    if isinstance(ids, str) or not np.iterable(ids):
        return [(ids, labels)]
    if isinstance(labels, Mapping):
        labels = pd.Series(labels, dtype=object)
    names, values = as_list(ids), as_list(labels)
    if isinstance(labels, pd.Series | pd.DataFrame):
        same_table = isinstance(ids, pd.Series) and ids.index.equals(labels.index)
        if not same_table and not (isinstance(ids, pd.Index) and ids.equals(labels.index)):
            return _by_index(names, labels.index, values, trusted=isinstance(ids, pd.Index))
    if len(names) != len(values):
        raise ValueError(
            f"Got {len(names)} points but {len(values)} labels. Give one label for each, with "
            "None for a point that has no answer yet."
        )
    return list(zip(names, values, strict=True))


def _by_index(
    ids: list[Any], index: pd.Index, labels: list[Any], trusted: bool
) -> list[tuple[Hashable, Any]]:
    wanted = Ids(dict.fromkeys(id for id in ids if not is_blank(id)))
    found = [wanted.find(id) for id in index.tolist()]
    pairs = [(wanted[i], label) for i, label in zip(found, labels, strict=True) if i is not None]
    strays = len(pairs) < len(labels) and len(set(found) - {None}) < len(wanted)
    # Row numbers can pass for the ids 0, 1, 2, ... in another order.
    row_numbers = isinstance(index, pd.RangeIndex) and len(index) == len(ids)
    if strays or (row_numbers and not trusted and index.tolist() != ids):
        raise ValueError(
            f"Labels in a Series are matched by index, but the index {index[:5].tolist()}... is "
            f"not the ids {ids[:5]}.... Index the labels by id (pandas.read_csv takes "
            "index_col), or pass labels.to_numpy() to match them by position."
        )
    return pairs
