"""Covariance functions, from straight to rough, whose settings are learned from the labels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor


@dataclass
class Pairs:
    """Two sets of points, (..., n, d) and (..., m, d), and each input's relevance (d,)."""

    a: Tensor
    b: Tensor
    relevance: Tensor

    @cached_property
    def plain(self) -> Tensor:
        """`dot` of the inputs themselves, which two terms share."""
        return self.dot(lambda x: x)

    def dot(self, feature: Callable[[Tensor], Tensor]) -> Tensor:
        """The relevance-weighted product of one feature of each input, shape (..., n, m)."""
        return feature(self.a) @ (feature(self.b) * self.relevance).mT

    def distance2(self, scale: Tensor) -> Tensor:
        """The relevance-weighted squared distance times `scale`, as a single matrix product."""
        weights = self.relevance * scale
        a2, b2 = self.a**2 @ weights[:, None], self.b**2 @ weights[:, None]
        left = torch.cat([self.a, a2, torch.ones_like(a2)], -1)
        return left @ torch.cat([-2 * weights * self.b, torch.ones_like(b2), b2], -1).mT


Term = Callable[[Pairs, Tensor], Tensor]


def linear(pairs: Pairs, scale: Tensor) -> Tensor:
    """Flat boundaries."""
    return pairs.plain


def squares(pairs: Pairs, scale: Tensor) -> Tensor:
    """A parabola in each input."""
    return pairs.dot(lambda x: 2 * x**2 - 2 / 3)


def products(pairs: Pairs, scale: Tensor) -> Tensor:
    """Every product of two inputs."""
    return pairs.plain**2


def additive(pairs: Pairs, scale: Tensor) -> Tensor:
    """A smooth curve in each input, as a Fourier series whose tail `scale` lengthens."""
    frequencies = torch.arange(1, 9).to(scale) * torch.pi / 3
    spectrum = torch.softmax(-(frequencies**2) / (8 * scale), 0) + 1e-12
    a, b = ((x[..., None] * frequencies).flatten(-2) for x in (pairs.a, pairs.b))
    waves = Pairs(a, b, torch.outer(pairs.relevance, spectrum).flatten())
    return waves.dot(torch.cos) + waves.dot(torch.sin)


def smooth(pairs: Pairs, scale: Tensor) -> Tensor:
    """The Gaussian kernel, cut off before its tail turns into slow denormal numbers."""
    return pairs.distance2(-scale).clamp_min_(-40).exp_()


def fine(pairs: Pairs, scale: Tensor) -> Tensor:
    """The Gaussian kernel at a quarter of the length, so that detail is not taken for noise."""
    return smooth(pairs, 16 * scale) / 16


def rough(pairs: Pairs, scale: Tensor) -> Tensor:
    """Matern's kernel of order 3/2."""
    distance = pairs.distance2(3 * scale).clamp_(1e-12, 1600).sqrt_()
    decay = distance.neg().exp_()
    return torch.addcmul(decay, decay, distance)


STATIONARY = (additive, smooth, fine, rough)
MOST_CURVES = 100  # with more inputs the additive term, of 16 features each, is too slow

#: Each family's terms, and the prior's standard deviation for the log relevance of an input.
KERNELS: dict[str, tuple[tuple[Term, ...], float]] = {
    "linear": ((linear,), 0.0),
    "quadratic": ((linear, squares, products), 1.0),
    "smooth": ((additive, smooth, fine), 2.0),
    "rough": ((linear, rough), 0.7),
    "clusters": ((linear, smooth), 0.0),
}


class Kernel:
    """A weighted sum of terms, a constant and noise.

    `settings` holds the logarithms of the noise, the constant, each term's weight, each term's
    scale and each input's relevance. Their prior is normal, with `centre` and `width`.
    """

    def __init__(self, name: str, dimensions: int, device: str):
        self.terms, spread = KERNELS[name]
        self.selective = name == "smooth" and dimensions > 4  # whether it looks for pairs
        if dimensions > MOST_CURVES:
            self.terms = tuple(term for term in self.terms if term is not additive)
        self.sizes = [1, 1, len(self.terms), len(self.terms), dimensions]
        prior = torch.tensor([[-6, -1, 0, 0, 0], [4, 1.5, 3, 1.5, spread]], dtype=torch.float64)
        self.centre, self.width = prior.repeat_interleave(torch.tensor(self.sizes), 1).to(device)
        self.settings = self.centre.clone().requires_grad_()

    @property
    def noise(self) -> Tensor:
        """The variance of the noise that is added before the sign is taken."""
        return self.settings[0].exp() + 1e-8

    @torch.no_grad()
    def attend_to(self, inputs: list[int]) -> None:
        """Give these inputs most of the relevance, and put the other settings back at the start."""
        d = self.sizes[-1]
        relevance = self.settings[-d:].softmax(0) / 4
        relevance[inputs] += 0.5
        self.settings.copy_(torch.cat([self.centre[:-d], (d * relevance).log()]))

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        """The covariance between the rows of `a` and of `b`, without noise."""
        return self._sum(a, b, a, b)

    def noisy(self, points: Tensor) -> Tensor:
        """The covariance of the rows of `points` among themselves, with noise."""
        return self(points, points) + self.noise * torch.eye(len(points)).to(points)

    def variance(self, points: Tensor) -> Tensor:
        """Each row's covariance with itself. A stationary term gives all rows the same."""
        each, one = points[:, None], points[:1, None]
        own = self._sum(each, each, one, one)
        return own.flatten().expand(len(points))

    def _sum(self, a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor:
        """Stationary terms are taken between `c` and `d`, and the others between `a` and `b`."""
        _, total, weights, scales, relevance = self.settings.exp().split(self.sizes)
        relevance = relevance / len(relevance)
        pairs = Pairs(a, b, relevance), Pairs(c, d, relevance)
        for term, weight, scale in zip(self.terms, weights, scales, strict=True):
            total = torch.addcmul(total, weight, term(pairs[term in STATIONARY], scale))
        return total
