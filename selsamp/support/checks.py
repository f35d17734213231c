"""Checks on arguments, made before any label is bought."""

from numbers import Integral
from typing import Any

import pandas as pd

from selsamp.domains import Domain


def whole(name: str, value: Any, least: int) -> int:
    """`value`, if it is a whole number no less than `least`."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def check_domain(domain: Any) -> Domain:
    """`domain`, if it is one."""
    if not isinstance(domain, Domain):
        raise TypeError(
            f"The domain must be a Box, Pool, Distribution or Stream, not a "
            f"{type(domain).__name__}. Write Pool(table) for a table, or Box(ranges) for ranges."
        )
    return domain


def check_ids(ids: Any, domain: Domain) -> None:
    """Refuse what is easily passed in place of ids."""
    if isinstance(ids, pd.DataFrame):
        raise TypeError("tell takes ids, not points: write tell(batch.index, labels).")
    # In a sorted sheet, row numbers would pass for the ids 0, 1, 2, ... and mislabel every point.
    if isinstance(ids, pd.RangeIndex) and ids.name is None and (name := domain.index([]).name):
        raise ValueError(
            "These are a table's row numbers, not ids, so nothing was recorded. Read the file "
            f"with pandas.read_csv(path, index_col={name!r})."
        )
