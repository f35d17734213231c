"""Probabilities of failure against closed forms, and stopping on their precision."""

import numpy as np
import pytest
from scipy import stats

from selsamp import Box, Pool, SelectiveSampler
from selsamp.evaluation.reliability import failure_probability

NORMAL = stats.norm()


def normals(d, **options):
    return Box({f"x{k}": NORMAL for k in range(d)}, **options)


class Known:
    """A model that knows a margin of the inputs' values, to within `deviation`."""

    passed_ = np.array([True, False])

    def __init__(self, box, margin, deviation=1e-9):
        self.box, self.margin, self.deviation = box, margin, deviation

    def failing(self, features):
        margin = self.margin(np.asarray(self.box.decode(features)))
        return lambda level: NORMAL.cdf((level - margin) / self.deviation)


@pytest.mark.parametrize(
    ("box", "margin", "exact"),
    [
        (normals(2), lambda X: 0.5 - X[:, 0], NORMAL.sf(0.5)),
        (normals(10), lambda X: 5.2 - X.sum(axis=1) / 10**0.5, NORMAL.sf(5.2)),
        (normals(3), lambda X: 5 - abs(X).max(axis=1), 6 * NORMAL.sf(5)),
        (normals(30), lambda X: 70 - (X**2).sum(axis=1), stats.chi2(30).sf(70)),
        (Box([0, 0], [1, 1]), lambda X: X.sum(axis=1) - 0.001, 0.001**2 / 2),
        (Box({"t": stats.expon()}), lambda X: 16 - X[:, 0], np.exp(-16)),
        (
            normals(2, where=lambda t: t.x0 > 1),
            lambda X: 4 - abs(X[:, 0]),
            NORMAL.sf(4) / NORMAL.sf(1),
        ),
    ],
)
def test_sampling_matches_closed_forms(box, margin, exact):
    value, low, high = failure_probability(Known(box, margin), box, np.random.default_rng(0))
    assert value == pytest.approx(exact, rel=0.1)
    assert 0.8 * exact < low < value < high < 1.2 * exact


def test_the_sampling_error_is_covered_19_times_in_20():
    box = normals(3)
    model = Known(box, lambda X: 4 - X[:, 0])
    found = np.array([failure_probability(model, box, np.random.default_rng(k)) for k in range(20)])
    assert ((found[:, 1] < NORMAL.sf(4)) & (NORMAL.sf(4) < found[:, 2])).sum() >= 17


def test_the_interval_spans_the_models_doubt():
    box = normals(2)
    found = failure_probability(
        Known(box, lambda X: 4 - X[:, 0], 0.1), box, np.random.default_rng(0)
    )
    assert found == pytest.approx(NORMAL.sf([4, 4.196, 3.804]), rel=0.1)


def test_a_run_finds_one_failure_in_ten_million_and_stops():
    box = Box({"strength": stats.lognorm(0.1, scale=3.2), "load": stats.lognorm(0.2)})
    exact = NORMAL.sf(np.log(3.2) / np.hypot(0.1, 0.2))
    sampler = SelectiveSampler(box, threshold=0)
    sampler.run(lambda x: x["strength"] - x["load"], 100, stop_at_precision=0.1)
    shares = sampler.shares()
    assert sampler.stop_reason == "the probability of failure is known to within 10%"
    assert len(sampler.y) <= 40
    assert shares.loc[False].to_numpy() == pytest.approx(exact, rel=0.15)
    assert shares.loc[True, "low"] == 1 - shares.loc[False, "high"]
    assert shares.equals(sampler.shares())


def test_it_finds_a_second_way_to_fail_that_the_bulk_gives_no_hint_of():
    sampler = SelectiveSampler(normals(2), threshold=0)
    sampler.run(
        lambda x: min(0.2 * (3.5 - x["x0"]), 5 * (3.5 + x["x1"])), 90, stop_at_precision=0.1
    )
    assert sampler.shares().loc[False, "value"] == pytest.approx(2 * NORMAL.sf(3.5), rel=0.1)


def test_meeting_no_failure_is_not_convergence():
    sampler = SelectiveSampler(normals(2), threshold=0)
    sampler.run(lambda x: 1 + x["x0"] ** 2, 30, 10, stop_at_precision=0.5)
    assert "budget" in sampler.stop_reason
    assert sampler.shares().loc[False].tolist() == pytest.approx([0, 0, 1 - 0.05 ** (1 / 30)])


@pytest.mark.parametrize(
    ("domain", "threshold", "precision", "words"),
    [
        (normals(2), 0, 10, "such as 0.1"),
        (normals(2), None, 0.1, "a Box and a threshold"),
        (Pool(np.eye(3)), 0, 0.1, "a Box and a threshold"),
    ],
)
def test_a_precision_that_cannot_apply_is_refused_before_a_call(
    domain, threshold, precision, words
):
    sampler = SelectiveSampler(domain, threshold=threshold)
    with pytest.raises(ValueError, match=words):
        sampler.run(lambda x: 1.0, 10, stop_at_precision=precision)
    assert not len(sampler.queries)
