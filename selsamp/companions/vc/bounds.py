"""Two distribution-free bounds on the error after m examples, for VC dimension d."""

import numpy as np
from numpy.typing import ArrayLike


def blumer(m: ArrayLike, d: int, delta: float = 0.05) -> np.ndarray:
    """With probability 1 - delta, no consistent concept errs by more. Order (d/m) log(m/d)."""
    m = np.asarray(m, dtype=float)
    # Sauer's count of the labellings of 2m points; fewer than d points may take every labelling.
    growth = np.where(2 * m < d, 2 * m, d * np.log2(2 * np.e * m / d))
    return 2 / m * (growth + np.log2(2 / delta))


def haussler(m: ArrayLike, d: int) -> np.ndarray:
    """The expected error of the one-inclusion graph predictor is no more. Order d/m."""
    return d / (np.asarray(m, dtype=float) + 1)
