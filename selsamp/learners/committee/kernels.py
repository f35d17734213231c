"""Covariance functions, from straight to rough, whose settings are learned from the labels."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor


class Pairs(NamedTuple):
    """Two sets of points, (..., n, d) and (..., m, d), and each input's relevance (d,)."""

    a: Tensor
    b: Tensor
    relevance: Tensor

    def dot(self, feature: Callable[[Tensor], Tensor] = lambda x: x) -> Tensor:
        """The relevance-weighted product of one feature of each input, shape (..., n, m)."""
        return (feature(self.a) * self.relevance) @ feature(self.b).mT

    def distance2(self, scale: Tensor) -> Tensor:
        """The relevance-weighted squared distance, times `scale`."""
        weights = self.relevance * scale
        own = (self.a**2 @ weights)[..., :, None] + (self.b**2 @ weights)[..., None, :]
        return own - (2 * self.a * weights) @ self.b.mT


def linear(pairs: Pairs, scale: Tensor) -> Tensor:
    """Flat boundaries."""
    return pairs.dot()


def squares(pairs: Pairs, scale: Tensor) -> Tensor:
    """A parabola in each input."""
    return 4 * pairs.dot(lambda x: x**2 - 1 / 3)


def products(pairs: Pairs, scale: Tensor) -> Tensor:
    """Every product of two inputs."""
    return pairs.dot() ** 2


def additive(pairs: Pairs, scale: Tensor) -> Tensor:
    """A smooth curve in each input, as a Fourier series whose tail `scale` lengthens."""
    frequencies = torch.arange(1, 9).to(scale) * torch.pi / 3
    spectrum = torch.softmax(-(frequencies**2) / (8 * scale), 0)
    weights = (pairs.relevance[:, None] * spectrum.repeat(2)).flatten()

    def waves(x: Tensor) -> Tensor:
        angles = x[..., None] * frequencies
        return torch.cat([angles.cos(), angles.sin()], -1).flatten(-2)

    return (waves(pairs.a) * weights) @ waves(pairs.b).mT


def smooth(pairs: Pairs, scale: Tensor) -> Tensor:
    """The Gaussian kernel."""
    return torch.exp(-pairs.distance2(scale))


def rough(pairs: Pairs, scale: Tensor) -> Tensor:
    """Matern's kernel of order 3/2."""
    distance = pairs.distance2(3 * scale).clamp_min(1e-12).sqrt()
    return (1 + distance) * torch.exp(-distance)


class Kernel:
    """A weighted sum of terms, a constant and noise. Every setting is held as a logarithm.

    `spread` is the prior's standard deviation for the log relevance of an input. At 0 all inputs
    count alike.
    """

    def __init__(self, terms: tuple[Callable, ...], spread: float, dimensions: int, device: str):
        self.terms, self.spread = terms, spread
        self.sizes = [1, 1, len(terms), len(terms), dimensions]
        groups = torch.tensor(self.sizes)
        # Noise, constant, each term's weight, each term's scale, each input's relevance.
        self.centre = (
            torch.tensor([-6.0, -1, 0, 0, 0]).repeat_interleave(groups).double().to(device)
        )
        self.width = (
            torch.tensor([4.0, 1.5, 3, 1.5, spread]).repeat_interleave(groups).to(self.centre)
        )
        self.settings = self.centre.clone().requires_grad_()

    @property
    def noise(self) -> Tensor:
        """The variance of the noise that is added before the sign is taken."""
        return self.settings[0].exp() + 1e-8

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        """The covariance between the rows of `a` and of `b`, without noise."""
        _, total, weights, scales, relevance = self.settings.exp().split(self.sizes)
        pairs = Pairs(a, b, relevance / len(relevance))
        for term, weight, scale in zip(self.terms, weights, scales, strict=True):
            total = torch.addcmul(total, weight, term(pairs, scale))
        return total
