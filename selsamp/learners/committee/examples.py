"""The examples in the order in which the families meet them, kept from one fit to the next."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.random import Generator


class Examples(NamedTuple):
    """Points and their classes. Classes are numbered as they arrive, so no code ever changes.

    New rows are shuffled, so that a table sorted by class still tests the families fairly.
    """

    X: np.ndarray
    y: np.ndarray
    codes: np.ndarray  # of the classes, in their sorted order

    @staticmethod
    def first(points: np.ndarray, ranks: np.ndarray, rng: Generator) -> "Examples":
        """The examples of a fresh fit. `ranks` gives each label's place among the classes."""
        order = rng.permutation(len(ranks))
        return Examples(points[order], ranks[order], np.arange(ranks.max() + 1))

    def extended(self, points: np.ndarray, ranks: np.ndarray, rng: Generator) -> "Examples | None":
        """These examples and then the new ones; None if a label was changed or withdrawn."""
        rows = defaultdict(list)
        for row in np.argsort(ranks, kind="stable"):
            rows[points[row].tobytes()].append(row)
        known, old_ranks = np.empty(len(self.y), dtype=int), self.codes.argsort()[self.y]
        for i in np.argsort(old_ranks, kind="stable"):
            if not (equal := rows[self.X[i].tobytes()]):
                return None
            known[i] = equal.pop(0)
        moved = np.unique(np.column_stack([old_ranks, ranks[known]]), axis=0)[:, 1]
        if len(moved) > len(self.codes) or (np.diff(moved) <= 0).any():
            return None
        codes = np.full(ranks.max() + 1, -1)
        codes[moved] = self.codes
        codes[codes < 0] = np.arange(len(self.codes), len(codes))
        order = np.append(known, rng.permutation(np.delete(np.arange(len(ranks)), known)))
        return Examples(points[order], codes[ranks[order]], codes)
