"""Each input as its rank in the domain, which undoes skew and tames outliers."""

import numpy as np


class Ranks:
    """Maps each column of `sample` evenly onto [-1, 1]. Tied values share their mean rank."""

    def __init__(self, sample: np.ndarray):
        levels = np.linspace(0, 1, 17)
        self.knots = []
        for quantiles in np.quantile(sample, levels, axis=0).T:
            values, tie = np.unique(quantiles, return_inverse=True)
            self.knots.append((values, 2 * np.bincount(tie, levels) / np.bincount(tie) - 1))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """The ranks of the rows of `X`."""
        return np.column_stack([np.interp(x, *k) for x, k in zip(X.T, self.knots, strict=True)])
