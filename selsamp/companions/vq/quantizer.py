"""Codebooks by k-means, and what they lose by being trained on a sample."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning


def train(blocks: np.ndarray, codewords: int, seed: int) -> KMeans:
    """One run of Lloyd's algorithm from a k-means++ start."""
    if not 1 <= codewords <= len(blocks):
        raise ValueError(
            f"{len(blocks)} blocks can train 1 to {len(blocks)} codewords, not {codewords}."
        )
    with warnings.catch_warnings():
        # A small sample may repeat blocks. The spare codewords then coincide, which is harmless.
        warnings.filterwarnings("ignore", "Number of distinct clusters", ConvergenceWarning)
        return KMeans(codewords, n_init=1, random_state=seed).fit(blocks)


def quantize(codebook: KMeans, blocks: np.ndarray) -> np.ndarray:
    """Replace each block by its nearest codeword."""
    return codebook.cluster_centers_[codebook.predict(blocks)]


def distortion(codebook: KMeans, blocks: np.ndarray) -> np.ndarray:
    """Each block's mean squared error per pixel."""
    errors = blocks - quantize(codebook, blocks)
    return np.einsum("ij,ij->i", errors, errors) / blocks.shape[1]


class Source:
    """An image's blocks as a distribution to draw from, for codebooks of one size.

    `floor` is the distortion of a codebook trained on every block.
    """

    def __init__(self, blocks: np.ndarray, codewords: int, seed: int = 0) -> None:
        self.blocks, self.codewords = blocks, codewords
        self._difficulty = distortion(train(blocks, codewords, seed), blocks)
        self.floor = float(self._difficulty.mean())
        if self.floor <= 1e-12 * np.square(blocks).mean():
            raise ValueError(
                f"{codewords} codewords code this image exactly, so a relative gap has no meaning. "
                "Use a richer image, larger blocks or fewer codewords."
            )

    def trial(self, m: int, seed: int, other: np.ndarray | None = None) -> dict[str, float]:
        """Train on m blocks drawn with replacement, and test on all, or on the blocks `other`.

        `gap` estimates expected test minus training distortion, as a share of `floor`. It first
        removes the luck of having drawn easy or hard blocks, which is zero on average.
        """
        picks = np.random.default_rng([seed, m]).integers(len(self.blocks), size=m)
        codebook = train(self.blocks[picks], self.codewords, seed)
        training = codebook.inertia_ / (m * self.blocks.shape[1])
        tested = self.blocks if other is None else other
        test = -codebook.score(tested) / tested.size
        luck = self._difficulty[picks].mean() - self.floor
        gap = (test - (training - luck)) / self.floor
        return {"blocks": m, "training": training, "test": test, "gap": gap}
