"""For regression: ask where a label is expected to lower the learner's variance most."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.spatial.distance import cdist

from selsamp.strategies.base import Choice, Request
from selsamp.strategies.random import Random
from selsamp.support.progress import progress


@dataclass(frozen=True)
class ExpectedVariance:
    """Choose each point as the best of `candidates`, judged at `reference` points of the domain.

    Each output's variance is taken relative to that of its labels, so units do not matter.
    Unanswered points, pending or already in the batch, count as labelled, and no point is chosen
    close to one, so a batch spreads out.

    Variance is blind to a model that is wrong: a learner that believes in a straight line asks only
    at the edges, and never finds out. So a share `explore` of the queries fill the largest gap
    instead. With ``explore=0``, one query at a time, this is the rule of Cohn, Ghahramani and
    Jordan.
    """

    candidates: int = 64
    reference: int = 64
    explore: float = 0.25

    def __post_init__(self) -> None:
        for name, size in ("candidates", self.candidates), ("reference", self.reference):
            if not isinstance(size, Integral) or size < 1:
                raise ValueError(f"{name} must be a whole number, 1 or more, but is {size!r}.")
        if not 0 <= self.explore <= 1:
            raise ValueError(f"explore must be a share from 0 to 1, but is {self.explore!r}.")

    def __call__(self, request: Request) -> Choice:
        if not len(request.y):
            return Random()(request)
        learner, unanswered = request.learner, request.pending
        points = request.draw(self.candidates * request.n)
        known, m = np.vstack([request.X, unanswered]), len(request.y)
        x_scale, y_scale = _scales(np.vstack([known, points])), _scales(request.y)
        left = np.arange(len(points))
        picks = []
        for _ in progress(range(min(request.n, len(points))), "choosing"):
            if len(unanswered):
                learner = learner.supposing(unanswered)
            offered = request.rng.choice(left, min(self.candidates, len(left)), replace=False)
            distances = cdist(points[offered] / x_scale, known / x_scale)
            gaps = distances.min(axis=1)
            if int(self.explore * (len(known) + 1)) > int(self.explore * len(known)):
                best = offered[gaps.argmax()]
            else:
                offered = offered[(distances[:, m:] >= np.quantile(gaps, 0.75)).all(axis=1)]
                reference = request.reference(self.reference)
                after = learner.expected_variance(points[offered], reference) / y_scale**2
                best = offered[after.reshape(len(offered), -1).sum(axis=1).argmin()]
            picks.append(best)
            unanswered, left = points[[best]], left[left != best]
            known = np.vstack([known, unanswered])
        return Choice(picks)


def _scales(table: np.ndarray) -> np.ndarray:
    return np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), 1.0)
