"""Other views of the inputs, which a family may take in place of the scaled ones."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn.functional import embedding_bag

from selsamp.learners.committee.family import Family

NEIGHBOURS = 12
NEIGHBOURHOOD = 2048  # the most unlabelled points that they are drawn from


def _coarse(X: np.ndarray) -> torch.Tensor:
    """Scaled inputs in steps of 1/32. Their products are then exact in single precision."""
    return torch.tensor(X, dtype=torch.float32).mul_(32).round_().div_(32)


class Neighbourly:
    """Moves each point halfway to its nearest neighbours in `sample`, which tightens clusters."""

    def __init__(self, sample: np.ndarray):
        self.sample = _coarse(sample[:NEIGHBOURHOOD])

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """The rows of `X`, moved."""
        nearness = torch.addmm(-self.sample.square().sum(1) / 2, _coarse(X), self.sample.T)
        nearness, rows = nearness.topk(min(NEIGHBOURS + 1, len(self.sample)))
        # A neighbour's weight fades to nothing as it drops out, so that ties do not matter.
        lead = nearness - nearness[:, -1:]
        weights = (lead / (lead[:, lead.shape[1] // 2, None] + 1e-3)).clamp_max(1)
        pull = embedding_bag(rows, self.sample, per_sample_weights=weights, mode="sum")
        total = weights.sum(1, keepdim=True).double().numpy()
        return (pull.numpy() + (total + 1) * X) / (2 * total + 1)


class Viewing:
    """A family that sees the inputs through `view`. It must have no use for the background."""

    def __init__(self, family: Family, view: Callable[[np.ndarray], np.ndarray]):
        self.family, self.view = family, view

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Update the family."""
        self.family.update(self.view(X), y, background[:0])

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The family's probabilities."""
        return self.family.predict_proba(self.view(X))
