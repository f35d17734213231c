"""The paper's members: networks pushed towards one class each, trained as one batched model."""

import copy
import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call, stack_module_state, vmap
from torch.nn.functional import cross_entropy

HIDDEN = (32, 32)
STEPS = 40  # of Adam, in an update
BATCH = 256
BACKGROUND_BATCH = 32


def _perceptron(dimensions: int, classes: int) -> nn.Module:
    first, second = HIDDEN
    return nn.Sequential(
        nn.Linear(dimensions, first),
        nn.SiLU(),
        nn.Linear(first, second),
        nn.SiLU(),
        nn.Linear(second, classes),
    )


def _fresh(module: nn.Module) -> nn.Module:
    member = copy.deepcopy(module).cpu().float().eval()
    for layer in member.modules():
        if hasattr(layer, "reset_parameters"):
            layer.reset_parameters()
    return member


class Networks:
    """Copies of one module. Member `k` also learns to call the background class `k % classes`.

    As in the SG-net, the push is `gamma` times the member's present error on the labels, so it
    fades as they are fitted. With two classes, half the members are specific and half general.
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
        with torch.random.fork_rng(devices=[]):  # modules draw their weights from the global state
            torch.default_generator.manual_seed(int(rng.integers(2**63)))
            module = _perceptron(dimensions, classes) if module is None else module
            members = [_fresh(module).to(device) for _ in range(max(count, classes))]
        self.module = members[0]
        self.state = stack_module_state(members)
        self.leanings = torch.arange(len(members), device=device) % classes
        self.optimiser = torch.optim.AdamW(
            self.state[0].values(), lr=0.02, betas=(0.9, 0.99), weight_decay=0.02, fused=True
        )

    def _tensor(self, X: np.ndarray) -> Tensor:
        return torch.as_tensor(X, dtype=torch.float32, device=self.device)

    def logits(self, X: Tensor) -> Tensor:
        """Every member's outputs, shape (members, classes, n)."""
        outputs = vmap(lambda state: functional_call(self.module, state, (X,)))(self.state)
        outputs = outputs.reshape(len(outputs), len(X), -1).mT
        if outputs.shape[1] == 1:
            outputs = torch.cat([torch.zeros_like(outputs), outputs], 1)
        if outputs.shape[1] < self.classes:
            raise ValueError(
                f"The labels have {self.classes} classes, but the module has too few outputs. "
                "Give it one output for each class."
            )
        return outputs[:, : self.classes]

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Take steps of Adam on the labels and on fresh background points."""
        points, unlabelled = self._tensor(X), self._tensor(background)
        labels = torch.as_tensor(y, device=self.device).expand(len(self.leanings), -1)
        wished = self.leanings[:, None].expand(-1, BACKGROUND_BATCH)
        for _ in range(self.steps * math.ceil(len(X) / BATCH)):
            rows = self.rng.choice(len(X), min(len(X), BATCH), replace=False)
            extra = self.rng.integers(len(background), size=BACKGROUND_BATCH)
            logits = self.logits(torch.cat([points[rows], unlabelled[extra]]))
            real, pushed = logits.split([len(rows), BACKGROUND_BATCH], 2)
            losses = cross_entropy(real, labels[:, rows], reduction="none")
            delta = torch.expm1(-losses.detach()).square().mean(1)
            push = 1 - torch.exp(-cross_entropy(pushed, wished, reduction="none"))
            self.optimiser.zero_grad()
            (losses.mean(1) + self.gamma * delta * push.mean(1)).sum().backward()
            self.optimiser.step()

    @torch.no_grad()
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The mean over the members."""
        return self.logits(self._tensor(X)).softmax(1).mean(0).T.double().cpu().numpy()
