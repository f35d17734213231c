"""Every change to a study is an event: checked, written to the journal, and only then applied."""

import os
import secrets
import threading
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from selsamp.domains.base import NO_ROW, Domain, Points
from selsamp.storage.journal import Event, Journal, JournalError
from selsamp.storage.replay import last_setup, replay
from selsamp.storage.state import State
from selsamp.support.cells import as_answer, plain
from selsamp.support.interrupts import uninterrupted
from selsamp.tasks import Label, Task, make_task

_WRITING = threading.RLock()
"""Held for each change, since a late answer may arrive on an executor's thread."""


class AnswerError(ValueError):
    """One of several answers cannot be taken, so none was."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


class Study:
    """Keeps a state and its journal in step. A call records all that it is given, or nothing."""

    def __init__(
        self, domain: Domain, settings: dict[str, Any], path: str | os.PathLike[str] | None
    ) -> None:
        self.domain, self.state = domain, State(make_task(**settings), domain.width)
        self.journal: Journal | None = None
        self.name = ""
        self._unwritten: list[Event] = []
        self._setup: list[Event] = []
        if path is not None:
            self.journal = Journal(path, {"study": secrets.token_hex(6), **self._description()})
            self.name, recorded = self.journal.header["study"], last_setup(self.journal)
            self.state = replay(self.journal, domain, settings)
            if recorded != self._description():
                self._setup = [dict(event="setup", **self._description())]

    @property
    def task(self) -> Task:
        """What the answers mean."""
        return self.state.task

    def enter(self, role: str, points: Points, **details: Any) -> None:
        """Record new points: asked, audited or added."""
        self.write(dict(event=role, **details, ids=plain(points.ids), rows=points.rows), points)

    def tell(self, entries: Sequence[int], answers: Sequence[Any], by: str | list[str]) -> None:
        """Record a person's answers. `by` names their source, or the source of each."""
        with _WRITING:
            answers = [as_answer(answer) for answer in answers]
            sources = [by] * len(answers) if isinstance(by, str) else by
            labels = self.read(answers, sources[0] if answers else "")
            if news := self.news(entries, labels, sources):
                ids = plain([self.state.queries[entries[i]].id for i in news])
                by = by if isinstance(by, str) else [by[i] for i in news]
                self.write(dict(event="answer", by=by, ids=ids, answers=[answers[i] for i in news]))
            told = [
                self.state.queries[e] for e, a in zip(entries, labels, strict=True) if a is not None
            ]
            if left := [query.id for query in told if query.label is None]:
                warnings.warn(
                    f"The labels of {left} were withdrawn, and are not taken in again from where "
                    "they came. To restore them, use tell.",
                    stacklevel=4,
                )

    def read(self, answers: list[Any], by: str) -> list[Label | None]:
        """The labels of a person's answers. Raises `AnswerError` at the first that has none."""
        known = Counter(self.state.tally)
        read = self.task.read(answers, by, known)
        # The commonest labels are vetted first, so that it is the odd one out that is named.
        counts, vetted = Counter(read), set()
        for i in sorted(range(len(read)), key=lambda i: -counts[read[i]]):
            try:
                if isinstance(label := read[i], ValueError):
                    raise label
                if (
                    label is not None
                    and by != "copy"
                    and (spelling := repr(answers[i])) not in vetted
                ):
                    self.task.vet(answers[i], label, by, known)
                    known.setdefault(label, 1)
                    vetted.add(spelling)
            except ValueError as error:
                raise AnswerError(f"{error} Nothing was recorded.", i) from None
        return read  # type: ignore[return-value]

    def news(self, entries: Sequence[int], labels: Sequence[Any], sources: list[str]) -> list[int]:
        """The positions of the labels that say something new; for each entry, its last.

        A source that says what it said before is being read again, and undoes no later correction
        or withdrawal.
        """
        last = {entries[i]: i for i, label in enumerate(labels) if label is not None}
        held = {i: self.state.queries[entry] for entry, i in last.items()}
        return [
            i
            for i, query in held.items()
            if labels[i] != (query.label if sources[i] == "tell" else query.last_from(sources[i]))
        ]

    def add(self, table: pd.DataFrame, named: bool, answers: Sequence[Any], by: str) -> None:
        """Record labelled points. One that the study holds already is only relabelled."""
        answers = [as_answer(answer) for answer in answers]
        labels = self.read(answers, by)
        if not (kept := [i for i, label in enumerate(labels) if label is not None]):
            return
        if len(kept) < len(table):
            table, answers = table.iloc[kept], [answers[i] for i in kept]
        points = self.domain.admit(table, named, 0)
        entries = self._held(points, table.index.tolist() if table.index.name else None)
        # Of several answers for one new row of a pool, the last counts.
        rows = {row if row != NO_ROW else -1 - i: i for i, row in enumerate(points.rows)}
        if new := [i for i in rows.values() if entries[i] is None]:
            own = [points.rows[i] for i in new]
            ids = self.domain.ids(own, len(self.state.queries))
            fresh = Points(ids, own, [points.values[i] for i in new], points.features[new])
            self.enter("add", fresh, by=by, answers=[answers[i] for i in new])
        old = [(entry, answers[i]) for i, entry in enumerate(entries) if entry is not None]
        self.tell([entry for entry, _ in old], [answer for _, answer in old], by)

    def _held(self, points: Points, ids: list[Any] | None) -> list[int | None]:
        """The entry that each point is already: by its row, its id, or else its values."""
        queries, twins = self.state.queries, defaultdict(list)
        by_row = {query.row: entry for entry, query in enumerate(queries) if query.row != NO_ROW}
        for entry, query in enumerate(queries):
            twins[repr(plain(query.values))].append(entry)
        entries = []
        for i, (row, values) in enumerate(zip(points.rows, points.values, strict=True)):
            if row != NO_ROW:
                entries.append(by_row.get(row))
                continue
            named = self.state.ids.find(ids[i]) if ids else None
            if named is not None and self.domain.is_copy(queries[named].values, values):
                entries.append(named)
            else:
                same = twins.get(repr(plain(values)))
                entries.append(same.pop(0) if same else None)
        return entries

    def about(self, event: str, entries: Sequence[int]) -> None:
        """Record an event that only names entries: a retry or a withdrawal."""
        if entries:
            self.write(dict(event=event, ids=plain([self.state.queries[e].id for e in entries])))

    def write(self, event: Event, points: Points | None = None, *, paid: bool = False) -> None:
        """Record an event. One that was `paid` for is kept even if it cannot be written yet."""
        with uninterrupted(), _WRITING:
            if self.journal:
                line = event | {"time": datetime.now(UTC).isoformat(timespec="milliseconds")}
                if points:
                    line["points"] = plain(points.values)
                try:
                    self._append([line], sync=event["event"] != "call" or bool(self._unwritten))
                except JournalError:
                    if paid:
                        self._unwritten.append(line)
                        self.state.apply(event)
                    raise
            self.state.apply(event, points)

    def close(self) -> None:
        """Write what is waiting to be written, and let other processes have the journal."""
        with _WRITING:
            if self.journal:
                if self._unwritten and not self.journal.closed:
                    self._append([], sync=True)
                self.journal.close()

    def _append(self, lines: list[Event], sync: bool) -> None:
        assert self.journal
        self.journal.append([*self._setup, *self._unwritten, *lines], sync)
        self._setup, self._unwritten = [], []

    def _description(self) -> Event:
        return {"domain": self.domain.describe(), "task": self.task.describe()}
