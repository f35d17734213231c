"""For margins: ask where an answer most narrows the band of doubt around the boundary."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from selsamp.domains import Box
from selsamp.domains.distances import farthest, standardised
from selsamp.domains.tails import LIKELY, POSSIBLE, Tails
from selsamp.learners.margins.band import Band
from selsamp.strategies.base import Choice, Request
from selsamp.strategies.diverse import Diverse
from selsamp.strategies.spread import Spread
from selsamp.support.progress import chunked

REFERENCE = 256  # points in doubt, at which the variance is judged and among which it chooses
EFFECTIVE = 40  # doubt is flattened until it spreads over so many candidates
RARE = 0.05  # a failure rarer than this is sought in the tails of a Box
MATTERS = 0.05  # another way to fail is sought if it could add this share to the probability
SETTLED = 1e-4  # with this chance of error left over the domain, half of the picks explore
SETTLED_TAILS = 0.005  # the same, as a share of a rare failure's probability
EXPLORING_TAILS = 0.2  # in the tails, so many of the picks explore in any case


class Survey(NamedTuple):
    """Each candidate's `mass` of doubt and its `appeal` as a gap, and the share to explore."""

    mass: np.ndarray
    appeal: np.ndarray
    exploring: float


@dataclass(frozen=True)
class Boundary:
    """Choose each point to lower the standard deviation most, over points drawn by their doubt.

    This is the variance criterion of Cohn, Ghahramani and Jordan, with reference points that lie
    along the boundary. Pending points and earlier picks count as answered.

    Variance is blind to what the model does not suspect, so as the doubt runs out, more picks fill
    gaps as `Diverse` does. So do those that fall to a classifier or a given regressor, which cannot
    foresee their variance. Where failure is rare in a `Box`, the candidates come from its tails.
    A round draws `candidates` points, or 20 for each point asked if that is more.
    """

    candidates: int = 4096

    def __call__(self, request: Request) -> Choice:
        if len(request.y) < 3:
            return Spread(reason="exploring: fewer than three answers are known")(request)
        n, learner, rng = request.n, request.learner, request.rng
        points = request.draw(size := max(self.candidates, 20 * n))
        if not len(points):
            return Choice([])
        failing = chunked(learner.predict_proba, points)[:, 0]
        if isinstance(request.domain, Box) and np.mean(failing > LIKELY) < RARE:
            mass, appeal, exploring = _in_tails(request, request.domain, size, len(points))
            points = request.drawn()[0]
        else:
            mass = np.minimum(failing, 1 - failing)
            appeal, exploring = 2 * mass + Diverse.curiosity, SETTLED / (SETTLED + mass.mean())

        mass, count = _flattened(mass), max(REFERENCE, min(2 * n, 4 * REFERENCE))
        rows = np.argsort(rng.exponential(size=len(mass)) / mass)[:count]
        stands_for = np.maximum(mass[rows], mass.sum() / count)
        band = Band(learner, points[rows], stands_for, request.pending[-REFERENCE:])
        filling = min(int(n * max(exploring, band.blind) + rng.random()), n)
        picks = rows[band.pick(min(n - filling, len(rows) // 2))].tolist()

        known = np.vstack([request.X, request.pending, points[picks]])
        left = np.delete(np.arange(len(points)), picks)
        gaps = left[farthest(*standardised(points[left], known), n - len(picks), appeal[left])]
        return Choice(picks + gaps.tolist())


def _in_tails(request: Request, box: Box, size: int, drawn: int) -> Survey:
    """Offer candidates around the failures, and on a sphere as far out as another could matter."""
    rng = request.rng
    draws = Tails(request.learner, box, rng).explore(size)
    doubt = draws.weights * np.minimum(draws.failing, 1 - draws.failing)
    # Far more of the domain may fail than is likely to, and would take every pick.
    bands = [doubt * (draws.failing > chance) for chance in (POSSIBLE, LIKELY / 2)]
    mass = sum(band / (band.sum() or 1) for band in bands) + 1e-9 * draws.failing
    failures = draws.weights * (draws.failing > LIKELY)
    probability = failures.sum()
    typical = rng.random(size) * probability < 100 * failures  # about a hundred of them
    appeal = 1.3 * np.maximum(typical, mass / (mass.max() or 1))
    row_of = {bytes(point): row for row, point in enumerate(draws.features)}
    kept = [row_of[bytes(point)] for point in request.offer(draws.features)]

    radius = -ndtri(np.clip(MATTERS * probability, 1e-9, 0.01))
    normal = rng.standard_normal((1000, len(box.columns)))
    stretch = radius / np.linalg.norm(normal, axis=1, keepdims=True)
    stretch = np.maximum(stretch, rng.random(stretch.shape)) * rng.uniform(0.8, 1, stretch.shape)
    far = len(request.offer(box.from_normal(stretch * normal)))

    settled = SETTLED_TAILS * probability
    return Survey(
        np.concatenate([np.zeros(drawn), mass[kept], np.zeros(far)]),
        np.concatenate([np.full(drawn, 0.5), appeal[kept], np.ones(far)]),
        EXPLORING_TAILS + settled / (settled + bands[0].sum() or 1),
    )


def _flattened(mass: np.ndarray) -> np.ndarray:
    """`mass`, raised to a power below 1 if a few candidates would otherwise hold all of it."""
    mass = mass.clip(0) / (mass.max() or 1) + 1e-200
    while mass.sum() ** 2 < min(EFFECTIVE, len(mass) / 2) * (mass**2).sum():
        mass = mass**0.8
    return mass
