"""The domains of the journals here, which were written by the release that used format 1."""

import numpy as np
import pandas as pd

from selsamp import Box, Distribution, Pool, Stream


def table(index):
    x = np.arange(30) * 0.618 % 1
    return pd.DataFrame({"x": x, "n": np.arange(30) % 4, "on": x > 0.3}, index)


DAYS = pd.date_range("2020-01-01", periods=30, freq="12h")
DOMAINS = {
    "box": lambda: Box({"load": (0, 1), "angle": (-1, 1)}),
    "values": lambda: Box([0, 0], [1, 1]),
    "pool": lambda: Pool(table([f"{i:03}" for i in range(30)])),
    "dates": lambda: Pool(table(DAYS)),
    "tuples": lambda: Pool(table(pd.MultiIndex.from_product([["a"], DAYS]))),
    "numerals": lambda: Pool(table(range(30))[["x", "n"]].astype(str)),
    "distribution": lambda: Distribution(lambda n, rng: rng.random((n, 2))),
    "stream": lambda: Stream(({"x": i * 0.618 % 1, "i": i} for i in range(2000)), preview=20),
}
