"""Smooth members: Gaussian processes, fitted by expectation propagation (EP).

A label is the sign of a latent function plus Gaussian noise. EP stands a Gaussian *site* in for
each label, so that the posterior's mean lies near the centre of the version space. The gradient of
the evidence then tunes the kernel (Rasmussen and Williams 2006, sections 3.6 and 5.5).
"""

import math

import numpy as np
import torch
from torch import Tensor

from selsamp.learners.committee.family import join_problems, one_against_rest
from selsamp.learners.committee.interactions import interacting
from selsamp.learners.committee.kernels import Kernel

WORKING_SET = 400  # the most labels that one process conditions on
STEPS = 6  # of the kernel's settings, in an update
DAMPING = 0.6
VAGUE = 1e-5  # the precision of a site that says nothing


def match_sites(mean: Tensor, variance: Tensor, signs: Tensor) -> tuple[Tensor, Tensor]:
    """The site (precision, precision times mean) that acts on a Gaussian as the label does."""
    deviation = variance.sqrt()
    z = (signs * mean / deviation).clamp_min(-30)
    ratio = torch.exp(-(z**2) / 2 - torch.special.log_ndtr(z)) / math.sqrt(2 * math.pi)
    shrink = ratio * (z + ratio)
    precision = (shrink / (1 - shrink) / variance).clamp_min(VAGUE)
    pull = signs * ratio / deviation
    return precision, pull + precision * (mean + variance * pull)


class Climb:
    """Steps up the log posterior of a kernel's settings, by the sign of its gradient (Rprop)."""

    def __init__(self, kernel: Kernel):
        self.kernel = kernel
        self.momentum = torch.zeros_like(kernel.centre)
        self.stride = torch.full_like(kernel.centre, 0.3)

    def __call__(self, prior: Tensor, slope: Tensor) -> None:
        """Take one step, given the log evidence's `slope` in each entry of the matrix `prior`."""
        kernel = self.kernel
        (gradient,) = torch.autograd.grad(prior, kernel.settings, slope)
        with torch.no_grad():
            gradient -= (kernel.settings - kernel.centre) / kernel.width.clamp_min(1e-3) ** 2
            direction = gradient.sign() * (kernel.width > 0)
            agreed = direction * self.momentum
            self.stride = (self.stride * torch.where(agreed < 0, 0.5, 1.3)).clamp(0.03, 0.4)
            kernel.settings += self.stride * direction
            self.momentum = direction


class Process:
    """One kernel, shared by a process for each class against the rest; they train as a batch."""

    def __init__(self, kernel: Kernel, classes: int, effort: float, rng: np.random.Generator):
        self.kernel, self.classes, self.rng = kernel, classes, rng
        problems = len(one_against_rest(np.arange(classes), classes))
        self.steps = math.ceil(effort * STEPS / problems**0.5)
        self.sites = kernel.centre.new_empty(2, problems, 0)
        self.rows = np.arange(0)
        self.climb = Climb(kernel)

    @torch.enable_grad()
    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Fit, and fit again if what is left unexplained points to a pair of inputs."""
        points = torch.as_tensor(X).to(self.sites)
        signs = torch.as_tensor(one_against_rest(y, self.classes)).to(self.sites)
        self._choose_rows(points, signs)
        self.points, signs = points[self.rows], signs[:, self.rows]
        self._fit(signs)
        if self.kernel.selective:
            residuals = signs * torch.special.ndtr(-self.left_out)
            if inputs := interacting(X[self.rows], residuals.cpu().numpy()):
                self.kernel.attend_to(inputs)
                self._fit(signs)
        del self.inverse  # it is large, and would be copied at every fit

    def _fit(self, signs: Tensor) -> None:
        """Alternate sweeps of EP with steps of the kernel's settings."""
        for step in range(self.steps + 1):
            prior = self.kernel.noisy(self.points)
            for _ in range(3 if step == 0 else 1):
                self._condition(prior.detach())
                self._refresh_sites(signs)
            if step < self.steps:
                self.climb(prior, (self.weights.T @ self.weights - self.inverse.sum(0)) / 2)
        self._condition(prior.detach())

    def _choose_rows(self, points: Tensor, signs: Tensor) -> None:
        """Give new rows vague sites. Of too many rows, draw a working set."""
        sites = self.sites.new_zeros(2, *signs.shape)
        sites[0] = VAGUE
        sites[:, :, self.rows] = self.sites
        rows = np.arange(len(points))
        if len(rows) > WORKING_SET:
            worth = self._worth(points, signs) if len(self.rows) else None
            rows = self.rng.choice(rows, WORKING_SET, replace=False, p=worth)
        self.rows, self.sites = rows, sites[:, :, rows]

    def _worth(self, points: Tensor, signs: Tensor) -> np.ndarray:
        """Favour rows in doubt. Wrong rows get a small share, or the set would be mostly noise."""
        scores = signs * torch.cat([self._scores(chunk) for chunk in points.split(1024)], 1)
        scores[:, self.rows] = self.left_out
        least = scores.amin(0)
        doubt, wrong = torch.special.ndtr(-least.abs()) + 0.01, least < 0
        worth = doubt / doubt.sum() + 0.1 * wrong / (wrong.sum() + 1)
        return (worth / worth.sum()).cpu().numpy()

    def _condition(self, prior: Tensor) -> None:
        precision, shift = self.sites
        self.factor = torch.linalg.cholesky(prior + torch.diag_embed(1 / precision))
        self.inverse = torch.cholesky_inverse(self.factor)
        self.weights = (self.inverse @ (shift / precision)[..., None])[..., 0]

    def _refresh_sites(self, signs: Tensor) -> None:
        """Match each site to its label, given what all the other sites predict there."""
        precision, shift = self.sites
        diagonal = self.inverse.diagonal(dim1=1, dim2=2)
        variance = (1 / diagonal - 1 / precision).clamp_min(self.kernel.noise.item())
        mean = shift / precision - self.weights / diagonal
        self.left_out = signs * mean / variance.sqrt()
        self.sites = self.sites.lerp(torch.stack(match_sites(mean, variance, signs)), DAMPING)

    @torch.no_grad()
    def _scores(self, points: Tensor) -> Tensor:
        """The noisy latent function's mean over its standard deviation, shape (problems, n)."""
        cross = self.kernel(points, self.points)
        explained = [
            torch.linalg.solve_triangular(factor, cross.T, upper=False).square_().sum(0)
            for factor in self.factor
        ]
        variance = (self.kernel.variance(points) - torch.stack(explained)).clamp_min(0)
        return self.weights @ cross.T / (variance + self.kernel.noise).sqrt()

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The posterior chance of each class."""
        scores = self._scores(torch.as_tensor(X).to(self.sites))
        return join_problems(torch.special.ndtr(scores).cpu().numpy())
