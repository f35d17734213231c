"""Greyscale photographs, cut into blocks and put together again."""

import numpy as np
from numpy.typing import ArrayLike
from skimage import color, data, util
from sklearn.datasets import load_sample_image

#: These ship inside scikit-image, or inside scikit-learn (china and flower). None is downloaded.
PHOTOGRAPHS = (
    "astronaut",
    "brick",
    "camera",
    "chelsea",
    "china",
    "coffee",
    "coins",
    "flower",
    "grass",
    "gravel",
    "moon",
    "rocket",
)


def photograph(name: str) -> np.ndarray:
    """One of `PHOTOGRAPHS`, in grey levels from 0 to 1."""
    if name not in PHOTOGRAPHS:
        raise ValueError(f"There is no photograph {name!r}. Use one of {', '.join(PHOTOGRAPHS)}.")
    from_sklearn = name in ("china", "flower")
    image = load_sample_image(f"{name}.jpg") if from_sklearn else getattr(data, name)()
    return color.rgb2gray(image) if image.ndim == 3 else util.img_as_float(image)


def to_blocks(image: ArrayLike, side: int) -> np.ndarray:
    """One row for each square of `side` pixels, in reading order. Ragged edges are left out."""
    pixels = np.asarray(image, dtype=float)
    if pixels.ndim != 2 or not np.isfinite(pixels).all():
        raise ValueError(
            f"An image must be a 2-D array of finite grey levels; this has shape {pixels.shape}. "
            "Convert colour with skimage.color.rgb2gray, and fill in any NaN."
        )
    if not 1 <= side <= min(pixels.shape):
        raise ValueError(f"side must be from 1 to {min(pixels.shape)} for this image, not {side}.")
    return util.view_as_windows(pixels, side, step=side).reshape(-1, side * side)


def from_blocks(blocks: np.ndarray, width: int) -> np.ndarray:
    """Undo `to_blocks` for an image that was `width` pixels wide."""
    side = round(blocks.shape[1] ** 0.5)
    across = width // side
    return blocks.reshape(-1, across, side, side).swapaxes(1, 2).reshape(-1, across * side)
