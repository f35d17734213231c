import numpy as np
import pytest

from selsamp.companions.vq.advice import blocks_needed, gap_bound
from selsamp.companions.vq.images import photograph, to_blocks
from selsamp.companions.vq.quantizer import Source

NOISE = np.random.default_rng(0).random((128, 128))


@pytest.mark.parametrize("gap", [0.05, 0.005])
def test_one_codeword_needs_two_over_the_gap(gap):
    assert blocks_needed([NOISE], gap, codewords=1, side=8) == pytest.approx(2 / gap, rel=0.15)


def test_the_most_demanding_image_sets_advice_that_holds_on_another():
    images = [NOISE, photograph("coins")]
    easy, hard = (blocks_needed([image], 0.2, 8, 8, runs=4) for image in images)
    assert blocks_needed(images, 0.2, 8, 8, runs=4) == hard > easy
    unseen = Source(to_blocks(photograph("chelsea"), 8), 8)
    assert 0.05 < np.mean([unseen.trial(hard, seed)["gap"] for seed in range(10)]) < 0.25


def test_the_bound_solves_its_inequality():
    m, training, K, d = 10**6, 0.01, 8, 4
    gap = gap_bound(m, training, K, d)
    failure = np.log(4) + K * (d + 1) * np.log(2 * np.e * m / (d + 1))
    assert failure - m * gap**2 / (training + gap) / 4 == pytest.approx(np.log(0.05))


@pytest.mark.parametrize(
    ("images", "gap", "message"),
    [([NOISE], 5, "0.05 for 5%"), ([], 0.1, "empty"), (NOISE, 0.1, "list of images")],
)
def test_bad_questions_are_refused(images, gap, message):
    with pytest.raises(ValueError, match=message):
        blocks_needed(images, gap, 4, 2)
