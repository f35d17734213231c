"""A study as tables for the user, and the user's tables of answers as lists."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from selsamp.domains import Pool
from selsamp.storage.study import Study
from selsamp.support.cells import as_answer, as_list, is_blank
from selsamp.support.ids import Ids

READ = "selsamp labels"
"""The key in `attrs` that marks labels which a study has read already, and so hold no slip."""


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
    column = pd.DataFrame(y, index) if y.ndim == 2 else pd.Series(y, index, name="label")
    column.attrs = {READ: True}
    return column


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
    _refuse_row_numbers(study, ids)
    by_index = isinstance(labels, pd.Series | pd.DataFrame) and not _side_by_side(ids, labels)
    if by_index and not _is_whole_pool(study, labels.index):
        _refuse_row_numbers(study, labels.index)
    pairs = zip(as_list(ids), aligned(ids, labels), strict=True)
    told = {_asked(study, name): answer for name, answer in pairs if not _blank(answer)}
    if getattr(ids, "name", None) is None:
        _guard_corrections(study, told)
    return list(told), list(told.values())


def _asked(study: Study, name: Any) -> int:
    """The entry of an id. One that is another row's, to the letter, is no misspelling."""
    try:
        entry = study.state.entry(name)
    except ValueError as error:
        if not _may_be_row_number(study, name):
            raise
        raise ValueError(
            f"{error} If {name} is a sheet's row number, any that were told before it have "
            "labelled other points: withdraw those."
        ) from None
    ours, pool = study.state.queries[entry].id, study.domain
    if (
        isinstance(pool, Pool)
        and type(name) is type(ours) is str
        and name != ours
        and name in pool.table.index
    ):
        raise ValueError(f"The row {name!r} has not been asked, so nothing was recorded. Use add.")
    return entry


def _refuse_row_numbers(study: Study, index: Any) -> None:
    """Refuse an index that may be the row numbers of a sheet, which can pass for ids."""
    if not isinstance(index, pd.Index) or index.name is not None or index.dtype.kind not in "iu":
        return
    state, name = study.state, study.domain.index([]).name
    if index.empty or index.max() >= len(state.queries):
        return
    entries = [state.ids.find(each) for each in index]
    # A sheet of pending points has no more rows than were ever pending at once.
    if index.max() >= state.most_pending and (name is None or state.pending.issuperset(entries)):
        return
    # Unnamed ids are known by coming in the order in which they were given out.
    if name is None and None not in entries and entries == sorted(entries):  # type: ignore[type-var]
        return
    raise ValueError(
        f"The index {index[:5].tolist()} may be a table's row numbers, not ids, so nothing was "
        f"recorded. Read the file with pandas.read_csv(path, index_col={name or 0!r}), or use "
        "write_sheet and read_sheet. Labels in a Series are matched by index: if it does hold ids, "
        "name it with rename_axis('id'), and to match by position pass labels.to_numpy()."
    )


def _guard_corrections(study: Study, told: dict[int, Any]) -> None:
    """Bare row numbers show themselves by changing several early labels while others wait.

    One alone is just what a correction looks like, so it passes, and a second names it.
    """
    state, held = study.state, [study.state.queries[entry] for entry in told]
    early = all(_may_be_row_number(study, query.id) for query in held)
    if not (early and state.pending and state.pending.isdisjoint(told)):
        return
    labels = study.task.read([as_answer(each) for each in told.values()], "tell", state.tally)
    changed = [
        query.id
        for query, label in zip(held, labels, strict=True)
        if query.label not in (None, label)
    ]
    doubt = (
        f"This changes the label of {changed} and answers no pending point, as row numbers would. "
        "Nothing was recorded. If they are ids, withdraw them and then tell them."
    )
    if len(changed) > 1:
        raise ValueError(doubt)
    if changed and (last := state.last_correction()):
        query, former = last
        if query.id not in changed and _may_be_row_number(study, query.id):
            raise ValueError(
                f"{doubt} If not, the call before was wrong too: undo it with "
                f"tell({query.id}, {former!r})."
            )


def _may_be_row_number(study: Study, name: Any) -> bool:
    """A sheet has no more rows than were ever pending at once."""
    return isinstance(name, int | np.integer) and 0 <= int(name) < study.state.most_pending


def _is_whole_pool(study: Study, index: pd.Index) -> bool:
    """Whether the index is the pool's own, or equals that of one too large to have been a sheet."""
    if not isinstance(pool := study.domain, Pool):
        return False
    large = len(pool) > study.state.most_pending
    return index.is_(pool.table.index) or (large and index.equals(pool.table.index))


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
    distinct = list(dict.fromkeys(name for name in names if pd.isna(name) is not True))
    index = labels.index.tolist()
    wanted, exact, found, strays = Ids(distinct), set(index), {}, False
    for name, label in zip(index, as_list(labels), strict=True):
        position = wanted.find(name)
        if position is None or (distinct[position] != name and distinct[position] in exact):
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
