"""Inputs in the domain's own proportions, whatever their units."""

import numpy as np

from selsamp.learners.committee.family import Family


class Scaling:
    """Maps a uniform column onto [-1, 1], and gives any other about the same spread."""

    def __init__(self, sample: np.ndarray):
        half_range = np.ptp(sample, axis=0) / 2
        self.centre = sample.mean(axis=0)
        # The range of a bounded column is known far more exactly than its standard deviation.
        self.unit = np.minimum(half_range, 2 * sample.std(axis=0))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Scale the rows of `X`. Constant columns become 0, and wild values are clipped."""
        return ((X - self.centre) / np.where(self.unit > 0, self.unit, np.inf)).clip(-50, 50)


class OnRanks:
    """A family that sees each input's rank in the domain, which undoes any skew."""

    def __init__(self, family: Family, sample: np.ndarray):
        self.family = family
        levels = np.linspace(0, 1, 17)
        self.knots = []
        for quantiles in np.quantile(sample, levels, axis=0).T:
            values, tie = np.unique(quantiles, return_inverse=True)
            self.knots.append((values, 2 * np.bincount(tie, levels) / np.bincount(tie) - 1))

    def _ranks(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(x, *k) for x, k in zip(X.T, self.knots, strict=True)])

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Update the family on ranks."""
        self.family.update(self._ranks(X), y, self._ranks(background))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The family's probabilities."""
        return self.family.predict_proba(self._ranks(X))
