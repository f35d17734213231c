import numpy as np
import pandas as pd
import pytest

from selsamp.companions.vq.quantizer import Source, distortion, train

BLOCKS = np.random.default_rng(0).random((200, 16))


def test_one_codeword_follows_the_closed_form():
    source, V, m = Source(BLOCKS, codewords=1), BLOCKS.var(axis=0).mean(), 5
    trials = pd.DataFrame([source.trial(m, seed) for seed in range(200)])
    assert source.floor == pytest.approx(V)
    for name, value in ("training", V * (1 - 1 / m)), ("test", V * (1 + 1 / m)), ("gap", 2 / m):
        assert trials[name].sem() < 0.03 * value
        assert trials[name].mean() == pytest.approx(value, abs=3 * trials[name].sem())


def test_distortion_is_to_the_nearest_codeword_by_brute_force():
    codebook = train(BLOCKS[:50], 6, seed=0)
    nearest = np.square(BLOCKS[:, None] - codebook.cluster_centers_).mean(axis=2).min(axis=1)
    np.testing.assert_allclose(distortion(codebook, BLOCKS), nearest)


def test_another_source_is_tested_on_its_own_blocks():
    source = Source(BLOCKS, codewords=1)
    assert source.trial(5000, 0, BLOCKS + 2)["test"] == pytest.approx(source.floor + 4, rel=0.01)


@pytest.mark.filterwarnings("error")
def test_repeated_blocks_train_quietly():
    assert distortion(train(BLOCKS[[0, 0, 1, 1]], 3, seed=0), BLOCKS[:2]).max() < 1e-20


def test_too_few_blocks_and_a_flat_image_are_refused():
    with pytest.raises(ValueError, match="3 blocks can train 1 to 3"):
        train(BLOCKS[:3], 4, seed=0)
    with pytest.raises(ValueError, match="exactly"):
        Source(np.full((20, 4), 0.3), codewords=2)
