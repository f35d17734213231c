import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from selsamp.concepts.power import LIMITS, PEAK_MW, PowerSystem

concept = PowerSystem()


@pytest.fixture(scope="module")
def loads():
    return concept.domain.sample(2000, np.random.default_rng(0))


def test_agrees_with_pandapowers_own_solver(loads):
    import pandapower
    from pandapower.networks import case30

    case = case30()
    rows = [case.load.index[case.load.bus == bus - 1][0] for bus in PEAK_MW]
    usual = case.load.loc[rows].copy()
    points = np.vstack([loads[:14], concept.domain.low, concept.domain.high])
    expected = []
    for point in points:
        case.load.loc[rows, "p_mw"] = point
        case.load.loc[rows, "q_mvar"] = usual.q_mvar * point / usual.p_mw
        pandapower.runpp(case, numba=False, lightsim2grid=False)
        voltage = case.res_bus.vm_pu
        spare = min((voltage - case.bus.min_vm_pu).min(), (case.bus.max_vm_pu - voltage).min())
        expected.append([1 - case.res_line.loading_percent.max() / 100, spare])
    np.testing.assert_allclose(concept.margins(points), expected, atol=1e-7)
    assert concept(points).tolist() == [int(min(pair) >= 0) for pair in expected]


def test_both_classes_are_common_and_each_limit_binds_alone(loads):
    overloaded, off_voltage = (concept.margins(loads) < 0).T
    assert 0.3 < concept(loads).mean() < 0.7
    assert (overloaded & ~off_voltage).mean() > 0.1
    assert (off_voltage & ~overloaded).mean() > 0.1


@pytest.mark.parametrize("column", range(4))
def test_every_load_can_decide_the_label(loads, column):
    relieved = loads[:300].copy()
    relieved[:, column] = 0
    assert (concept(relieved) != concept(loads[:300])).mean() > 0.05


def test_answers_do_not_depend_on_earlier_calls(loads):
    first = concept.margins(loads[:50])
    assert concept([[1e4] * 4]).tolist() == [0]  # no solution exists
    np.testing.assert_array_equal(concept.margins(loads[:50][::-1])[::-1], first)


def test_threads_share_the_grid_safely(loads):
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(concept.margins, np.split(loads, 8)))
    np.testing.assert_array_equal(np.vstack(parts), concept.margins(loads))


def test_survives_pickling_after_use(loads):
    labels = concept(loads[:20])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(concept))(loads[:20]), labels)


def test_no_points_give_no_labels():
    assert concept(np.empty((0, 4))).shape == (0,)


@pytest.mark.parametrize(
    ("X", "message"), [([[1, 2, 3]], "one load in MW"), ([[1, 2, 3, np.nan]], "NaN")]
)
def test_refuses_bad_loads(X, message):
    with pytest.raises(ValueError, match=message):
        concept(X)


def test_the_named_margins_decide_the_same_labels():
    grid = PowerSystem()
    X = grid.domain.sample(50, np.random.default_rng(0))
    secure = [
        all(grid.spare(x)[name] > limit for name, limit in LIMITS.items()) for x in np.asarray(X)
    ]
    assert secure == grid(X).astype(bool).tolist()
