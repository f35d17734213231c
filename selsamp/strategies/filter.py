"""Selective sampling as in the paper: draw from the domain, keep what is in doubt."""

from dataclasses import dataclass

import numpy as np

from selsamp.learners.doubt import doubt, in_doubt
from selsamp.strategies.base import Choice, Request
from selsamp.strategies.random import Random

LARGEST_CHUNK = 16_384


@dataclass(frozen=True)
class Filter:
    """Keep the first draws that fall in the learner's region of uncertainty.

    If `max_draws` draws do not fill the batch, the rest of it is the most doubtful of the other
    draws. It is random draws for a learner with no graded doubt, and while only one class is
    known, when the most doubtful points would be the same corner of the domain every time.
    """

    max_draws: int = 100_000

    def __call__(self, request: Request) -> Choice:
        if not len(request.y):
            return Random()(request)
        n, learner = request.n, request.learner
        kept: list[int] = []
        draws, chunk, cap = 0, max(8 * n, 128), max(self.max_draws, n)
        while draws < cap:
            points = request.draw(min(chunk, cap - draws), filtering=True)
            if not len(points):
                break
            kept.extend((draws + np.flatnonzero(in_doubt(learner, points)))[:n].tolist())
            if len(kept) >= n:
                return Choice(kept[:n], draws=kept[n - 1] + 1)
            draws += len(points)
            chunk = min(2 * chunk, LARGEST_CHUNK)

        others = np.delete(np.arange(draws), kept)
        graded = hasattr(learner, "doubt") or not hasattr(learner, "in_doubt")
        graded = graded and bool((request.y != request.y[0]).any())
        if graded and len(others):
            scores = doubt(learner, request.drawn()[0][others])
            others = others[np.argsort(-scores, kind="stable")]
        rest = "the most doubtful" if graded else "random"
        reason = f"{len(kept)} of {draws:,} draws were in doubt; the rest of the batch is {rest}"
        return Choice([*kept, *others[: n - len(kept)]], reason)
