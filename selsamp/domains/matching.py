"""Which rows of a pool the points that a user brings are.

A real id is believed. A row number is not, since every table has a row 7: its values must agree.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import pearsonr

from selsamp.domains.base import NO_ROW
from selsamp.domains.points import fingerprints, rows_of
from selsamp.support.cells import same

MARK = "selsamp pool"
"""The key in `DataFrame.attrs` under which a sampler's rows carry the size of their pool."""


def locate(
    pool: pd.DataFrame, given: pd.DataFrame, named: bool, rounding: Sequence[float]
) -> np.ndarray:
    """The position in `pool` of each given row, or `NO_ROW`."""
    shared = [name for name in pool if name in given]
    rows = np.full(len(given), NO_ROW)
    if named:
        claimed = pool.index.to_flat_index().get_indexer(given.index.to_flat_index())
        ours = pool.iloc[claimed]
        slack = [each for name, each in zip(pool, rounding, strict=True) if name in given]
        pairs = zip(rows_of(ours[shared]), rows_of(given[shared]), strict=True)
        agree = np.array([_equal(a, b) or all(map(same, a, b, slack)) for a, b in pairs], bool)
        if not shared or not agree.all():
            agree = agree & bool(shared) | _ids_are_real(pool, given, claimed)
        rows[agree] = claimed[agree]
    if len(shared) == pool.shape[1] and (left := np.flatnonzero(rows == NO_ROW)).size:
        rows[left] = _by_values(pool, given.iloc[left][shared])
    return rows


def _equal(a: tuple, b: tuple) -> bool:
    return repr(a) == repr(b)


def _ids_are_real(pool: pd.DataFrame, given: pd.DataFrame, claimed: np.ndarray) -> bool:
    """Whether the given index names rows of the pool, although their values differ."""
    if isinstance(given.index, pd.RangeIndex) and given.index.name is None:
        return False
    name, marked = pool.index.name, MARK in given.attrs
    # Every Box calls its own numbers "id".
    if pool.index.dtype.kind not in "iu" or (
        name == given.index.name is not None and (marked or name != "id")
    ):
        return True
    if not marked or not (known := claimed != NO_ROW).any():
        return False
    if not set(pool) & set(given) or _move_together(
        pool.iloc[claimed[known][:200]], given[known][:200]
    ):
        return True
    if given.attrs[MARK] == len(pool):
        raise ValueError(
            "These points have row numbers of this pool as ids, but other values. If they are its "
            "rows, add table.loc[points.index] in their place; if they are from another table, "
            "add points.reset_index(drop=True) and labels.to_numpy()."
        )
    return False


def _move_together(a: pd.DataFrame, b: pd.DataFrame) -> bool:
    """Whether two tables describe the same things: rows close in one are close in the other."""
    distances = []
    for table in a, b:
        ranks = table.select_dtypes(["number", "bool"]).astype(float).rank().fillna(0)
        distances.append(pdist(ranks.to_numpy()) if ranks.shape[1] and len(a) > 3 else np.zeros(1))
    if min(map(np.ptp, distances)) == 0:
        return False
    return bool(pearsonr(*distances).statistic > np.clip(2.5 / len(a) ** 0.5, 0.3, 0.95))


def _by_values(pool: pd.DataFrame, given: pd.DataFrame) -> list[int]:
    """The second of two equal given rows is the second such row of the pool."""
    numeric = {name: float for name, kind in pool.dtypes.items() if kind.kind in "biu"}
    numeric = {name: float for name in numeric if given[name].dtype.kind in "biuf"}
    ours, theirs = (fingerprints(t.astype(numeric) if numeric else t) for t in (pool, given))
    order = np.argsort(ours, kind="stable")
    ordered, met, rows = ours[order], Counter[int](), []
    for key, start in zip(theirs.tolist(), np.searchsorted(ordered, theirs).tolist(), strict=True):
        place = start + met[key]
        met[key] += 1
        rows.append(order[place] if place < len(order) and ordered[place] == key else NO_ROW)
    return rows
