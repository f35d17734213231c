"""Inputs in the domain's own proportions, whatever their units."""

import numpy as np

from selsamp.domains.distances import Ranks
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
        self.family, self.ranks = family, Ranks(sample)

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Update the family on ranks."""
        self.family.update(self.ranks(X), y, self.ranks(background))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The family's probabilities."""
        return self.family.predict_proba(self.ranks(X))
