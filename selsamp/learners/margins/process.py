"""One member: a Gaussian process on a warped margin, conditioned on the answers."""

from typing import NamedTuple

import numpy as np
import torch

from selsamp.learners.committee.processes import DAMPING, VAGUE, match_sites
from selsamp.learners.margins.beliefs import Belief, Chance, Level
from selsamp.learners.margins.tuning import Answers, Tuning, whiten
from selsamp.support.progress import chunked

SWEEPS = 8  # of expectation propagation
CERTAIN = 4  # standard deviations
BOUNDS = 200  # the most bounds that a process conditions on


def student(t: np.ndarray) -> np.ndarray:
    """Student's distribution function with 4 degrees of freedom, as tuned settings are unsure."""
    s = np.sin(np.arctan(t / 2))
    return (1 + s) ** 2 * (2 - s) / 4


class Marks(NamedTuple):
    """How each answer looks to a model that has not seen it."""

    log_density: np.ndarray
    below: np.ndarray
    """The chance of a margin no more than the answer."""
    failing: np.ndarray
    """The chance of a margin no more than 0."""


class Process(Belief):
    """The posterior under tuned settings, widened if it is too sure of answers left out."""

    def __init__(self, tuning: Tuning, answers: Answers):
        self.tuning, self.answers, self.covariance = tuning, answers, tuning.best.covariance
        self.X, self.z = answers.X, tuning.warped(answers.margins)[0]
        _, curvature, moves = tuning.linearised()
        #: The log probability of the answers, with the settings integrated out by Laplace's method.
        volume = np.linalg.slogdet(curvature * np.outer(tuning.width, tuning.width))[1]
        self.evidence = -tuning.best.cost - volume / 2
        if answers is tuning.answers:
            self.whitener = tuning.best.whitener
            self.alpha = self.whitener @ self.z @ self.whitener
            # The settings were tuned on the answer left out too, so take back what they learned.
            moves = moves @ self.whitener
            learned = (moves * np.linalg.solve(curvature, moves)).sum(axis=0)
        else:
            self._condition(np.zeros(len(answers)))
            learned = 0
        precision = (self.whitener**2).sum(axis=0)
        precision = np.maximum(precision - learned, 1e-3 * precision)
        variance = tuning.best.variance
        self.left_out = self.z - self.alpha / precision, np.sqrt(variance / precision)
        surprise = (self.alpha**2 / precision / variance).clip(0, 25)
        recency = (np.arange(len(answers)) + 1) ** 2  # later answers lie nearer to the boundary
        self.scale = variance * max(np.average(surprise, weights=recency), 1.0)

    def at(self, X: np.ndarray) -> Chance:
        mean, variance = chunked(self._moments, X, 512).T
        deviation = np.sqrt(self.scale * variance)

        def chance(level: Level) -> np.ndarray:
            return student((self.tuning.warped(np.atleast_1d(level))[0] - mean) / deviation)

        return chance

    def mean(self, X: np.ndarray) -> np.ndarray:
        """The expected warped margin."""
        return self.covariance(X, self.X) @ self.alpha

    def posterior(self, X: np.ndarray) -> tuple[np.ndarray, float]:
        """The covariance among the rows of `X`, and the variance of an answer's noise."""
        white = self.covariance(X, self.X) @ self.whitener.T
        return self.covariance(X, X) - white @ white.T, self.covariance.noise

    def marks(self, answers: Answers, own: np.ndarray | None = None) -> Marks:
        """Marks for `answers`. Those in the mask `own`, by default all, are this process's own."""
        own = np.ones(len(answers), dtype=bool) if own is None else own
        mean, deviation = np.empty((2, len(answers)))
        if own.any():
            mean[own], deviation[own] = self.left_out
        if not own.all():
            mean[~own], variance = self._moments(answers.X[~own]).T
            deviation[~own] = np.sqrt(self.scale * (variance + self.covariance.noise))
        z, log_slopes = self.tuning.warped(np.append(answers.margins, 0))
        t = (z[:-1] - mean) / deviation
        log_density = log_slopes[:-1] - np.log(deviation) - 2.5 * np.log1p(t**2 / 4)
        return Marks(log_density, student(t), student((z[-1] - mean) / deviation))

    def bound(self, X: np.ndarray, levels: np.ndarray, above: np.ndarray) -> None:
        """Take in that the margin at each row of `X` is `above` its level, or is not.

        Expectation propagation stands a noisy answer in for each bound that is not yet certain.
        One that is certain to be broken is left out too: to meet it would wreck the rest.
        """
        limits, signs = self.tuning.warped(levels)[0], np.where(above, 1.0, -1.0)
        mean, variance = self._moments(X).T
        lead = signs * (mean - limits) / np.sqrt(self.scale * (variance + self.covariance.noise))
        rows = np.argsort(lead)
        rows = rows[abs(lead[rows]) < CERTAIN][:BOUNDS]
        if not len(rows):
            return
        prior, noise = self.posterior(X[rows])
        floor = noise + 1e-6 * variance[rows]
        prior, start = self.scale * (prior + np.diag(floor)), (mean - limits)[rows]
        precision, shift = VAGUE / prior.diagonal().clip(self.scale * floor), np.zeros(len(rows))
        for _ in range(SWEEPS):
            inverse = np.linalg.inv(prior + np.diag(1 / precision))
            spread = (1 / inverse.diagonal() - 1 / precision).clip(self.scale * floor)
            centre = shift / precision - inverse @ (shift / precision - start) / inverse.diagonal()
            cavity = centre / spread**0.5, np.ones(len(rows)), signs[rows]
            sharp, pull = (site.numpy() for site in match_sites(*map(torch.from_numpy, cavity)))
            precision += DAMPING * (sharp / spread - precision)
            shift += DAMPING * (pull / spread**0.5 - shift)
        extra = np.append(np.zeros(len(self.z)), 1 / precision / self.scale)
        self.X = np.vstack([self.X, X[rows]])
        self.z = np.append(self.z, limits[rows] + shift / precision)
        self._condition(extra)

    def _condition(self, extra_noise: np.ndarray) -> None:
        prior, noise = self.covariance(self.X, self.X), self.covariance.noise
        while (whitener := whiten(prior + np.diag(noise + extra_noise))) is None:
            noise *= 10
        self.whitener, self.alpha = whitener, whitener @ self.z @ whitener

    def _moments(self, X: np.ndarray) -> np.ndarray:
        cross, own = self.covariance(X, self.X), self.covariance.variance(X)
        white = cross @ self.whitener.T
        variance = np.maximum(own - np.einsum("ij,ij->i", white, white), 1e-14 * own)
        return np.column_stack([cross @ self.alpha, variance])
