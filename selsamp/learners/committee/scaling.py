"""Inputs in the domain's own proportions, whatever their units."""

import numpy as np

from selsamp.domains.distances import tame_range

STRAY = 0.01  # wild values in less than this share of a column are taken for slips
MANY = 60  # beyond this many columns, those of like range are taken to share a unit
ALIKE = 5  # such a column's range is within this factor of the median range


class Scaling:
    """Maps a uniform column onto [-1, 1], and gives any other about the same spread.

    Indicators are not stretched for being rare. Nor are the weaker columns of a wide table of like
    columns, such as pixels, word counts or an embedding.
    """

    def __init__(self, sample: np.ndarray):
        low, high = tame_range(sample)
        self.low = np.where(low > sample.min(axis=0), low, -np.inf)
        self.high = np.where(high < sample.max(axis=0), high, np.inf)
        self.slips = ((sample < low) | (sample > high)).mean(axis=0) < STRAY
        sample = sample.clip(low, high)
        self.centre, span, spread = sample.mean(axis=0), high - low, 2 * sample.std(axis=0)
        # The range of a bounded column is known far more exactly than its standard deviation.
        indicator = ((sample == low) | (sample == high)).all(axis=0)
        self.unit = np.where(indicator, span / 2, np.minimum(span / 2, spread))
        if np.count_nonzero(span) > MANY:
            usual = np.median(span[span > 0])
            alike = (span < ALIKE * usual) & (span > usual / ALIKE)
            self.unit[alike] = np.hypot.reduce(spread[alike]) / max(alike.sum(), 1) ** 0.5

    def sound(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Which examples to learn from: those with no stray wild value to belie their label.

        The others count until their class has a sound example, since being wild may be its mark.
        """
        sound = ~(((self.low > X) | (self.high < X)) & self.slips).any(axis=1)
        first = np.full(y.max() + 1, len(y))
        np.minimum.at(first, y[sound], np.flatnonzero(sound))
        return sound | (np.arange(len(y)) < first[y])

    def suits(self, sample: np.ndarray) -> bool:
        """Whether this scaling will do for a later sample too, or its columns have grown too much.

        A wide table's sparse columns come and go from one sample to the next, so 1 in 20 may.
        """
        some = sample[:: 1 + sample.size // 2**19]
        return bool(np.mean(Scaling(some).unit > 4 * self.unit) < 0.05)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Scale the rows of `X`. Constant columns become 0, and wild values are clipped."""
        scaled = X.clip(self.low, self.high) - self.centre
        scaled /= np.where(self.unit > 0, self.unit, np.inf)
        return scaled.clip(-50, 50, out=scaled)
