"""A study in memory. It changes only by applying events, so it is a function of its journal."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from selsamp.domains.base import Points, Taken
from selsamp.support.cells import plain
from selsamp.support.ids import Ids
from selsamp.tasks import Label, Task


@dataclass
class Query:
    """One point of a study, and what has come of it."""

    id: Hashable
    row: int
    values: tuple
    features: np.ndarray
    role: str
    """"ask", "audit" or "add": the call that brought it in."""
    round: int
    answer: Any = None
    """As it came."""
    label: Label | None = None
    error: str = ""
    withdrawals: int = 0
    given: dict[str, Label] = field(default_factory=dict)
    """The last label from each source that may be read again, such as a sheet.

    It outlasts a withdrawal, so that reading the source again does not bring the label back."""

    def last_from(self, source: str) -> Label | None:
        """What that source said last."""
        return self.given.get(source, self.given.get("add") if source == "copy" else None)


@dataclass(frozen=True)
class Round:
    """One call of `ask`."""

    draws: int
    reason: str
    mark: int
    """How many changes of label the strategy had seen."""
    doubt: float | None
    """The share of the domain then in doubt, if it was measured."""


class Audit(NamedTuple):
    """One call of `audit`."""

    entries: range
    mark: int
    design: dict[str, Any]
    """The entry, probability and predicted class of each draw, and the size of each class."""

    def scores_the_same_as(self, other: "Audit") -> bool:
        """Whether one is a top-up of the other."""
        same = all(self.design[key] == other.design[key] for key in ("model", "round"))
        return same and self.mark == other.mark


class Examples(NamedTuple):
    """Labelled points in the order they were asked, whatever order the answers came in."""

    entries: list[int]
    X: np.ndarray
    labels: np.ndarray
    y: np.ndarray
    """What `predict` should say of them: the labels, or for margins whether they pass."""

    def only(self, kept: np.ndarray) -> "Examples":
        """Those where `kept` is true."""
        return Examples(
            np.array(self.entries)[kept].tolist(),
            *(part[kept] for part in (self.X, self.labels, self.y)),
        )


class State:
    """Every point of a study is a `Query`. An *entry* is a position in `queries`."""

    def __init__(self, task: Task, width: int) -> None:
        self.task, self._width = task, width
        self.queries: list[Query] = []
        self.ids = Ids()
        self._as_written: dict[str, int] = {}
        self.pending: set[int] = set()
        self.failed: set[int] = set()
        self.held_out: set[int] = set()
        """Audited entries, which teach the learner nothing until the next round."""
        self.tally: Counter[Label] = Counter()
        self.rounds: list[Round] = []
        self.audits: list[Audit] = []
        self.asked = 0
        self.most_pending = 0
        self.stop_reason: str | None = None
        self._changes: list[tuple[int, Label | None]] = []
        self._cached: tuple[int, Examples] | None = None

    @property
    def mark(self) -> int:
        """How often the labels to learn from have changed. It names a moment in the study."""
        return len(self._changes)

    @property
    def spent(self) -> int:
        """The number of queries answered or failed, which is what a budget counts."""
        return self.asked - len(self.pending)

    def labelled(self) -> list[int]:
        """The entries that have a label."""
        return [entry for entry, query in enumerate(self.queries) if query.label is not None]

    def features(self, entries: Iterable[int]) -> np.ndarray:
        """The features of those entries, shape (n, features)."""
        return np.array([self.queries[e].features for e in entries]).reshape(-1, self._width)

    def taken(self) -> Taken:
        """The points that are not to be asked again."""
        held = [q for q in self.queries if q.role != "add" or q.label is not None]
        return Taken([query.row for query in held], [query.features for query in held])

    def examples(self, mark: int) -> Examples:
        """What there was to learn from at that moment."""
        if not (cached := self._cached) or cached[0] != mark:
            latest = {
                e: label for e, label in dict(self._changes[:mark]).items() if label is not None
            }
            entries = sorted(latest)
            labels = self.task.array([latest[entry] for entry in entries])
            examples = Examples(entries, self.features(entries), labels, self.task.outcomes(labels))
            self._cached = cached = mark, examples
        return cached[1]

    def counts(self) -> list[int]:
        """The number of labels to learn from, at each mark."""
        labelled: set[int] = set()
        counts = [0]
        for entry, label in self._changes:
            (labelled.discard if label is None else labelled.add)(entry)
            counts.append(len(labelled))
        return counts

    def last_correction(self) -> tuple[Query, Label] | None:
        """If the latest change, in this round, was `tell` replacing a label: whose, and what."""
        if not self.rounds or self.mark <= self.rounds[-1].mark:
            return None
        entry, label = self._changes[-1]
        query, former = self.queries[entry], dict(self._changes[:-1]).get(entry)
        told = label is not None and query.given.get("tell") == label
        return (query, former) if told and former is not None else None

    def entry(self, name: Any) -> int:
        """The entry that has this id."""
        if (entry := self.ids.find(name)) is None:
            raise ValueError(
                f"No point with the id {name!r} has been asked, so nothing was recorded. Pass the "
                "ids that ask gave (pandas.read_csv takes index_col), open the journal they were "
                "asked under, or use add(points, labels) for points you chose yourself."
            )
        return entry

    def apply(self, event: dict[str, Any], points: Points | None = None) -> None:
        """Take in one event, with the points that it brings."""
        entries = self._enter(event, points) if points else None
        match event["event"], entries:
            case "ask", range():
                mark = event.get("seen", self.mark)
                self.rounds.append(Round(event["draws"], event["reason"], mark, event["doubt"]))
                self.stop_reason = None
                audited, self.held_out = sorted(self.held_out), set()
                labels = [(entry, self.queries[entry].label) for entry in audited]
                self._changes += [change for change in labels if change[1] is not None]
            case "audit", range():
                self.audits.append(Audit(entries, event["seen"], event["design"]))
                self.held_out.update(entries)
            case "add", range():
                self._answer(entries, event["answers"], event.get("by", "add"))
            case "answer", None:
                self._answer(list(map(self._named, event["ids"])), event["answers"], event["by"])
            case "fail", None:
                if (entry := self._named(event["id"])) in self.pending:
                    self.queries[entry].error = event["error"]
                    self.pending.remove(entry)
                    self.failed.add(entry)
            case "retry", None:
                again = self.failed & set(map(self._named, event["ids"]))
                self.failed -= again
                self.pending |= again
            case "withdraw", None:
                for entry in map(self._named, event["ids"]):
                    self._withdraw(entry)
            case "stop", None:
                self.stop_reason = event["reason"]
            case "call" | "note" | "setup", None:
                pass
            case other, _:
                raise ValueError(f"Unknown event {other!r}")
        self.most_pending = max(self.most_pending, len(self.pending))

    def _named(self, name: Any) -> int:
        """The entry of an id as an event has it."""
        return self._as_written[repr(name)] if repr(name) in self._as_written else self.entry(name)

    def _enter(self, event: dict[str, Any], points: Points) -> range:
        role, entries = (
            event["event"],
            range(len(self.queries), len(self.queries) + len(points.ids)),
        )
        number = len(self.rounds) + (role == "ask")
        for written, name, row, values, features in zip(event["ids"], *points, strict=True):
            # A pool's row comes in again if it was added, withdrawn and then asked.
            earlier = self._as_written.get(repr(written))
            given = {} if earlier is None else dict(self.queries[earlier].given)
            self._as_written |= dict.fromkeys(map(repr, (written, plain(name))), len(self.queries))
            self.ids.append(name)
            self.queries.append(Query(name, row, values, features, role, number, given=given))
        if role != "add":
            self.asked += len(entries)
            self.pending.update(entries)
        return entries

    def _answer(self, entries: Iterable[int], answers: list[Any], by: str | list[str]) -> None:
        sources = [by] * len(answers) if isinstance(by, str) else by
        labels = self.task.read(answers, sources[0], self.tally)
        for entry, answer, label, source in zip(entries, answers, labels, sources, strict=True):
            query = self.queries[entry]
            if isinstance(label, ValueError):
                self._label(entry, None)
                query.answer, query.error = answer, str(label)
            elif label is not None:
                self._label(entry, label)
                query.answer, query.error, query.given[source] = answer, "", label

    def _withdraw(self, entry: int) -> None:
        self._label(entry, None)
        query = self.queries[entry]
        query.answer, query.error = None, ""
        query.withdrawals += 1

    def _label(self, entry: int, label: Label | None) -> None:
        query = self.queries[entry]
        if label != query.label:
            if query.label is not None:
                self.tally -= Counter([query.label])
            if label is not None:
                self.tally[label] += 1
            if entry not in self.held_out:
                self._changes.append((entry, label))
            query.label = label
        self.failed.discard(entry)
        if label is None and query.role != "add":
            self.pending.add(entry)
        else:
            self.pending.discard(entry)
