"""Progress bars that appear only for long work and leave nothing behind."""

import multiprocessing
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from tqdm import tqdm


def progress(items: Iterable[Any] | None, title: str, **options: Any) -> tqdm:
    """A bar that shows after a second. Setting TQDM_DISABLE=1 in the environment hides it."""
    if multiprocessing.current_process().name != "MainProcess":
        options["disable"] = True
    if "ipykernel" in sys.modules:  # A notebook would keep a pink strip for standard error.
        options["file"] = sys.stdout
    return tqdm(items, title, leave=False, **{"delay": 1} | options)


def chunked(function: Callable[[Any], np.ndarray], X: Any, size: int = 16_384) -> np.ndarray:
    """`function(X)`, computed `size` rows at a time so that memory stays bounded."""
    if X.shape[0] <= size:
        return function(X)
    starts, rows = (
        progress(range(0, X.shape[0], size), "scoring", unit="chunk"),
        getattr(X, "iloc", X),
    )
    return np.concatenate([function(rows[start : start + size]) for start in starts])
