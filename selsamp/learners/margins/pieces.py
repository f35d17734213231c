"""Kinks and jumps: the search for smooth pieces that explain the answers better than one does."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from selsamp.learners.margins.process import Process
from selsamp.learners.margins.tuning import Answers, Design, Tuning

MOST = 4  # pieces
SMALLEST = 4  # the fewest answers in a piece
PIECE = Design(relevance=2.0, bend=0.1)
STEPS = 4  # of each piece's settings, between regroupings
SURVIVORS = (3, 2, 1, 1, 1)  # how many splits go on to each regrouping
GATE_COST = 0.2  # in log density for each answer, since a gate must be learned from signs


class Split:
    """A process for each group of answers, and the rule that joins them best.

    The rule is that the output is the "lowest" of the pieces, the "highest", or "gated": each piece
    has a region of its own. `table` holds the log density of each answer coming from each piece.
    """

    def __init__(self, answers: Answers, groups: np.ndarray, starts: Sequence[Process] = ()):
        self.answers, self.groups = answers, groups
        self.pieces: list[Process] = []
        for k in range(groups.max() + 1):
            own, start = answers[groups == k], starts[k].tuning.best.settings if starts else None
            self.pieces.append(Process(Tuning(own, PIECE, start).climb(STEPS), own))
        self._mark(answers, [groups == k for k in range(len(self.pieces))])

    def regrouped(self, answers: Answers) -> "Split":
        """Give each answer to the piece that predicts it best, and tune the pieces again."""
        if answers is not self.answers:
            self._mark(answers, np.zeros((len(self.pieces), len(answers)), dtype=bool))
        kept = np.flatnonzero(np.bincount(self.table.argmax(axis=0)) >= SMALLEST)
        if len(kept) < 2:
            self.score = -np.inf
            return self
        return Split(answers, self.table[kept].argmax(axis=0), [self.pieces[k] for k in kept])

    def _mark(self, answers: Answers, masks: Sequence[np.ndarray] | np.ndarray) -> None:
        marks = [piece.marks(answers, own) for piece, own in zip(self.pieces, masks, strict=True)]
        log_density, below, _ = np.array(marks).transpose(1, 0, 2)
        under, over = np.log(below + 1e-12), np.log(1 - below + 1e-12)
        shares = np.bincount(self.groups)[:, None] / len(self.groups)
        tables = {
            "lowest": log_density + over.sum(axis=0) - over,
            "highest": log_density + under.sum(axis=0) - under,
            "gated": log_density + np.log(shares) - GATE_COST,
        }
        densities = {rule: np.logaddexp.reduce(table) for rule, table in tables.items()}
        self.rule = max(densities, key=lambda rule: densities[rule].sum())
        self.table, self.log_density = tables[self.rule], densities[self.rule]
        self.score = self.log_density.mean()


def split(whole: Process, answers: Answers) -> Split | None:
    """The best split found, if the answers are enough for one."""
    few = answers.few
    most = min(MOST, len(few) // (few.X.shape[1] + 3))
    if most < 2:
        return None
    splits = [
        Split(few, groups)
        for groups in _guesses(whole, few, most)
        if groups.any() and np.bincount(groups).min() >= 2
    ]
    for survivors in SURVIVORS:
        splits = sorted(splits, key=lambda each: -each.score)[:survivors]
        splits = [each.regrouped(few) for each in splits if each.score > -np.inf]
    if not splits:
        return None
    return splits[0] if few is answers else splits[0].regrouped(answers)


def _guesses(whole: Process, answers: Answers, most: int) -> Iterator[np.ndarray]:
    """First groupings: by the slope's direction, by the side of a plane, and by the widest gap."""
    X, margins = answers.X, answers.margins
    n, d = X.shape
    moved = np.array([whole.mean(X + nudge) for nudge in 1e-3 * np.eye(d + 1, d)])
    slopes = (moved[:-1] - moved[-1]).T
    tree = linkage(slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-300), "ward")
    for count in range(2, most + 1):
        yield fcluster(tree, count, "maxclust") - 1
    plane = np.column_stack([np.ones(n), X])
    yield (margins > plane @ np.linalg.lstsq(plane, margins)[0]).astype(int)
    ranked = np.sort(margins)[SMALLEST - 1 : n - SMALLEST + 1]
    yield (margins > ranked[np.diff(ranked).argmax()]).astype(int)
