"""The two learning curves that the papers fit, each a straight line after a change of scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Fit:
    """A least-squares line through log(error) or 1/error against m, and its r squared there."""

    slope: float
    intercept: float
    r2: float
    exponential: bool

    def __call__(self, m: ArrayLike) -> np.ndarray:
        """The fitted error after m labels."""
        line = self.slope * np.asarray(m, dtype=float) + self.intercept
        return np.exp(line) if self.exponential else 1 / line


def fit_exponential(m: ArrayLike, error: ArrayLike) -> Fit:
    """Fit error = exp(slope * m + intercept)."""
    return _fit(m, error, exponential=True)


def fit_inverse(m: ArrayLike, error: ArrayLike) -> Fit:
    """Fit error = 1 / (slope * m + intercept)."""
    return _fit(m, error, exponential=False)


def _fit(m: ArrayLike, error: ArrayLike, exponential: bool) -> Fit:
    x, errors = np.asarray(m, dtype=float), np.asarray(error, dtype=float)
    if len(np.unique(x)) < 2 or not np.all(errors > 0):
        raise ValueError(
            "A learning curve needs positive errors at two or more sizes. "
            "Average over more runs, or leave out the sizes with no error."
        )
    y = np.log(errors) if exponential else 1 / errors
    slope, intercept = np.polyfit(x, y, 1)
    return Fit(float(slope), float(intercept), float(np.corrcoef(x, y)[0, 1] ** 2), exponential)
