"""Where a run's calls are made: here, in processes of our own, or on the user's executor."""

import inspect
import math
import secrets
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from numbers import Real
from typing import Any

import pandas as pd

from selsamp.running.calls import Oracle, Outcome, attempt, once
from selsamp.running.processes import Workers, isolated, pack


class Here(Executor):
    """Runs each function at once, in the caller's thread."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **options))
        return future


class Venue:
    """Starts calls, up to `slots` at a time. Whatever cannot work is refused before the first."""

    def __init__(
        self, oracle: Oracle, executor: Any, workers: int | None, timeout: float | None
    ) -> None:
        if not callable(oracle):
            raise TypeError(f"The oracle must be a function of one point, not {oracle!r}.")
        if any(map(inspect.iscoroutinefunction, (oracle, type(oracle).__call__))):
            raise TypeError(
                "The oracle is async. Pass lambda p: asyncio.run(oracle(p)), with workers=8 or so."
            )
        if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout < math.inf):
            raise ValueError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
        if hasattr(executor, "get_executor"):  # a Dask client
            executor = executor.get_executor()
        if executor is not None and not isinstance(executor, Executor):
            raise TypeError(
                f"executor must be a concurrent.futures.Executor or Dask Client: {executor!r}. "
                "For a job queue, have the oracle submit its job and wait, and use workers."
            )
        self._call: Callable[[pd.Series], Outcome] = partial(attempt, oracle)
        self._workers: Workers | None = None
        if executor is None and (workers or timeout):
            self._call = self._workers = Workers(oracle, timeout)
            executor = ThreadPoolExecutor(workers or 1)
        elif timeout:
            self._call = partial(isolated, pack(oracle), timeout)
        self._executor = executor or Here()
        self.is_here = executor is None
        self._is_dask = type(executor).__module__.startswith("distributed")
        self.cancels_safely = isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor)
        """Other executors, Dask's for one, would cancel a call that is under way, and paid for."""
        # A pool gets no more calls than it can start, so that none starts after an interrupt.
        capacity = getattr(executor, "_max_workers", math.inf) if executor else 1
        self.slots = min(workers or math.inf, capacity)

    def start(self, point: pd.Series) -> Future[Outcome]:
        """Start a call."""
        if self._is_dask:
            return self._executor.submit(once, secrets.token_hex(), self._call, point)
        return self._executor.submit(self._call, point)

    def close(self, kill: bool = False) -> None:
        """Let our own workers go once they have answered, or `kill` them."""
        if self._workers:
            self._workers.close(kill)
            self._executor.shutdown(wait=False)
