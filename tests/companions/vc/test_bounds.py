from math import comb

import numpy as np
import pytest

from selsamp.companions.vc.bounds import blumer, haussler


@pytest.mark.parametrize(("m", "d"), [(10, 51), (40, 51), (500, 51), (10_000, 3)])
def test_blumer_keeps_the_chance_of_a_bad_consistent_concept_under_delta(m, d):
    labellings = sum(comb(2 * m, i) for i in range(d + 1))
    chance = 2 * labellings * 2.0 ** (-blumer(m, d, delta=0.05) * m / 2)
    assert chance <= 0.05 * (1 + 1e-9)


def test_blumer_is_nearly_the_exact_count_for_a_small_class():
    m, d = 10_000, 3
    labellings = sum(comb(2 * m, i) for i in range(d + 1))
    assert blumer(m, d) == pytest.approx(2 / m * np.log2(2 * labellings / 0.05), rel=0.06)


def test_haussler_is_met_by_the_tightest_threshold_on_a_line():
    # The target is all of [0, 1], and the learner stops at the largest example: d = 1.
    errors = 1 - np.random.default_rng(0).random((20_000, 9)).max(axis=1)
    assert errors.mean() == pytest.approx(haussler(9, 1), rel=0.02)
