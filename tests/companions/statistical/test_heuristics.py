import numpy as np
import pytest

from selsamp import Pool, SelectiveSampler
from selsamp.companions.statistical.heuristics import least_support, most_sensitive
from selsamp.companions.statistical.loess import Loess


def test_support_counts_the_examples_near_a_point():
    fitted = Loess(0.01).fit([[0], [0], [0], [1]], [1.0, 2.0, 3.0, 4.0])
    np.testing.assert_allclose(fitted.support([[0], [0.5], [1]]), [3, 0, 1], atol=1e-12)


@pytest.mark.parametrize(("rule", "chosen"), [(least_support, 0.5), (most_sensitive, 1.2)])
def test_support_goes_to_the_gap_and_sensitivity_beyond_the_end(rule, chosen):
    """The gap is farther from the examples, but a line is held there from both sides."""
    x = np.repeat([0, 0.05, 0.95, 1], 3)
    sampler = SelectiveSampler(Pool(np.c_[[0.02, 0.5, 0.97, 1.2]]), Loess(0.5), rule)
    sampler.add(x[:, None], np.sin(x))
    assert sampler.ask(1).to_numpy().item() == chosen


@pytest.mark.parametrize("rule", [least_support, most_sensitive])
def test_a_rule_starts_from_no_labels(rule):
    assert len(SelectiveSampler(Pool(np.c_[[0.1, 0.5, 0.9]]), Loess(), rule).ask(2)) == 2
