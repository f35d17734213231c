"""A study as tables for the user, and the user's tables of answers as lists."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from selsamp.domains import Pool
from selsamp.storage.study import Study
from selsamp.support.cells import as_list, is_blank
from selsamp.support.ids import Ids


def points(study: Study, entries: Sequence[int]) -> pd.DataFrame:
    """The points of those entries, by id."""
    held = [study.state.queries[entry] for entry in entries]
    return study.domain.frame([q.id for q in held], [q.row for q in held], [q.values for q in held])


def labels(study: Study) -> pd.Series | pd.DataFrame:
    """The labels by id, with a column for each output if there are several."""
    held = [query for query in study.state.queries if query.label is not None]
    y = study.task.array([query.label for query in held if query.label is not None])
    index = study.domain.index([query.id for query in held])
    if names := study.task.outputs:
        return pd.DataFrame(y.reshape(len(y), len(names)), index, names)
    return pd.DataFrame(y, index) if y.ndim == 2 else pd.Series(y, index, name="label")


def queries(study: Study) -> pd.DataFrame:
    """What has come of each point that was asked or audited, by id."""
    state = study.state
    asked = {entry: query for entry, query in enumerate(state.queries) if query.role != "add"}
    status = dict.fromkeys(state.pending, "pending") | dict.fromkeys(state.failed, "failed")
    columns = {
        "round": np.array([query.round for query in asked.values()], dtype=int),
        "status": [status.get(entry, "labelled") for entry in asked],
        "error": [query.error for query in asked.values()],
        "answer": pd.array([query.answer for query in asked.values()] + [None], object)[:-1],
        "audit": np.array([query.role == "audit" for query in asked.values()], dtype=bool),
    }
    return pd.DataFrame(columns, study.domain.index([query.id for query in asked.values()]))


def answers(study: Study, ids: Any, labels: Any) -> tuple[list[int], list[Any]]:
    """The entries and answers that a call of `tell` names, less blanks."""
    if isinstance(ids, pd.DataFrame):
        raise TypeError("tell takes ids, not points: write tell(batch.index, labels).")
    several = isinstance(ids, tuple) and study.state.ids.find(ids) is None
    if isinstance(ids, str) or not np.iterable(ids) or (isinstance(ids, tuple) and not several):
        ids, labels = [ids], [labels]
    refuse_row_numbers(study, ids)
    by_index = isinstance(labels, pd.Series | pd.DataFrame) and not _side_by_side(ids, labels)
    if by_index and not _is_whole_pool(study, labels.index):
        refuse_row_numbers(study, labels.index)
    pairs = zip(as_list(ids), aligned(ids, labels), strict=True)
    told = [(study.state.entry(name), answer) for name, answer in pairs if not _blank(answer)]
    return [entry for entry, _ in told], [answer for _, answer in told]


def refuse_row_numbers(study: Study, index: Any) -> None:
    """Refuse an index that may be the row numbers of a sheet, which can pass for ids."""
    if not isinstance(index, pd.Index) or index.name is not None or index.dtype.kind not in "iu":
        return
    state, name = study.state, study.domain.index([]).name
    if index.empty or index.max() >= (len(state.queries) if name else state.most_pending):
        return
    if name is None:  # Unnamed ids are known by coming in the order in which they were given out.
        entries = [state.ids.find(each) for each in index]
        if None not in entries and entries == sorted(entries):  # type: ignore[type-var]
            return
    raise ValueError(
        f"The index {index[:5].tolist()} may be a table's row numbers, not ids, so nothing was "
        f"recorded. Read the file with pandas.read_csv(path, index_col={name or 0!r}), or use "
        "write_sheet and read_sheet. Labels in a Series are matched by index: if it does hold ids, "
        "name it with rename_axis('id'), and to match by position pass labels.to_numpy()."
    )


def _is_whole_pool(study: Study, index: pd.Index) -> bool:
    """Whether the index is that of a pool too large to have been one sheet."""
    if not isinstance(pool := study.domain, Pool):
        return False
    return len(pool) > study.state.most_pending and index.equals(pool.table.index)


def _side_by_side(ids: Any, labels: pd.Series | pd.DataFrame) -> bool:
    """Whether ids and labels are two columns of one table."""
    return isinstance(ids, pd.Series) and ids.index.equals(labels.index)


def aligned(ids: Any, labels: Any) -> list[Any]:
    """The label of each id: found by index in a Series, DataFrame or dict, else by position."""
    if isinstance(labels, Mapping):
        labels = pd.Series(list(labels.values()), pd.Index(labels, tupleize_cols=False), object)
    indexed = isinstance(labels, pd.Series | pd.DataFrame) and not _side_by_side(ids, labels)
    if indexed and not (isinstance(ids, pd.Index) and ids.equals(labels.index)):
        return _by_index(as_list(ids), labels)
    values = as_list(labels)
    if len(ids) != len(values):
        raise ValueError(
            f"Got {len(ids)} points but {len(values)} labels. Give one label for each, with "
            "None for a point that has no answer yet."
        )
    return values


def _by_index(names: list[Any], labels: pd.Series | pd.DataFrame) -> list[Any]:
    distinct = list(dict.fromkeys(name for name in names if not is_blank(name)))
    wanted, found, strays = Ids(distinct), {}, False
    for name, label in zip(labels.index.tolist(), as_list(labels), strict=True):
        if (position := wanted.find(name)) is None:
            strays = strays or not _blank(label)
        elif not _blank(label) or distinct[position] not in found:
            found[distinct[position]] = label
    if strays and len(found) < len(distinct):
        raise ValueError(
            f"Labels in a Series are matched by index, but its index starts "
            f"{labels.index[:5].tolist()} and the ids start {names[:5]}. Index the labels by id "
            "(pandas.read_csv takes index_col), or pass labels.to_numpy() to match by position."
        )
    return [found.get(name) for name in names]


def _blank(answer: Any) -> bool:
    return all(map(is_blank, answer.values() if isinstance(answer, dict) else as_list(answer)))
