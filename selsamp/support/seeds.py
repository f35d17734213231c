"""All of a study's randomness, from one seed."""

import numpy as np


def generator(seed: int, purpose: str, step: int = 0) -> np.random.Generator:
    """An independent generator for each purpose and step, so that a resumed study draws alike."""
    return np.random.default_rng([seed, int.from_bytes(purpose.encode(), "big"), step])
