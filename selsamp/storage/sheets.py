"""Pending points out to a sheet, and a person's answers back.

Spreadsheets change ids: they drop zeros and digits, and rewrite dates. So each row has a *key*,
a short code made from the study and the point, which says what the row is and where it is from.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings

from selsamp.domains.base import NO_ROW
from selsamp.domains.points import rows_of
from selsamp.storage import spreadsheets, tables
from selsamp.storage.study import AnswerError, Study
from selsamp.support.cells import is_blank, meaning, plain, same, tidy
from selsamp.support.ids import as_text
from selsamp.tasks import Classes


class Filled(NamedTuple):
    """The answers on a sheet. A line is a row's number as a spreadsheet shows it."""

    lines: list[int]
    entries: list[int]
    answers: list[Any]
    sources: list[str]


def write_sheet(study: Study, path: Path) -> None:
    """Write the pending points, unless that would overwrite an answer."""
    if path.exists() and path.stat().st_size:
        try:
            with catch_warnings(action="ignore"):
                unread = _unread(study, _filled(study, path), path)
        except ValueError as error:
            raise FileExistsError(f"{path} is left as it is. {error}") from None
        if unread:
            raise FileExistsError(
                f"{path} has {unread} answer(s) that have not been read, so it is left as it is. "
                "Call read_sheet first, or write to another file."
            )
    state, outputs = study.state, _outputs(study)
    entries = sorted(state.pending)
    rows: list[list[Any]] = [_header(study)]
    for entry, values in zip(entries, rows_of(tables.points(study, entries)), strict=True):
        name = state.queries[entry].id
        key = f"{_key(study, entry)}{'w' * state.queries[entry].withdrawals}"
        rows.append([name if type(name) is int else as_text(name), *values, key])
        rows[-1] += [None] * len(outputs)
    declared = getattr(study.task, "declared", [])
    known = sorted(state.tally, key=str) if isinstance(study.task, Classes) else []
    spreadsheets.write(path, rows, declared or known, strict=bool(declared))


def read_sheet(study: Study, path: Path) -> None:
    """Record a sheet's answers: all of them, or none."""
    filled = _filled(study, path)
    with catch_warnings(action="ignore"):
        _unread(study, filled, path)
    study.tell(filled.entries, filled.answers, filled.sources)


def _unread(study: Study, filled: Filled, path: Path) -> int:
    """How many of the answers are new. Raises if one cannot be taken."""
    try:
        labels = study.read(filled.answers, "sheet")
    except AnswerError as error:
        raise ValueError(f"Row {filled.lines[error.position]} of {path}: {error}") from None
    first: dict[int, int] = {}
    for i, entry in enumerate(filled.entries):
        with _row(filled.lines[i], path):
            if labels[i] is None:
                raise ValueError(f"Fill in all of {_outputs(study)}, or none.")
            if labels[other := first.setdefault(entry, i)] != labels[i]:
                raise ValueError(f"Row {filled.lines[other]} gives the same point another answer.")
    news = study.news(filled.entries, labels, filled.sources)
    return sum(labels[i] != study.state.queries[filled.entries[i]].label for i in news)


def _filled(study: Study, path: Path) -> Filled:
    """The answers on every worksheet that has the header."""
    outputs, own = _outputs(study), set(map(_heading, _header(study)))
    keys = {_key(study, entry): entry for entry in range(len(study.state.queries))}
    filled, strays, separator = Filled([], [], [], []), [], ""
    for top, headings, rows, separator in _tables(path, outputs):
        for line, row in enumerate(rows, start=top + 2):
            cells = dict(zip(headings, row, strict=False))
            given = [cells.get(_heading(name)) for name in outputs]
            blank = all(map(is_blank, given))
            repeats_header = [*map(_heading, (cells.get("id"), given[0]))] == [
                "id",
                _heading(outputs[0]),
            ]
            with _row(line, path):
                if not all(map(is_blank, row[len(headings) :])):
                    raise ValueError(f"It has more cells than the header. Quote any {separator!r}.")
                if repeats_header or (blank and not _is_key(cells.get("key"))):
                    continue
                entry, source = _identify(study, cells, keys)
            if not blank:
                filled.lines.append(line)
                filled.entries.append(entry)
                filled.answers.append(given)
                filled.sources.append(source)
            elif any(not is_blank(v) for h, v in zip(headings, row, strict=False) if h not in own):
                strays.append(line)
    if strays and not filled.lines:
        with _row(strays[0], path):
            raise ValueError(f"It has text in a new column, and {outputs} is empty. Move it there.")
    _parse(study, filled, separator, path)
    return filled


def _tables(path: Path, outputs: list[str]) -> list[tuple[int, list[str], list[list[Any]], str]]:
    """Each table in the file: the position of its header, its headings, rows and separator."""
    wanted, found = list(map(_heading, outputs)), []
    for rows, separator in spreadsheets.readings(path):
        for top, row in enumerate(rows[:50]):
            headings = list(map(_heading, row))
            if "label" in wanted and "label" not in headings:
                headings = ["label" if each == "labels" else each for each in headings]
            if {"id", "key"} & {*headings} and {*wanted} <= {*headings}:
                if twice := [each for each in ["id", *wanted] if headings.count(each) > 1]:
                    raise ValueError(f"{path} has two columns called {twice[0]!r}. Rename one.")
                found.append((top, headings, rows[top + 1 :], separator))
                break
    if not found:
        raise ValueError(
            f"{path} has no header row with the columns {['id', *outputs]}. Put it back."
        )
    return found


