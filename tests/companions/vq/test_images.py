from pathlib import Path

import numpy as np
import pytest
from skimage import data

from selsamp.companions.vq.images import PHOTOGRAPHS, from_blocks, photograph, to_blocks


@pytest.mark.parametrize("name", PHOTOGRAPHS)
def test_photographs_are_grey_and_need_no_download(name):
    assert name in ("china", "flower") or any(Path(data.__file__).parent.glob(f"{name}.*"))
    image = photograph(name)
    assert image.ndim == 2
    assert 0 <= image.min() < 0.5 < image.max() <= 1


@pytest.mark.parametrize("side", [1, 2, 3, 7])
def test_blocks_are_squares_that_rebuild_the_cropped_image(side):
    image = np.arange(7 * 11).reshape(7, 11)
    blocks = to_blocks(image, side)
    np.testing.assert_array_equal(blocks[0], image[:side, :side].ravel())
    np.testing.assert_array_equal(from_blocks(blocks, 11), image[: 7 - 7 % side, : 11 - 11 % side])


@pytest.mark.parametrize(
    ("image", "side", "message"),
    [
        (np.ones((4, 4, 3)), 2, "rgb2gray"),
        (np.full((4, 4), np.nan), 2, "NaN"),
        (np.ones((4, 4)), 5, "from 1 to 4"),
    ],
)
def test_bad_images_are_refused(image, side, message):
    with pytest.raises(ValueError, match=message):
        to_blocks(image, side)


def test_an_unknown_photograph_lists_the_known_ones():
    with pytest.raises(ValueError, match="astronaut"):
        photograph("eagle")
