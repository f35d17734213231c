"""Compiling with numba: kept on disk where that can be done, and announced since it is slow."""

import os
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

from selsamp.support.progress import announce


def jit(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """`function`, compiled on first use. With no writable folder, each process compiles anew."""
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # numba found nowhere to write
        return numba.njit(**options)(function)


class _Notice(event.Listener):
    """Explains the first wait of a process. Like the progress bars, it obeys TQDM_DISABLE."""

    given = False

    def on_start(self, compiling: event.Event) -> None:
        ours = str(compiling.data["dispatcher"].py_func.__module__).startswith("selsamp.")
        if ours and not self.given and not os.environ.get("TQDM_DISABLE"):
            self.given = True
            announce(
                "selsamp is compiling its learner, which takes up to half a minute. The result is "
                "kept for later runs if a folder can be written; NUMBA_CACHE_DIR chooses one."
            )

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())
