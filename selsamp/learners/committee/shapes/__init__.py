"""Members with corners: unions of cells bounded by flat and round faces."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from selsamp.learners.committee.family import columns, join_problems, one_against_rest
from selsamp.learners.committee.limits import FEW_COLUMNS
from selsamp.learners.committee.shapes.geometry import Shape, chances, copy, empty_shape
from selsamp.learners.committee.shapes.search import improve
from selsamp.learners.committee.shapes.walk import walk

RIVALS = 3  # separate searches for the pluses, and as many for the minuses
ATTEMPTS = 1200  # changes of structure tried in an update, or half as many in many columns
VERSIONS = 32  # shapes that vote


@dataclass
class _Search:
    shape: Shape
    side: int  # 1 if the shape holds the pluses, -1 if it holds the minuses
    score: float = 0.0


class Shapes:
    """Samples of the simplest shapes that fit, for each class against the rest."""

    def __init__(self, dimensions: int, classes: int, effort: float, rng: np.random.Generator):
        self.classes, self.rng = classes, rng
        problems = len(one_against_rest(np.arange(classes), classes))
        self.attempts = effort * ATTEMPTS / problems / (1 + (dimensions > FEW_COLUMNS))
        self.votes = max(2, round(min(effort, 1) * VERSIONS / problems**0.5))
        self.searches = [
            [_Search(empty_shape(dimensions), side) for side in (1, -1) * RIVALS]
            for _ in range(problems)
        ]

    def update(self, X: np.ndarray, y: np.ndarray, background: np.ndarray) -> None:
        """Carry each search on, and draw new versions from the best."""
        points = columns(X)
        self.versions = []
        for searches, signs in zip(self.searches, one_against_rest(y, self.classes), strict=True):
            sided = {side: np.float32(side * signs) for side in (1, -1)}
            self._advance(searches, points, sided)
            self.versions.append(self._draw(searches, points, sided))

    def _advance(self, searches: list[_Search], points: np.ndarray, sided: dict) -> None:
        """Give the leading searches most attempts. The last of each side copies its first."""
        shares = 1 / np.arange(2, len(searches) + 2)
        for search, share in zip(searches, shares / shares.sum(), strict=True):
            attempts = int(np.ceil(share * self.attempts))
            search.shape, search.score = improve(
                search.shape, points, sided[search.side], attempts, self.rng
            )
        searches.sort(key=lambda search: -search.score)
        for side in sided:
            first, *_, last = (search for search in searches if search.side == side)
            last.shape = copy(first.shape)

    def _draw(self, searches: list[_Search], points: np.ndarray, sided: dict) -> list[_Search]:
        weights = softmax([search.score / 3 for search in searches])  # the scores are noisy
        versions = []
        for k in self.rng.choice(len(searches), self.votes, p=weights):
            search = searches[k]
            walk(search.shape, points, sided[search.side], 3, self.rng)
            versions.append(_Search(copy(search.shape), search.side))
        return versions

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The mean over the versions."""
        points = columns(X)
        leanings = [
            sum(version.side * (chances(version.shape, points) - 0.5) for version in versions)
            for versions in self.versions
        ]
        return join_problems(0.5 + np.array(leanings, dtype=float) / self.votes)
