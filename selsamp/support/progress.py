"""Progress bars that appear only for long work and leave nothing behind."""

import multiprocessing
import sys
from collections.abc import Callable, Iterable
from typing import Any, TextIO
from weakref import WeakSet

import numpy as np
from tqdm import tqdm

_BARS: WeakSet[tqdm] = WeakSet()


def progress(items: Iterable[Any] | None, title: str, **options: Any) -> tqdm:
    """A bar that shows after a second. Setting TQDM_DISABLE=1 in the environment hides it."""
    # A notebook cannot move its cursor up, so a bar within a bar would stay on the page.
    nested = _in_notebook() and any(not bar.disable for bar in _BARS)
    if nested or multiprocessing.current_process().name != "MainProcess":
        options["disable"] = True
    bar = tqdm(items, title, leave=False, file=_stream(), **{"delay": 1} | options)
    if not bar.disable:
        _BARS.add(bar)
    return bar


def announce(text: str) -> None:
    """Explain a wait, on a line above any bar."""
    tqdm.write(text, file=_stream())
    _stream().flush()


def chunked(function: Callable[[Any], np.ndarray], X: Any, size: int = 16_384) -> np.ndarray:
    """`function(X)`, computed `size` rows at a time so that memory stays bounded."""
    if X.shape[0] <= size:
        return function(X)
    starts, rows = (
        progress(range(0, X.shape[0], size), "scoring", unit="chunk"),
        getattr(X, "iloc", X),
    )
    return np.concatenate([function(rows[start : start + size]) for start in starts])


def _in_notebook() -> bool:
    return "ipykernel" in sys.modules


def _stream() -> TextIO:
    """A notebook would keep a pink strip for standard error."""
    return sys.stdout if _in_notebook() else sys.stderr