def _identify(study: Study, cells: dict[str, Any], keys: dict[str, int]) -> tuple[int, str]:
    """A row's entry, and the name under which its answer is remembered."""
    state, name = study.state, cells.get("id")
    if not is_blank(key := cells.get("key")):
        key = str(key).strip().lower()
        if (entry := keys.get(key.rstrip("w"))) is None:
            raise ValueError(
                f"Its key {key!r} is not one of this study's. The sheet is from another study: "
                "open the journal that it was written under."
            )
        ours = as_text(state.queries[entry].id)
        # An id of 15 digits or more, or one that is a date, may have been rounded.
        exact = re.fullmatch(r"\d{1,14}|\D.*", ours) and not is_blank(name)
        if exact and not same(ours, name) and state.ids.find(name) not in (None, entry):
            raise ValueError(f"Its id is {name!r}, but its key is for {ours!r}. Sort whole rows.")
        return entry, key
    if is_blank(name):
        raise ValueError("It has an answer but no id.")
    if len(re.sub(r"\D", "", str(name))) > 15 and not isinstance(meaning(name), str | tuple):
        raise ValueError(f"A spreadsheet may have rounded the id {name!r}. Keep the key column.")
    entry = state.entry(name)
    shown = rows_of(tables.points(study, [entry]))[0]
    for column, ours in zip(study.domain.columns, shown, strict=True):
        theirs = cells.get(_heading(column)) if _heading(column) not in ("id", "label") else None
        if not is_blank(theirs) and _differs(ours, theirs):
            raise ValueError(
                f"Its {column!r} is {theirs!r}, but that of the point {name!r} is {ours!r}. The "
                "sheet is from another study, or only some of its columns were sorted."
            )
    return entry, "sheet"


def _differs(ours: Any, theirs: Any) -> bool:
    """Whether two cells surely differ, however a spreadsheet has shown them."""
    if type(ours) in (int, float) and abs(ours) < 1e15:
        number = meaning(str(theirs).replace(",", "."))
        return isinstance(number, int | float) and not same(ours, number, rounding=0.51)
    if isinstance(ours, str) and isinstance(meaning(ours), str):
        return re.sub(r"\W", "", ours).casefold() != re.sub(r"\W", "", str(theirs)).casefold()
    return False


def _parse(study: Study, filled: Filled, separator: str, path: Path) -> None:
    """Turn each row's cells into one answer, with numbers as numbers."""
    task, cells = study.task, [cell for row in filled.answers for cell in row]
    known = task.declared or list(study.state.tally) if isinstance(task, Classes) else [0.0]
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    if known:
        numeric = not any(isinstance(label, str) for label in known)
    else:
        numeric = all(re.fullmatch(r"-?(0|[1-9]\d*)([.,]0)?|true|false", t.lower()) for t in texts)
    grouped = r"[-+]?[1-9]\d{0,2}%s\d{3}"
    commas = [t for t in texts if re.fullmatch(r"[-+−]?\d*,\d+([eE][-+]?\d+)?", t)]
    decimal = separator == ";" or any(not re.fullmatch(grouped % ",", text) for text in commas)
    for i, row in enumerate(filled.answers):
        for j, cell in enumerate(row if numeric else []):
            text = cell.strip() if isinstance(cell, str) else ""
            if re.fullmatch(grouped % (r"\." if decimal and commas else ","), text):
                with _row(filled.lines[i], path):
                    raise ValueError(f"{text!r} may have a decimal or a thousands separator.")
            number = meaning(text.replace(",", ".") if text in commas else text)
            row[j] = number if isinstance(number, int | float) else cell
        filled.answers[i] = plain(row[0] if len(row) == 1 else row)


@contextmanager
def _row(line: int, path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"Row {line} of {path}: {error} Nothing was recorded.") from None


def _outputs(study: Study) -> list[str]:
    if len(study.task.outputs or []) > 1:
        return list(study.task.outputs or [])
    first = next(iter(study.state.tally), None)
    return [f"label {k + 1}" for k in range(len(first))] if isinstance(first, tuple) else ["label"]


def _header(study: Study) -> list[str]:
    own = list(map(_heading, ["id", "key", *_outputs(study)]))
    shown = [f"{c} (input)" if _heading(c) in own else str(c) for c in study.domain.columns]
    return ["id", *shown, "key", *_outputs(study)]


def _heading(cell: Any) -> str:
    return re.sub(r"[\s_]+", " ", tidy(str(cell))).strip(" :*").casefold()


def _key(study: Study, entry: int) -> str:
    """Letters only, which no spreadsheet takes for a number. A "w" follows for each withdrawal."""
    query = study.state.queries[entry]
    about: list[Any] = [study.name, entry, meaning(as_text(query.id))]
    if query.row == NO_ROW:
        about += [f"{feature:.5g}" for feature in query.features]
    elif not study.name:
        about += plain(query.values)
    digest = hashlib.sha256(ascii(about).encode()).digest()
    return "".join("bcdfghjklmnpqrst"[byte % 16] for byte in digest[:10])


def _is_key(cell: Any) -> bool:
    return bool(re.fullmatch(r"[b-t]{10}w*", str(cell).strip().lower()))
