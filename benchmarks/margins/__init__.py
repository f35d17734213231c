"""Errors after 60 calls to a simulator that returns margins, beside kriging.

Kriging's errors are cached beside this file, and a run fills in whatever is missing.
"""

import numpy as np
from scipy.stats import gmean, sem
from threadpoolctl import threadpool_limits

from benchmarks.margins import kriging, ours
from benchmarks.margins.functions import FLOOR, SET_ASIDE, TUNED, Simulator
from selsamp.support.progress import progress

MISLEADING = ["regimes", "scrambled", "switch"]


def comparison(name: str, simulator: Simulator) -> dict:
    """Our mean error over that of the set-up with the least on this function."""
    peers, errors = kriging.errors(name, simulator), ours.errors(simulator)
    best = peers.mean().idxmin()
    return {
        "function": name,
        "kind": simulator.kind,
        "inputs": simulator.inputs,
        "our error (%)": 100 * errors.mean(),
        "our worst (%)": 100 * errors.max(),
        "best kriging": best,
        "its error (%)": 100 * peers[best].mean(),
        "its worst (%)": 100 * peers[best].max(),
        "ratio": max(errors.mean(), FLOOR) / max(peers[best].mean(), FLOOR),
    }


def summary(name: str, rows: list[dict]) -> dict:
    ratios = [row["ratio"] for row in rows]
    return {
        "functions": name,
        "how many": len(rows),
        "geometric mean": gmean(ratios),
        "median": np.median(ratios),
        "highest": max(ratios),
    }


def against_signs(name: str, simulator: Simulator) -> dict:
    numbers, signs = ours.errors(simulator), ours.errors(simulator, signs=True)
    return {
        "function": name,
        "told the number (%)": 100 * numbers.mean(),
        "told the sign (%)": 100 * signs.mean(),
        "standard error of the difference": 100 * sem(numbers - signs),
        "worst with the number (%)": 100 * numbers.max(),
        "worst with the sign (%)": 100 * signs.max(),
    }


@threadpool_limits.wrap(1)
def measure() -> dict[str, list[dict]]:
    tuned, aside = (
        [comparison(*each) for each in progress(group.items(), "functions")]
        for group in (TUNED, SET_ASIDE)
    )
    groups = {"tuned on": tuned, "set aside": aside, "all": tuned + aside}
    return {
        "summary": [summary(*each) for each in groups.items()],
        "tuned": tuned,
        "aside": aside,
        "signs": [against_signs(name, (TUNED | SET_ASIDE)[name]) for name in MISLEADING],
    }
