"""Calling the user's oracle, here or through an executor, so that no answer is lost."""

import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from selsamp.storage.records import Records
from selsamp.support.interrupts import uninterrupted

Oracle = Callable[[pd.Series], Any]
BLANK = "the oracle returned no label"


class Failure(NamedTuple):
    """An oracle's exception as text, which any executor can carry."""

    summary: str
    trace: str = ""


def attempt(oracle: Oracle, point: pd.Series) -> Any:
    """The oracle's answer or its `Failure`. Whatever else a future raises is the executor's."""
    try:
        return oracle(point)
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}", traceback.format_exc())


def settle(records: Records) -> None:
    """Wait for the calls that outlived an interrupted run, so that none is made twice."""
    while records.running:
        time.sleep(0.02)


class Calls:
    """The oracle calls of one run."""

    def __init__(
        self, records: Records, oracle: Oracle, executor: Executor | None, patience: int
    ) -> None:
        if not callable(oracle):
            raise TypeError(f"The oracle must be a function of one point, not {oracle!r}.")
        self._records = records
        self._oracle = oracle
        self._executor = executor
        self._patience = patience
        self._streak = 0
        self._failures: list[Failure] = []

    def make(self, entries: Sequence[int], done: Callable[[], Any]) -> None:
        """Have pending entries labelled. Each answer is recorded as it arrives, then `done()`."""
        futures: dict[Future[Any], int] = {}
        try:
            for _ in self._in_parallel(entries, futures) if self._executor else self._here(entries):
                done()
                if self._streak >= self._patience:
                    raise self._error(f"{self._streak} calls in a row")
        finally:
            # Calls that have started are paid for, so they are recorded whenever they end. Other
            # executors, Dask's for one, would cancel those too, so their whole batch is let run.
            cancels_safely = isinstance(self._executor, ThreadPoolExecutor | ProcessPoolExecutor)
            with uninterrupted():
                for future in [each for each in futures if not (cancels_safely and each.cancel())]:
                    self._records.running.add(futures[future])
                    future.add_done_callback(partial(self._record_late, futures[future]))

    def report(self) -> None:
        """At the end of a run, warn of failures; or raise, if no call has ever worked."""
        if not self._failures:
            return
        if not self._records.ledger.bought():
            raise self._error("every call")
        warnings.warn(
            f"{len(self._failures)} oracle call(s) failed, and count against the budget; "
            f"sampler.queries lists them. The first: {self._failures[0].summary}",
            stacklevel=3,
        )

    def _error(self, calls: str) -> RuntimeError:
        summary, trace = self._failures[-1]
        error = RuntimeError(f"The oracle failed on {calls}. The last failure: {summary}")
        error.add_note(trace)
        return error

    def _here(self, entries: Sequence[int]) -> Iterator[None]:
        for entry in entries:
            self._record(entry, attempt(self._oracle, self._point(entry)))
            yield

    def _in_parallel(
        self, entries: Sequence[int], futures: dict[Future[Any], int]
    ) -> Iterator[None]:
        assert self._executor is not None
        for entry in entries:
            with uninterrupted():
                futures[self._executor.submit(attempt, self._oracle, self._point(entry))] = entry
        while futures:
            # The timeout lets Ctrl-C through where a wait cannot be interrupted.
            for future in wait(futures, timeout=0.2, return_when=FIRST_COMPLETED).done:
                with uninterrupted():
                    self._record(futures.pop(future), future.result())
                yield

    def _point(self, entry: int) -> pd.Series:
        ledger, columns = self._records.ledger, self._records.domain.columns
        return pd.Series(ledger.points[entry].copy(), columns, name=ledger.ids[entry])

    def _record(self, entry: int, answer: Any) -> None:
        with uninterrupted():
            name = self._records.ledger.ids[entry]
            if not isinstance(answer, Failure):
                try:
                    (label,) = self._records.clean([answer])
                except ValueError as error:
                    answer = Failure(str(error))
                else:
                    answer = Failure(BLANK) if label is None else label
            if isinstance(answer, Failure):
                self._records.write(dict(event="fail", id=name, error=answer.summary))
                self._failures.append(answer)
                # An oracle that has answered and now declines is working as intended.
                self._streak += answer.summary != BLANK or not self._records.ledger.bought()
            else:
                self._records.write(dict(event="label", id=name, label=answer))
                self._streak = 0

    def _record_late(self, entry: int, future: Future[Any]) -> None:
        try:
            # A failure may be the interrupt's own doing, so that point stays pending.
            if not future.cancelled() and future.exception() is None:
                answer = future.result()
                if not isinstance(answer, Failure):
                    self._record(entry, answer)
        finally:
            self._records.running.discard(entry)
