"""The search for a process's settings: damped Gauss-Newton steps down the posterior's cost."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from selsamp.learners.margins.covariance import Covariance, curves_among
from selsamp.learners.margins.warps import Warp

TUNED_ON = 150  # the most answers that settings are tuned on
BELIEVED = 2  # the prior on the overall variance counts as so many answers
SETTLED = 0.15  # a step that gains less than this, in log probability, is the last
NUDGE = 1e-6


class Answers:
    """Points with finite margins, and the margin `origin` of an output of 0."""

    def __init__(self, X: np.ndarray, margins: np.ndarray, origin: float = 0.0):
        self.X, self.margins, self.origin = X, margins, origin

    def __len__(self) -> int:
        return len(self.margins)

    def __getitem__(self, rows: np.ndarray) -> "Answers":
        return Answers(self.X[rows], self.margins[rows], self.origin)

    @cached_property
    def few(self) -> "Answers":
        """Those that settings are tuned on."""
        return self.thinned(TUNED_ON)

    def thinned(self, most: int) -> "Answers":
        """At most so many of them, taken at even steps through the ranks of their margins."""
        if len(self) <= most:
            return self
        return self[np.sort(self.margins.argsort()[np.linspace(0, len(self) - 1, most, dtype=int)])]

    @cached_property
    def curves(self) -> np.ndarray:
        """The part of the covariance that no setting changes."""
        return curves_among(self.X)


class Design(NamedTuple):
    """What is fixed about a process: its warp, its texture, and its covariance's prior."""

    warp: str = "none"
    texture: str = "smooth"
    relevance: float = 3.5
    bend: float = 0.15
    plain: bool = False


class Trial(NamedTuple):
    """The process under one choice of settings. `z` is the warped margins, standardised."""

    settings: np.ndarray
    cost: float
    covariance: Covariance
    whitener: np.ndarray
    z: np.ndarray
    log_slope: float
    variance: float


def whiten(matrix: np.ndarray) -> np.ndarray | None:
    """The inverse of a covariance's Cholesky factor; None if rounding leaves it without one."""
    factor, failed = lapack.dpotrf(matrix.T, lower=True)
    return None if failed else lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]


class Tuning:
    """Climbs the marginal likelihood of the unwarped margins, times the settings' prior."""

    def __init__(self, answers: Answers, design: Design, start: np.ndarray | None = None):
        self.answers, self.design = answers.few, design
        self.warp = Warp(design.warp, answers.margins, answers.origin)
        d = answers.X.shape[1]
        prior = Covariance.prior(d, design.relevance, design.bend, design.plain)
        self.split = prior.shape[1]
        self.centre, self.width, self.stride = np.hstack([prior, self.warp.prior])
        self.damping, self.done = 1.0, False
        # A bend's pole stays outside the answers, or it could pass for a kink or a jump.
        self.limits = np.array([-np.inf, np.inf])[:, None].repeat(len(self.centre), axis=1)
        reach = np.array([answers.X.max(axis=0), -answers.X.min(axis=0)]).clip(0.5)
        self.limits[:, self.split - d : self.split] = [[-0.98], [0.98]] / reach
        settings = (self.centre if start is None else start).clip(*self.limits)
        while not (trial := self._try(settings)):
            settings[Covariance.NOISE] += 2
        self.best: Trial = trial

    def warped(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Any margins on the scale of `z`, and the logarithm of that map's slope at each."""
        return self._warped(margins, self.best.settings)

    def climb(self, steps: int = 20) -> "Tuning":
        """Take up to so many steps, and stop once they gain little."""
        for _ in range(steps):
            if self.done:
                break
            gradient, curvature, _ = self.linearised()
            self.done = True
            for _ in range(5):
                damped = curvature + np.diag(self.damping / self.stride**2)
                step = np.linalg.solve(damped, -gradient).clip(-self.stride, self.stride)
                trial = self._try((self.best.settings + step).clip(*self.limits))
                if trial and trial.cost < self.best.cost:
                    self.done = self.best.cost - trial.cost < SETTLED and self.damping < 2
                    self.best, self.damping = trial, self.damping / 2
                    break
                self.damping = 6 * self.damping + 1
        return self

    def linearised(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The cost's gradient and curvature, and how each setting moves the whitened answers."""
        best, X = self.best, self.answers.X
        white = best.whitener @ best.z
        alpha, inverse = white @ best.whitener, best.whitener.T @ best.whitener
        moves, traces = best.covariance.slopes(X, self.answers.curves, inverse, alpha)
        gradient = (traces - moves @ alpha / best.variance) / 2
        moves[: -X.shape[1]] *= 0.5**0.5  # a variance is half as informed as a mean
        for nudge in NUDGE * np.eye(len(best.settings))[self.split :]:
            z, log_slopes = self._warped(self.answers.margins, best.settings + nudge)
            change = (z - best.z) @ alpha / best.variance - log_slopes.sum() + best.log_slope
            moves = np.vstack([moves, (best.z - z) / NUDGE])
            gradient = np.append(gradient, change / NUDGE)
        moves = moves @ best.whitener.T / best.variance**0.5
        moves -= np.outer(moves @ white, white) / (white @ white + BELIEVED)  # the variance follows
        gradient += (best.settings - self.centre) / self.width**2
        return gradient, moves @ moves.T + np.diag(self.width**-2), moves

    def _warped(self, margins: np.ndarray, settings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        n = len(self.answers)
        z, log_slopes = self.warp(np.append(self.answers.margins, margins), settings[self.split :])
        centre = z[:n].mean()
        unit = max(z[:n].std(), 1e-9 * abs(centre)) if np.ptp(z[:n]) else abs(centre) or 1.0
        return (z[n:] - centre) / unit, log_slopes[n:] - np.log(unit)

    def _try(self, settings: np.ndarray) -> Trial | None:
        covariance = Covariance(self.design.texture, settings[: self.split])
        whitener = whiten(covariance.among(self.answers.X, self.answers.curves))
        if whitener is None:
            return None
        z, log_slopes = self._warped(self.answers.margins, settings)
        count = len(z) + BELIEVED
        variance = (((whitener @ z) ** 2).sum() + BELIEVED) / count
        cost = count / 2 * np.log(variance) - np.log(whitener.diagonal()).sum() - log_slopes.sum()
        cost += (((settings - self.centre) / self.width) ** 2).sum() / 2
        return Trial(settings, cost, covariance, whitener, z, log_slopes.sum(), variance)
