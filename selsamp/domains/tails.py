"""Weighted draws from where a model may fail, however far into a Box's tails that is.

All work is in standard normal coordinates. Subset simulation finds the region, a mixture of normals
is fitted to it, and importance sampling from the mixture gives the weights.
"""

from collections.abc import Callable
from typing import Any, NamedTuple
from warnings import catch_warnings

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from selsamp.domains.box import Box

POSSIBLE, LIKELY = 0.025, 0.5  # chances of failure
SEEDS, CHAIN = 200, 5  # each level of subset simulation keeps one particle in CHAIN
LEVELS = 14
REACH = CHAIN**-LEVELS  # the least probability that can be found
WIDE = 2.5  # the standard deviation of the draws that look for a region that was missed


class Draws(NamedTuple):
    """Points, their weights, which add up to 1 in expectation, and the chance of failure."""

    normal: np.ndarray
    features: np.ndarray
    weights: np.ndarray
    failing: np.ndarray


class Tails:
    """Draws for one fitted `MarginModel` on one Box. Points that it forbids never fail."""

    def __init__(self, learner: Any, box: Box, rng: np.random.Generator):
        self.learner, self.box, self.rng = learner, box, rng
        self.dimensions = len(box.columns)

    def explore(self, n: int) -> Draws:
        """`n` draws around the regions where failure is possible and where it is likely."""
        groups = [self._subsets(POSSIBLE)]
        if np.mean(self._failing(groups[0])[1](0.0) > LIKELY) < 1 / CHAIN:
            groups.append(self._subsets(LIKELY))
        return self._around(groups, n, wide=0.2)

    def refine(self, draws: Draws, n: int) -> Draws:
        """`n` better draws, from a mixture that is fitted to the failures among `draws`."""
        masses = [draws.weights * (draws.failing > chance) for chance in (POSSIBLE, LIKELY)]
        groups = [
            self.rng.choice(draws.normal, SEEDS * CHAIN, p=mass / mass.sum())
            for mass in masses
            if mass.any()
        ]
        return self._around(groups, n, wide=0.05) if groups else draws

    def _failing(self, normal: np.ndarray) -> tuple[np.ndarray, Callable[[float], np.ndarray]]:
        features = self.box.from_normal(normal)
        allowed, chance = self.box.allowed(features), self.learner.failing(features)
        return features, lambda level: allowed * chance(level)

    def _subsets(self, chance: float) -> np.ndarray:
        """Particles whose chance of failure is above `chance`, or the nearest to it that are found.

        The thresholds are raised until failure is common, and lowered again by stages, while Markov
        chains that keep the normal distribution refill the particles that still fail.
        """
        particles, stride = self.rng.standard_normal((SEEDS * CHAIN, self.dimensions)), 0.6
        for _ in range(LEVELS):
            failing = self._failing(particles)[1]
            if (inside := failing(0.0) > chance).sum() >= SEEDS:
                return particles[inside]
            exponent = 0.0
            for step in 32 / 2 ** np.arange(14):
                exponent += step if (failing(np.exp(exponent)) > chance).sum() < SEEDS else -step
            level = np.exp(exponent + step)
            inside = failing(level) > chance
            if not inside.any() or inside.all():  # a plateau gives no lead
                break
            chains = [self.rng.choice(particles[inside], SEEDS, replace=inside.sum() < SEEDS)]
            for _ in range(CHAIN):
                noise = self.rng.standard_normal(chains[0].shape)
                moved = (1 - stride**2) ** 0.5 * chains[-1] + stride * noise
                accepted = self._failing(moved)[1](level) > chance
                chains.append(np.where(accepted[:, None], moved, chains[-1]))
                stride = min(stride * np.exp(accepted.mean() - 0.4), 1)
            particles = np.vstack(chains[1:])
        return particles

    def _around(self, groups: list[np.ndarray], n: int, wide: float) -> Draws:
        """Draws from a round normal on each cluster of each group, and from two at the origin."""
        d, origin = self.dimensions, np.zeros(self.dimensions)
        parts = [(0.05, origin, 1.0), (wide, origin, WIDE**2)]
        for group in groups:
            distinct = np.unique(group, axis=0)
            count = min(np.clip(120 // d, 2, 12), len(distinct))
            start = self.rng.choice(distinct, count, replace=False)
            with catch_warnings(action="ignore"):  # of an empty cluster, which does no harm
                labels = kmeans2(group, start, iter=5, minit="matrix")[1]
            for label in np.unique(labels):
                cluster = group[labels == label]
                share = (len(cluster) / len(group) + 0.2 / count) / len(groups)
                parts.append((share, cluster.mean(axis=0), max(cluster.var(axis=0).mean(), 0.8)))
        shares, centres, variances = map(np.array, zip(*parts, strict=True))
        shares /= shares.sum()
        which = self.rng.choice(len(parts), n, p=shares)
        normal = centres[which] + variances[which, None] ** 0.5 * self.rng.standard_normal((n, d))
        each = -cdist(normal, centres, "sqeuclidean") / (2 * variances) - d / 2 * np.log(variances)
        weights = np.exp(-(normal**2).sum(axis=1) / 2 - logsumexp(each, axis=1, b=shares)) / n
        features, failing = self._failing(normal)
        return Draws(normal, features, weights, failing(0.0))
