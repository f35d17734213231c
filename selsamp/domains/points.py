"""Points as users give them, and the features that learners and distances see."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd


def unnamed(dimensions: int) -> list[Hashable]:
    """The names of columns that came without any: x0, x1 and so on."""
    return [f"x{i}" for i in range(dimensions)]


def as_table(points: Any, columns: Sequence[Hashable] | None = None) -> pd.DataFrame:
    """Any table as a DataFrame. Columns without names take those of `columns`, or x0, x1, ..."""
    if isinstance(points, pd.Series):
        points = points.to_frame().T.infer_objects()
    elif isinstance(points, Mapping):
        points = pd.DataFrame({k: v if np.ndim(v) else [v] for k, v in points.items()})
    elif isinstance(points, list) and points and isinstance(points[0], Mapping | pd.Series):
        points = pd.DataFrame(points)
    elif not isinstance(points, pd.DataFrame) and nw.dependencies.is_into_dataframe(points):
        frame = nw.from_native(points)  # column by column, which needs no pyarrow
        points = pd.DataFrame({name: _column(frame[name]) for name in frame.columns})
    if isinstance(points, pd.DataFrame):
        if points.columns.has_duplicates:
            name = points.columns[points.columns.duplicated()][0]
            raise ValueError(f"Column {name!r} appears more than once. Rename or drop the copies.")
        numbered = isinstance(points.columns, pd.RangeIndex)
        if columns is None or not numbered or set(columns) <= set(points.columns):
            return points
    elif isinstance(points, list | tuple) and not points and columns is not None:
        return pd.DataFrame(columns=list(columns), dtype=float)
    else:
        array = points if isinstance(points, np.ndarray) else np.asarray(points, dtype=object)
        if array.ndim != 2:
            raise ValueError(
                f"Expected a table with one row a point, but got a {type(points).__name__} of "
                f"shape {array.shape}. Pass a DataFrame, or an array of shape (points, columns)."
            )
        points = pd.DataFrame(array, copy=False)
        points = points.infer_objects() if array.dtype == object else points
    names = unnamed(points.shape[1]) if columns is None else list(columns)
    if points.shape[1] != len(names):
        raise ValueError(
            f"The points have {points.shape[1]} columns, but the domain has {len(names)}: {names}."
        )
    points = points.copy(deep=False)
    points.columns = pd.Index(names)
    return points


def _column(column: Any) -> Any:
    """NumPy would drop a time zone, and turn whole numbers with gaps into floats."""
    lossy = getattr(column.dtype, "time_zone", None) or (
        column.dtype.is_integer() and column.null_count()
    )
    return pd.array(column.to_list()) if lossy else column.to_numpy()


def numbers(table: pd.DataFrame, fill: np.ndarray | float | None = None) -> np.ndarray:
    """A copy of the table as floats. Gaps take their column's `fill`; all else is refused."""
    if all(kind.kind in "biuf" for kind in set(table.dtypes)):
        array = np.array(table.to_numpy(dtype=float, na_value=np.nan), order="C")
    else:
        parsed = [pd.to_numeric(c.astype(object), errors="coerce") for _, c in table.items()]
        array = np.column_stack([column.to_numpy(float, na_value=np.nan) for column in parsed])
    if (bad := ~np.isfinite(array)).any():
        if fill is not None:
            gaps = table.isna().to_numpy() | np.isinf(array)
            array, bad = np.where(gaps, fill, array), bad & ~gaps
        for i, j in np.argwhere(bad)[:1]:
            raise ValueError(
                f"Row {table.index.tolist()[i]!r}, column {table.columns[j]!r} holds "
                f"{table.iloc[:, j].tolist()[i]!r}, which is not a finite number. Correct or drop "
                "the row. Text and gaps need a Pool that has them, or a Box with choices."
            )
    return array


class Encoder:
    """Turns the user's points into features. This one takes numbers, and keeps their units.

    An encoder holds none of the domain's rows, so it can be handed on with a fitted learner.
    """

    keeps_units = True
    is_sparse = False

    def __init__(
        self,
        types: Mapping[Hashable, Any],
        needed: Sequence[Hashable] | None = None,
        fill: np.ndarray | None = None,
    ) -> None:
        self.types = dict(types)
        self.columns = pd.Index(list(types), tupleize_cols=False)
        self.needed = list(types if needed is None else needed)
        self.offered = list(types)  # the columns that a learner which reads the table may see
        self._fill = fill
        self._floats = self.is_identity and all(kind == np.float64 for kind in types.values())

    def __call__(self, points: Any) -> np.ndarray:
        """The features of points in any form, shape (n, features)."""
        floats = isinstance(points, np.ndarray) and points.dtype == float and self.is_identity
        if floats and points.shape[1:] == (len(self.columns),) and np.isfinite(points).all():
            return points
        return self.features(self.table(points))

    @property
    def is_identity(self) -> bool:
        """Whether a point's features are just its values."""
        return self.keeps_units and len(self.needed) == len(self.columns)

    def rows(self, points: Any) -> Any:
        """Points in any form as an array or a DataFrame, so that they can be counted and sliced."""
        return points if isinstance(points, np.ndarray) and points.ndim == 2 else self.table(points)

    def table(self, points: Any) -> pd.DataFrame:
        """The points with the domain's columns: by name where they have names, else by position."""
        table = as_table(points, list(self.columns))
        if table.columns.equals(self.columns):
            return table
        if missing := [name for name in self.needed if name not in table.columns]:
            raise ValueError(
                f"The points lack the columns {missing}; they have {list(table.columns)}."
            )
        return table.reindex(columns=self.columns)

    def features(self, table: pd.DataFrame) -> np.ndarray:
        """The features of a table that has the domain's columns."""
        return numbers(table if self.is_identity else table[self.needed], self._fill)

    def values(self, table: pd.DataFrame) -> list[tuple]:
        """The rows of such a table as a study holds them."""
        return rows_of(table if not self.is_identity else self.typed(self.features(table)))

    def decode(self, features: np.ndarray) -> pd.DataFrame:
        """The points that have these features."""
        return self.typed(features)

    def typed(self, values: np.ndarray | Sequence[tuple], index: Any = None) -> pd.DataFrame:
        """Rows of values as a table, with the domain's own types wherever they lose nothing."""
        shape = len(values), len(self.columns)
        if self._floats:
            with suppress(TypeError, ValueError):
                floats = np.array(values, dtype=float).reshape(shape)
                return pd.DataFrame(floats, index, self.columns.view())
        cells = values.tolist() if isinstance(values, np.ndarray) else list(values)
        table = pd.DataFrame(cells, index, self.columns.view(), dtype=object)
        for name, kind in self.types.items():
            column = table[name]
            table[name] = column if kind == np.object_ else column.infer_objects()
            with suppress(TypeError, ValueError, OverflowError):
                cast = column.astype(kind)
                equal = kind.kind == "M" or (cast.astype(object) == column)[column.notna()].all()
                if equal and cast.isna().equals(column.isna()):
                    table[name] = cast
        return table


def rows_of(table: pd.DataFrame) -> list[tuple]:
    """Each row as a tuple, with each value in its column's type."""
    return list(map(tuple, table.to_numpy(dtype=object).tolist()))


def fingerprints(points: pd.DataFrame | np.ndarray) -> np.ndarray:
    """A hash of each row, which equal rows share."""
    table = pd.DataFrame(points, copy=False)
    try:
        return pd.util.hash_pandas_object(table, index=False).to_numpy()
    except TypeError:  # cells that hold lists
        return fingerprints(table.astype(str))
