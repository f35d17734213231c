"""Many networks of one shape as a single model, with outputs of shape (members, outputs, n)."""

import copy
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call, stack_module_state, vmap
from torch.nn.functional import silu


class Perceptrons:
    """Fully connected networks. Each layer of all of them is one batched product."""

    def __init__(self, sizes: tuple[int, ...], count: int, device: str, rng: np.random.Generator):
        self.parameters = [
            torch.tensor(
                rng.normal(0, inputs**-0.5, (count, units, columns)),
                dtype=torch.float32,
                device=device,
                requires_grad=True,
            )
            for inputs, units in pairwise(sizes)
            for columns in (inputs, 1)
        ]

    def __call__(self, X: Tensor) -> Tensor:
        """Every member's outputs, in the precision of `X`."""
        parameters = [parameter.to(X.dtype) for parameter in self.parameters]
        weights, biases = parameters[::2], parameters[1::2]
        layer = X.T.expand(len(weights[0]), -1, -1)
        for depth, (weight, bias) in enumerate(zip(weights, biases, strict=True)):
            layer = torch.baddbmm(bias, weight, silu(layer) if depth else layer)
        return layer


class Copies:
    """Copies of any module, in evaluation mode, each with freshly drawn weights."""

    def __init__(self, module: nn.Module, count: int, device: str, rng: np.random.Generator):
        members = [copy.deepcopy(module).cpu().float().eval() for _ in range(count)]
        with torch.random.fork_rng(devices=[]):  # modules draw their weights from the global state
            torch.default_generator.manual_seed(int(rng.integers(2**63)))
            for layer in nn.ModuleList(members).modules():
                trainable = all(p.requires_grad for p in layer.parameters())
                if trainable and (reset := getattr(layer, "reset_parameters", None)):
                    reset()
        self.module = members[0]
        self.state = stack_module_state([member.to(device) for member in members])
        self.parameters = [p for p in self.state[0].values() if p.requires_grad]

    def __call__(self, X: Tensor) -> Tensor:
        """Every member's outputs. A single output is the log odds of the second class."""
        outputs = vmap(lambda state: functional_call(self.module, state, (X.float(),)))(self.state)
        outputs = outputs.reshape(len(outputs), len(X), -1).mT
        return outputs if outputs.shape[1] > 1 else torch.cat([0 * outputs, outputs], 1)
