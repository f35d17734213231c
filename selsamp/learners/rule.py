"""The paper's training rule in plain torch: the definition that the compiled kernel is held to."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn


def train_by_the_paper(
    net: nn.Module,
    X: Tensor,
    t: Tensor,
    unlabelled: Iterator[Tensor],
    side: float,
    eta: float = 0.5,
    gamma: float = 0.75,
    theta: float = 0.01,
    max_epochs: int = 20_000,
) -> int:
    """Train `net` as s (side 0) or as g (side 1), and return the epochs taken."""

    def backprop(x: Tensor, target: Tensor | float, rate: float) -> float:
        squared_error = (net(x) - target).square().sum()
        net.zero_grad()
        (squared_error / 2).backward()
        for weight in net.parameters():
            weight.data -= rate * weight.grad  # type: ignore[operator]
        return squared_error.item()

    for epoch in range(1, max_epochs + 1):
        for x, target in zip(X, t, strict=True):
            delta = backprop(x, target, eta)  # step 1: the labelled example
            backprop(next(unlabelled), side, gamma * delta * eta)  # step 2: a background point
        if torch.all((net(X).flatten() - t).square() < theta):
            return epoch
    return max_epochs
