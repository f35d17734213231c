"""The state of a study in memory: its points, their labels and its rounds."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from selsamp.storage.ids import Ids
from selsamp.storage.labels import Label

ADDED = 0
"""The round of a point that was added with its label, and not asked."""


class Examples(NamedTuple):
    """Labelled points, in the order they were asked, whatever order the answers came in."""

    entries: list[int]
    X: np.ndarray
    y: np.ndarray


@dataclass
class Round:
    """One call of `ask`."""

    draws: int
    reason: str
    start: int
    """How many answers had been given when the round began."""
    doubt: float | None = None
    """The share of the domain in doubt when it ended, if that has been measured."""


class Ledger:
    """Every point asked or added is an entry; entries are numbered in order from 0."""

    def __init__(self, dimensions: int) -> None:
        self.ids = Ids()
        self.points = np.empty((0, dimensions))
        self.rows: list[int] = []
        self.asked_in: list[int] = []
        self.labels: dict[int, Label] = {}
        self.pending: set[int] = set()
        self.errors: dict[int, str] = {}
        self.answers: list[tuple[int, Label]] = []
        self.rounds: list[Round] = []
        self.stop_reason: str | None = None
        self._cached = (-1, Examples([], self.points, np.empty(0)))

    def enter(
        self, ids: Sequence[Hashable], rows: Sequence[int], points: np.ndarray, round: int
    ) -> range:
        """Add unlabelled entries, and return their numbers."""
        entries = range(len(self.rows), len(self.rows) + len(ids))
        self.ids.extend(ids)
        self.points = np.concatenate([self.points, points])
        self.rows.extend(rows)
        self.asked_in.extend([round] * len(ids))
        self.pending.update(entries)
        return entries

    def label(self, entry: int, label: Label) -> None:
        """Label an entry, replacing any earlier label or failure."""
        self.labels[entry] = label
        self.answers.append((entry, label))
        self.pending.discard(entry)
        self.errors.pop(entry, None)

    def fail(self, entry: int, error: str) -> None:
        """Record that the oracle could not label an entry."""
        if entry in self.pending:
            self.errors[entry] = error
            self.pending.remove(entry)

    def unlabelled(self) -> list[int]:
        """The entries that are pending or failed."""
        return sorted([*self.pending, *self.errors])

    def spent(self) -> int:
        """The number of queries answered or failed, which is what a budget counts."""
        return len(self.asked_in) - self.asked_in.count(ADDED) - len(self.pending)

    def bought(self) -> int:
        """The number of queries answered."""
        return self.spent() - len(self.errors)

    def ends(self) -> list[int]:
        """How many answers had been given by the end of each round; the last is still open."""
        return [*(each.start for each in self.rounds), len(self.answers)][1:]

    def examples(self, answers: int | None = None) -> Examples:
        """The labelled points now, or as they stood after that many answers."""
        if answers is None:
            answers = len(self.answers)
        if self._cached[0] != answers:
            labels = dict(self.answers[:answers])
            entries = sorted(labels)
            y = np.array([labels[entry] for entry in entries])
            self._cached = (answers, Examples(entries, self.points[entries], y))
        return self._cached[1]
