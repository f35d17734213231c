"""Rising maps of an output that keep its threshold at 0, learned so that the rest is smooth."""

import numpy as np

WARPS = ("none", "below", "above", "between", "threshold")
PILED = 0.005  # a fifth of the margins within this share of an end are piled up there


class Warp:
    """z = sinh(power * asinh((margin - pole) / width)) / power, less its value at the threshold.

    With the pole outside the data, a power of 0 is a shifted logarithm, and others are shifted
    roots and squares. With the pole at the threshold, a power below 1 draws in both tails.

    Parameters
    ----------
    kind
        Where the pole is: "below" the margins, "above" them, or at the "threshold". "between" has
        one on each side, as the logit does, and "none" leaves the margins as they are.
    margins
        The finite outputs, less the threshold.
    origin
        The margin of an output of 0. If the margins lie to one side, the pole starts from there.
    """

    def __init__(self, kind: str, margins: np.ndarray, origin: float):
        self.kind = kind
        self.low, self.high = min(margins.min(), 0), max(margins.max(), 0)
        reach = {"below": -self.low, "above": self.high, "between": self.high - self.low}
        self.unit = reach.get(kind, np.median(abs(margins))) or abs(margins).max() or 1.0
        gap = {"below": self.low - origin, "above": origin - self.high}.get(kind, 0)
        if kind in ("below", "above") and not 0 < gap < self.unit:
            # Margins that pile up at one end are nearing a pole, as a shifted exponential does.
            heights = np.unique(margins - self.low if kind == "below" else self.high - margins)
            if len(heights) > 5 and heights[len(heights) // 5] < PILED * self.unit:
                gap = heights[1]
        prior: list[tuple[float, float, float]]
        if kind == "between":
            prior = [(-5.0, 4, 2.5)] * 2
        elif 0 < gap < self.unit:
            depth = np.log(gap / self.unit)
            power = min(0.1, -0.5 / depth)  # over many orders of magnitude, a little goes far
            prior = [(depth, 3, 1.5), (power, 0.7, 4 * power)]
        else:
            prior = [] if kind == "none" else [(-1, 3, 1.5), (0.3, 0.7, 0.4)]
        #: The prior's centre and width, and the longest step, for each setting.
        self.prior = np.reshape(prior, (-1, 3)).T

    def __call__(self, margins: np.ndarray, settings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The warped margins, and the logarithm of the map's slope at each."""
        if self.kind == "none":
            return margins / self.unit, np.full(len(margins), -np.log(self.unit))
        gap, power = self.unit * np.exp(settings[0]), min(abs(settings[1]), 3)
        margins = np.append(margins, 0)
        # The gap is added last, as it may be too small to move a pole by a bit of its own.
        if self.kind == "between":
            other = self.unit * np.exp(settings[1])
            lower = _bend(margins - self.low + gap, gap / 100, 0)
            upper = _bend(margins - self.high - other, other / 100, 0)
            return lower[0] + upper[0], np.logaddexp(lower[1], upper[1])
        if self.kind == "threshold":
            return _bend(margins, gap, power)
        offsets = margins - self.low + gap if self.kind == "below" else margins - self.high - gap
        return _bend(offsets, gap / 100, power)


def _bend(offsets: np.ndarray, width: float, power: float) -> tuple[np.ndarray, np.ndarray]:
    """The warp and its log slope at offsets from a pole. The last offset is the threshold's."""
    angle = np.arcsinh(offsets / width)
    power += 1e-6
    turned = (power * angle).clip(-300, 300)
    z, slope = np.sinh(turned) / power, np.logaddexp(turned, -turned) - np.logaddexp(angle, -angle)
    return z[:-1] - z[-1], slope[:-1] - np.log(width)
