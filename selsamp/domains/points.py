"""Points as users give them, checked and turned into an array of floats."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd


def unnamed(dimensions: int) -> list[Hashable]:
    """The names of columns that came without any: x0, x1 and so on."""
    return [f"x{i}" for i in range(dimensions)]


def as_table(points: Any) -> pd.DataFrame:
    """A DataFrame as it is, or an array of shape (n, d) under the names x0, x1 and so on."""
    if isinstance(points, pd.DataFrame):
        return points
    array = np.asarray(points)
    if array.ndim != 2:
        raise ValueError(
            f"Expected a table with one row a point, but got a {type(points).__name__} of shape "
            f"{array.shape}. Pass a DataFrame or a dense array of shape (points, columns)."
        )
    return pd.DataFrame(array, columns=unnamed(array.shape[1]), copy=False)


def numbers(table: pd.DataFrame) -> np.ndarray:
    """A copy of the table as floats. Anything but a finite number is refused."""
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"Column {name!r} appears more than once. Rename or drop the copies.")
    array = np.empty(table.shape)
    for j, (name, column) in enumerate(table.items()):
        if column.dtype.kind in "biuf":
            array[:, j] = column.to_numpy(dtype=float, na_value=np.nan)
        else:
            array[:, j] = pd.to_numeric(column.astype(str), errors="coerce").to_numpy(dtype=float)
        bad = ~np.isfinite(array[:, j])
        if bad.any():
            row, value = next(iter(column[bad].items()))
            raise ValueError(
                f"Row {row!r}, column {name!r} holds {value!r}, which is not a finite number "
                f"({bad.sum()} of {len(bad)} rows). Fill or drop missing values, and drop text "
                "columns or encode them, for instance with pandas.get_dummies."
            )
    return array


def as_points(points: Any, columns: Sequence[Hashable]) -> np.ndarray:
    """Points in the order of `columns`: by name where they have names, else by position."""
    floats = isinstance(points, np.ndarray) and points.dtype == float
    if floats and points.shape[1:] == (len(columns),) and np.isfinite(points).all():
        return points
    if isinstance(points, pd.Series):
        points = points.to_frame().T
    elif isinstance(points, Mapping):
        points = pd.DataFrame({name: np.atleast_1d(value) for name, value in points.items()})
    elif isinstance(points, list) and points and isinstance(points[0], Mapping | pd.Series):
        points = pd.DataFrame(points)
    table = as_table(points)
    missing = [name for name in columns if name not in table.columns]
    named = table is points and not isinstance(table.columns, pd.RangeIndex)
    if named or (table is points and not missing):
        if missing:
            raise ValueError(
                f"The points lack the columns {missing}; they have {list(table.columns)}."
            )
        return numbers(table[list(columns)])
    if table.shape[1] != len(columns):
        raise ValueError(
            f"The points have {table.shape[1]} columns, but the domain has {len(columns)}: "
            f"{list(columns)}."
        )
    return numbers(table.set_axis(list(columns), axis=1))
