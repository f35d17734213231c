"""The variance along the boundary, and how much of it an answer would take away."""

from typing import Any

import numpy as np

TINY = 1e-13  # a variance that rounding leaves no room below


class Band:
    """Points in doubt, and the covariance among them of each process that shares in that doubt.

    Each point stands for a `mass` of doubt. `pending` points count as answered. `blind` is the
    share of the doubt that belongs to models with no covariance.
    """

    def __init__(self, learner: Any, points: np.ndarray, mass: np.ndarray, pending: np.ndarray):
        sources = [source for belief in learner.beliefs_ for source in belief.sources()]
        self.size, scaled = len(points), learner.scaled(np.vstack([points, pending]))
        doubts = [weight * (each.doubt(scaled[: self.size]) + 1e-30) for weight, each in sources]
        total, self.blind, self.parts = sum(doubts), 0.0, []
        for (_, source), doubt in zip(sources, doubts, strict=True):
            share = doubt / total * mass / mass.sum()
            if not hasattr(source, "posterior"):
                self.blind += share.sum()
            elif share.sum() > 0.2 / len(sources):
                covariance, noise = source.posterior(scaled)
                self.parts.append((covariance, noise, share / self._variances(covariance) ** 0.5))
        self.blind = self.blind if self.parts else 1.0
        for row in range(self.size, len(scaled)):
            self._suppose(row)

    def pick(self, n: int) -> list[int]:
        """`n` points, each the one that most lowers the standard deviation, relative to now."""
        picks: list[int] = []
        for _ in range(n):
            gains = np.zeros(self.size)
            for covariance, noise, worth in self.parts:
                own = self._variances(covariance)
                told = covariance[: self.size, : self.size] ** 2 / (own + noise)
                gains += worth @ (np.sqrt(own)[:, None] - np.sqrt((own[:, None] - told).clip(0)))
            gains[picks] = -np.inf
            picks.append(int(gains.argmax()))
            self._suppose(picks[-1])
        return picks

    def _variances(self, covariance: np.ndarray) -> np.ndarray:
        return covariance.diagonal()[: self.size].clip(TINY)

    def _suppose(self, row: int) -> None:
        """Take that point as answered. The variance that is left does not depend on the answer."""
        for covariance, noise, _ in self.parts:
            column = covariance[row].copy()
            if column[row] > TINY:
                covariance[:] -= np.outer(column, column / (column[row] + noise))
