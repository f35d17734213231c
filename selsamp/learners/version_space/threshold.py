"""The version space of thresholds on a line."""

import numpy as np

from selsamp.learners.version_space.base import VersionSpace


class ExactThreshold(VersionSpace):
    """All thresholds on one input that fit the labels. Large inputs are positive.

    Parameters
    ----------
    positive
        The label of points above the threshold.

    Attributes
    ----------
    low_ : float
        The largest negative example, or minus infinity.
    high_ : float
        The smallest positive example, or infinity. Points strictly between the two are in doubt.
    """

    def _narrow(self, positives: np.ndarray, negatives: np.ndarray) -> None:
        if self.n_features_in_ != 1:
            raise ValueError(
                f"ExactThreshold takes one input, not {self.n_features_in_}. "
                "Use ExactRectangle for more."
            )
        self.low_ = negatives.max(initial=-np.inf)
        self.high_ = positives.min(initial=np.inf)

    def _in_s(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0] >= self.high_

    def _may_be_positive(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0] > self.low_
