"""A test for two inputs that matter together, though neither does alone.

Among many idle inputs the evidence has next to no slope towards such a pair, so climbing misses it.
"""

import numpy as np

FALSE_ALARMS = 0.3  # a loose bound on the chance of naming a pair when none matters


def interacting(X: np.ndarray, residuals: np.ndarray) -> list[int]:
    """The two inputs whose product best explains some row of `residuals`; none if luck would do.

    Each input counts by a slope and by a bend.
    """
    angle = np.pi / 2 * (X.clip(-1, 1) + 1)
    waves = np.hstack([np.cos(angle), np.cos(2 * angle)])
    waves = (waves - waves.mean(axis=0)) / (waves.std(axis=0) + 1e-6)
    best, pair = 2 * np.log(waves.shape[1] ** 2 / 2 / FALSE_ALARMS), []
    for residual in residuals - residuals.mean(axis=1, keepdims=True):
        weighted = waves.T * residual
        z2 = (weighted @ waves) ** 2 / (weighted**2 @ waves**2 + residual.var() + 1e-9)
        if z2.max() > best:
            best, pair = z2.max(), [i % X.shape[1] for i in divmod(int(z2.argmax()), len(z2))]
    return pair
