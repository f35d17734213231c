"""Every change to a study is an event: written to the journal first, then applied to the ledger."""

import os
import threading
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from selsamp.domains.base import NO_ROW, Domain
from selsamp.storage.ids import as_text
from selsamp.storage.journal import Event, Journal
from selsamp.storage.labels import Label, clean_classes, clean_values, is_blank
from selsamp.storage.state import ADDED, Ledger, Round
from selsamp.strategies.batch import Batch
from selsamp.support.interrupts import uninterrupted

_WRITING = threading.RLock()
"""Held for each change, since an answer may arrive on an executor's thread."""


class Records:
    """Keeps a ledger and its journal in step. A call records all that it is given, or nothing."""

    def __init__(self, domain: Domain, ledger: Ledger, regression: bool) -> None:
        self.domain = domain
        self.regression = regression
        self.ledger = ledger
        self.journal: Journal | None = None
        self.running: set[int] = set()
        """Entries whose oracle calls have outlived an interrupted run."""
        self._restored: dict[bytes, deque[tuple[int, Label]]] = defaultdict(deque)

    def open(self, path: str | os.PathLike[str]) -> None:
        """Resume from a journal, or start it."""
        study = self.domain.describe() | {"labels": "values" if self.regression else "classes"}
        journal = Journal(path, study)
        try:
            for number, event in enumerate(journal.read(), start=2):
                try:
                    self._restore(event)
                except (LookupError, TypeError, ValueError) as error:
                    raise ValueError(
                        f"Line {number} of the journal {journal.path} is damaged. Mend it, or "
                        "restore the file from a copy."
                    ) from error
        except BaseException:
            journal.close()
            raise
        self.journal = journal

    def ask(self, batch: Batch, doubt: float) -> list[Hashable]:
        """End a round, with its doubt unless that is NaN, and open the next. Returns the ids."""
        last, ids = len(self.ledger.rounds), self._new_ids(batch.rows)
        ended = [dict(event="doubt", round=last, share=doubt)] if last and doubt >= 0 else []
        how = dict(round=last + 1, draws=batch.draws, reason=batch.reason)
        self.write(*ended, dict(event="ask", **how, ids=ids, rows=batch.rows, points=batch.points))
        return ids

    def stop(self, reason: str) -> None:
        """Note why a run stopped."""
        if reason != self.ledger.stop_reason:
            self.write(dict(event="stop", reason=reason))

    def tell(self, ids: Sequence[Hashable], labels: Sequence[Any]) -> None:
        """Record the labels that are not blank and say something new."""
        with _WRITING:
            events = []
            latest: dict[int, Label] = {}
            for name, label in zip(ids, self.clean(labels), strict=True):
                if label is None:
                    continue
                entry = self._entry(name)
                if label != latest.get(entry, self.ledger.labels.get(entry)):
                    events.append(dict(event="label", id=self.ledger.ids[entry], label=label))
                    latest[entry] = label
            self.write(*events)

    def add(self, X: np.ndarray, ids: Sequence[Hashable] | None, labels: Sequence[Any]) -> None:
        """Record labelled points. One that the study already holds is only relabelled."""
        cleaned, rows = self.clean(labels), self.domain.locate(X, ids)
        held = {row: entry for entry, row in enumerate(self.ledger.rows) if row != NO_ROW}
        new, changed, seen = [], {}, set()
        for i, (row, label) in enumerate(zip(rows, cleaned, strict=True)):
            if label is None:
                continue
            if earlier := self._restored.get(X[i].tobytes()):
                # A resumed script adds the same points again.
                entry, first_label = earlier.popleft()
                if label != first_label:
                    changed[self.ledger.ids[entry]] = label
            elif row in held and row not in seen:
                changed[self.ledger.ids[held[row]]] = label
            else:
                rows[i] = NO_ROW if row in seen else row
                new.append(i)
            seen.add(row)
        if rows := [rows[i] for i in new]:
            batch = dict(ids=self._new_ids(rows), rows=rows, points=X[new])
            self.write(dict(event="add", **batch, labels=[cleaned[i] for i in new]))
        self.tell(list(changed), list(changed.values()))

    def clean(self, labels: Sequence[Any]) -> list[Label | None]:
        """The labels as the learner will get them; None for a blank."""
        clean = clean_values if self.regression else clean_classes
        with _WRITING:
            return clean(labels, self.ledger.labels.values())

    def write(self, *events: Event) -> None:
        """Record events."""
        with uninterrupted(), _WRITING:
            if self.journal and events:
                self.journal.append(events)
            for event in events:
                self._apply(event)

    def _apply(self, event: Event) -> None:
        ledger = self.ledger
        match event["event"]:
            case "ask":
                ledger.rounds.append(Round(event["draws"], event["reason"], len(ledger.answers)))
                ledger.enter(event["ids"], event["rows"], event["points"], len(ledger.rounds))
                ledger.stop_reason = None
            case "add":
                entries = ledger.enter(event["ids"], event["rows"], event["points"], ADDED)
                for entry, label in zip(entries, event["labels"], strict=True):
                    ledger.label(entry, label)
            case "label":
                ledger.label(self._entry(event["id"]), event["label"])
            case "fail":
                ledger.fail(self._entry(event["id"]), event["error"])
            case "doubt":
                ledger.rounds[event["round"] - 1].doubt = event["share"]
            case "stop":
                ledger.stop_reason = event["reason"]
            case other:
                raise ValueError(f"Unknown event {other!r}")

    def _restore(self, event: Event) -> None:
        """Apply an event read from the journal, where arrays are lists and some ids are text."""
        if "rows" in event:
            ids = self._new_ids(event["rows"])
            if list(map(as_text, ids)) != list(map(as_text, event["ids"])):
                raise ValueError("The ids do not follow from the lines before")
            shape = len(ids), len(self.domain.columns)
            event |= dict(ids=ids, points=np.array(event["points"], dtype=float).reshape(shape))
        if "label" in event:
            event["label"] = _hashable(event["label"])
        if "labels" in event:
            event["labels"] = list(map(_hashable, event["labels"]))
            added = zip(event["points"], event["labels"], strict=True)
            for entry, (point, label) in enumerate(added, start=len(self.ledger.ids)):
                self._restored[point.tobytes()].append((entry, label))
        if event["event"] != "blank":
            self._apply(event)

    def _new_ids(self, rows: list[int]) -> list[Hashable]:
        return self.domain.ids(rows, len(self.ledger.ids))

    def _entry(self, name: Any) -> int:
        entry = None if is_blank(name) else self.ledger.ids.find(_hashable(name))
        if entry is None:
            raise ValueError(
                f"No point with the id {name!r} has been asked, so nothing was recorded. Pass the "
                "ids that ask gave (pandas.read_csv takes index_col), open the journal they were "
                "asked under, or use add(points, labels) for points you chose yourself."
            )
        return entry


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
