"""Ids as they come back from a spreadsheet, and the labels that go with them."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from selsamp.storage.labels import as_list, is_blank, meaning


class Ids(list[Hashable]):
    """A study's ids in order. Finds 7 from 7.0 or "7", and "007" from 7, if only one id fits."""

    def __init__(self, names: Iterable[Hashable] = ()) -> None:
        self._exact: dict[Hashable, int] = {}
        self._loose: dict[Hashable, list[int]] = {}
        self.extend(names)

    def extend(self, names: Iterable[Hashable]) -> None:
        for name in names:
            self._exact[name] = len(self)
            self._loose.setdefault(meaning(as_text(name)), []).append(len(self))
            self.append(name)

    def find(self, name: Hashable) -> int | None:
        """The position of an id, or None."""
        if name in self._exact:
            return self._exact[name]
        fits = self._loose.get(meaning(as_text(name)), [])
        if len(fits) > 1:
            raise ValueError(
                f"The id {name!r} could be any of {[self[i] for i in fits]}. Read the ids as text "
                "(dtype=str) and leave their spelling unchanged."
            )
        return fits[0] if fits else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Ids, (list(self),)


def as_text(name: Any) -> str:
    """An id as a file would hold it. pandas writes a date without its midnight."""
    if isinstance(name, tuple | list):
        return ", ".join(map(as_text, name))
    return str(name).removesuffix(" 00:00:00")


def aligned(ids: Any, labels: Any) -> list[Any]:
    """The label of each id: found by index in a Series, DataFrame or dict, else by position."""
    if isinstance(labels, Mapping):
        labels = pd.Series(labels, dtype=object)
    if isinstance(labels, pd.Series | pd.DataFrame):
        same_rows = ids.index if isinstance(ids, pd.Series) else ids
        if not (isinstance(same_rows, pd.Index) and same_rows.equals(labels.index)):
            return _by_index(ids, labels)
    values = as_list(labels)
    if len(ids) != len(values):
        raise ValueError(
            f"Got {len(ids)} points but {len(values)} labels. Give one label for each, with "
            "None for a point that has no answer yet."
        )
    return values


def _by_index(ids: Any, labels: pd.Series | pd.DataFrame) -> list[Any]:
    names, index = as_list(ids), labels.index.tolist()
    wanted = Ids(dict.fromkeys(name for name in names if not is_blank(name)))
    found: dict[Hashable, Any] = {}
    strays = False
    for name, label in zip(index, as_list(labels), strict=True):
        blank = any(map(is_blank, as_list(label)))
        if (position := wanted.find(name)) is None:
            strays = strays or not blank
        elif not blank or wanted[position] not in found:
            found[wanted[position]] = label
    # A table's row numbers can pass for the ids 0, 1, 2, ... in another order.
    row_numbers = isinstance(labels.index, pd.RangeIndex) and len(index) == len(names)
    if (strays and len(found) < len(wanted)) or (
        row_numbers and not isinstance(ids, pd.Index) and not np.array_equal(index, names)
    ):
        raise ValueError(
            f"Labels in a Series are matched by index, but its index starts {index[:5]} and the "
            f"ids start {names[:5]}. Index the labels by id (pandas.read_csv takes index_col), "
            "or pass labels.to_numpy() to match them by position."
        )
    return [found.get(name) for name in names]
