"""Static security of a power system, decided by a full AC power flow."""

import warnings
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from selsamp.domains import Box

#: The buses whose load varies, numbered from 1 as in the test case, and each one's largest load.
PEAK_MW = {8: 32.0, 19: 24.0, 21: 26.0, 30: 21.0}
#: The threshold of each margin.
LIMITS = {"line": 0.0, "voltage": 0.0}


class PowerSystem:
    """Is the 30-bus test grid secure (1) or not (0) under four given loads?

    The grid is pandapower's ``case30`` with its own line ratings and voltage limits. The loads at
    four buses vary, each at its usual power factor, and the slack generator makes up the balance.
    A point is secure when no line is overloaded and no voltage is too low or too high. A point at
    which the power flow has no solution is insecure.

    pandapower and lightsim2grid load at the first label, once in each process.
    """

    @property
    def domain(self) -> Box:
        """The four loads in MW, each from nothing to its peak."""
        return Box({f"bus {bus}": (0.0, peak) for bus, peak in PEAK_MW.items()})

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Label the rows of `X`, shape (n, 4)."""
        return (self.margins(X) >= 0).all(axis=1).astype(int)

    def spare(self, loads: ArrayLike) -> dict[str, float]:
        """One point's two margins by name: an oracle for a sampler with `threshold=LIMITS`."""
        return dict(zip(LIMITS, self.margins(np.asarray(loads)[None])[0].tolist(), strict=True))

    def margins(self, X: np.ndarray) -> np.ndarray:
        """How far each row is from a limit, shape (n, 2); negative where it is past one.

        The first column is the spare share of the most loaded line's rating. The second is the
        distance, per unit, of the worst bus voltage from its limit. Both are minus infinity where
        the power flow has no solution.
        """
        loads = check_array(X, ensure_min_samples=0, input_name="X")
        if loads.shape[1] != len(PEAK_MW):
            raise ValueError(
                f"X has {loads.shape[1]} columns; give one load in MW for each of the buses "
                f"{list(PEAK_MW)}."
            )
        grid = _grid()
        return np.array([grid.margins(row) for row in loads]).reshape(-1, 2)


class _Grid:
    """pandapower's case, handed to lightsim2grid's Newton-Raphson solver."""

    def __init__(self) -> None:
        from lightsim2grid.network import init_from_pandapower
        from pandapower.networks import case30

        case = case30()
        with warnings.catch_warnings():
            # lightsim2grid announces that it takes the external grid as the slack, as we want.
            warnings.filterwarnings("ignore", message="LightSim has not found any generators")
            self.model = init_from_pandapower(case)
        self.lock = Lock()
        self.loads = [int(case.load.index[case.load.bus == bus - 1][0]) for bus in PEAK_MW]
        self.mvar_per_mw = (case.load.q_mvar / case.load.p_mw)[self.loads].tolist()
        self.rating_ka = case.line.max_i_ka.to_numpy()
        self.lowest_pu = case.bus.min_vm_pu.to_numpy()
        self.highest_pu = case.bus.max_vm_pu.to_numpy()

    def margins(self, loads_mw: np.ndarray) -> tuple[float, float]:
        # Every solve starts flat, so that no answer depends on the one before.
        start = np.ones(len(self.lowest_pu), dtype=complex)
        with self.lock:
            for load, mw, ratio in zip(self.loads, loads_mw, self.mvar_per_mw, strict=True):
                self.model.change_p_load(load, mw)
                self.model.change_q_load(load, mw * ratio)
            voltage = np.abs(self.model.ac_pf(start, 20, 1e-8))
            if not len(voltage):
                return -np.inf, -np.inf
            current = np.maximum(self.model.get_line_res1()[3], self.model.get_line_res2()[3])
        spare_voltage = np.minimum(voltage - self.lowest_pu, self.highest_pu - voltage)
        return 1 - (current / self.rating_ka).max(), spare_voltage.min()


_grid = cache(_Grid)
