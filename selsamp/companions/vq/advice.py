"""How many training blocks are enough: by a bound, and by measurement."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from selsamp.companions.vq.images import to_blocks
from selsamp.companions.vq.quantizer import Source

_BLOCKS_PER_CODEWORD = np.array([16, 64, 256])


def gap_bound(
    m: ArrayLike, training: ArrayLike, codewords: int, dimension: int, delta: float = 0.05
) -> np.ndarray:
    """With probability 1 - delta, no codebook's test distortion exceeds `training` by more.

    It holds for any source of blocks with pixels from 0 to 1. The chapter derives it.
    """
    m = np.asarray(m, dtype=float)
    # Balls have VC dimension `dimension + 1`, and a codebook is a union of `codewords` of them.
    log_balls = (dimension + 1) * np.log(np.e * np.maximum(2 * m / (dimension + 1), 1))
    half = 2 * (codewords * log_balls + np.log(4 / delta)) / m
    return half + np.sqrt(half**2 + 2 * half * np.asarray(training))


def blocks_needed(
    images: Iterable[ArrayLike], gap: float, codewords: int, side: int, runs: int = 8, seed: int = 0
) -> int:
    """How many random blocks keep the expected gap under `gap` on images like these.

    The gap is test minus training distortion, as a share of the distortion of a codebook trained
    on the whole image: 0.05 is 5%. Each of the greyscale `images` gets a power law, fitted to
    `runs` codebooks at each of three sizes, and the most demanding image sets the answer.
    """
    if not 0 < gap < 1:
        raise ValueError(f"gap is a share between 0 and 1, such as 0.05 for 5%; got {gap}.")
    if runs < 1:
        raise ValueError(f"runs must be 1 or more, not {runs}.")
    if isinstance(images, np.ndarray) and images.ndim == 2:
        raise ValueError("images is one image. Give a list of images, such as [image].")
    sizes, needs = codewords * _BLOCKS_PER_CODEWORD, []
    seeds = np.random.default_rng(seed).integers(2**31, size=runs).tolist()
    for image in images:
        source = Source(to_blocks(image, side), codewords, seed)
        gaps = np.array([np.mean([source.trial(m, s)["gap"] for s in seeds]) for m in sizes])
        if not gaps.min() > 0 or gaps[-1] >= gaps[0]:
            raise ValueError(f"The measured gaps, {gaps}, are too noisy to fit. Use more runs.")
        slope, intercept = np.polyfit(np.log(sizes), np.log(gaps), 1)
        needs.append(math.ceil(np.exp((np.log(gap) - intercept) / slope)))
    if not needs:
        raise ValueError("images is empty. Give a list of one or more greyscale images.")
    return max(codewords, *needs)
