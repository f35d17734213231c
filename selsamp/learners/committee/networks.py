"""The paper's members: networks pushed towards one class each, trained as one batched model."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from selsamp.learners.committee.stacks import Copies, Perceptrons

HIDDEN = (32, 32)
STEPS = 40  # of Adam, in an update
BATCH = 128
BACKGROUND_BATCH = 32
ADAM: dict[str, Any] = dict(lr=0.02, beta1=0.9, beta2=0.99, eps=1e-8, weight_decay=1e-4)
ADAM |= dict(amsgrad=False, maximize=False, fused=True)


class Networks:
    """Member `k` learns the labels, and also to call the background class `k % classes`.

    As in the SG-net, the push is `gamma` times the member's present squared error on the labels, so
    it fades as they are fitted. With two classes, half the members are specific and half general.
    """

    def __init__(
        self,
        module: nn.Module | None,
        dimensions: int,
        classes: int,
        count: int,
        gamma: float,
        device: str,
        effort: float,
        rng: np.random.Generator,
    ):
        self.classes, self.gamma, self.device, self.rng = classes, gamma, device, rng
        self.steps = math.ceil(effort * STEPS)
        self.leanings = torch.arange(max(count, classes), device=device) % classes
        self.stack = (
            Perceptrons((dimensions, *HIDDEN, classes), len(self.leanings), device, rng)
            if module is None
            else Copies(module, len(self.leanings), device, rng)
        )
        try:
            outputs = self.stack(torch.zeros(2, dimensions, device=device)).shape[1]
        except RuntimeError as error:
            raise TypeError(
                f"The module must map a tensor of shape (n, {dimensions}) to logits: {error}"
            ) from error
        if outputs < classes:
            raise TypeError(
                f"The labels have {classes} classes, but the module has too few outputs. "
                "Give it one output for each class."
            )
        # Adam's function is called directly: its class takes seconds to import torch's compiler.
        self.moments = [[torch.zeros_like(p) for p in self.stack.parameters] for _ in range(2)]
        self.clocks = [torch.zeros((), device=device) for _ in self.stack.parameters]

    def _tensor(self, X: np.ndarray) -> Tensor:
        return torch.as_tensor(X, dtype=torch.float32, device=self.device)

    def log_proba(self, X: Tensor) -> Tensor:
        """Every member's log probabilities, shape (members, classes, n)."""
        return self.stack(X)[:, : self.classes].log_softmax(1)

    @torch.enable_grad()
    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Take steps of Adam on batches of labels and of background points."""
        members = len(self.leanings)
        wished = self.leanings[:, None].expand(-1, BACKGROUND_BATCH)
        for _ in range(self.steps * math.ceil(len(X) / (2 * BATCH))):
            rows = self.rng.choice(len(X), min(len(X), BATCH), replace=False)
            extra = self.rng.integers(len(background), size=BACKGROUND_BATCH)
            labels = torch.as_tensor(y[rows], device=self.device).expand(members, -1)
            log_proba = self.log_proba(self._tensor(np.vstack([X[rows], background[extra]])))
            hits = log_proba.gather(1, torch.cat([labels, wished], 1)[:, None])[:, 0]
            real, pushed = hits.split([len(rows), BACKGROUND_BATCH], 1)
            # Settled points get no gradient at all: denormal numbers are many times slower.
            real, pushed = real.clamp_max(-1e-6), pushed.clamp(-14, -1e-6)
            delta = real.detach().expm1().square().mean(1)
            loss = -(real.mean(1) + self.gamma * delta * pushed.exp().mean(1)).sum()
            self._descend(torch.autograd.grad(loss, self.stack.parameters, materialize_grads=True))

    @torch.no_grad()
    def _descend(self, slopes: tuple[Tensor, ...]) -> None:
        means, squares = self.moments
        dense = [slope.contiguous() for slope in slopes]
        adam(self.stack.parameters, dense, means, squares, [], self.clocks, **ADAM)

    @torch.no_grad()
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The mean over the members. In single precision it would vary with a row's place."""
        points = torch.as_tensor(X, dtype=torch.float64, device=self.device)
        return self.log_proba(points).exp().mean(0).T.double().cpu().numpy()
