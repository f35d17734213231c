"""How the chapter scores topics and predicted links."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot


def neighbour_agrees(mixtures: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """For each document, whether its nearest other document by cosine has the same subject."""
    nearest = NearestNeighbors(n_neighbors=1).fit(normalize(mixtures)).kneighbors()[1][:, 0]
    return subjects[nearest] == subjects


def thinned(links: Any, share: float, rng: np.random.Generator) -> sparse.csr_array:
    """A copy that keeps each link with chance `share`."""
    if not 0 <= share <= 1:
        raise ValueError(f"share is the chance that a link is kept: give 0 to 1, not {share}.")
    kept = sparse.csr_array(links, copy=True)
    kept.data[rng.random(kept.nnz) >= share] = 0
    kept.eliminate_zeros()
    return kept


class HeldOut(NamedTuple):
    """Links hidden from training. Each row of `candidates` is the true target, then distractors."""

    kept: sparse.csr_array
    sources: np.ndarray
    candidates: np.ndarray

    def score(self, of_source: Any, of_target: Any) -> float:
        """The share of distractors that `of_source[s] @ of_target[t]` ranks below the true target.

        A tie counts a half, so chance scores 0.5. Either matrix may be sparse.
        """
        table = safe_sparse_dot(of_source[self.sources], of_target.T, dense_output=True)
        scores = np.take_along_axis(table, self.candidates, axis=1)
        return float(np.mean(np.sign(scores[:, :1] - scores[:, 1:])) + 1) / 2


def hold_out(links: Any, share: float, rng: np.random.Generator, distractors: int = 100) -> HeldOut:
    """Hide a share of the links, and give each some other documents its source does not cite."""
    links = sparse.csr_array(links)
    sources, targets = links.nonzero()
    hidden = rng.choice(len(sources), round(share * len(sources)), replace=False)
    sources, targets = sources[hidden], targets[hidden]
    kept = links.copy()
    kept[sources, targets] = 0
    kept.eliminate_zeros()
    allowed = links[sources].toarray() == 0
    allowed[np.arange(len(sources)), sources] = False
    others = [rng.choice(np.flatnonzero(row), distractors, replace=False) for row in allowed]
    return HeldOut(kept, sources, np.column_stack([targets, others]))
