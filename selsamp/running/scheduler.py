"""One run: keep calls in flight, record each outcome, and choose more points.

Only the calling thread starts calls and records them. Ctrl-C reaches that thread first, so nothing
is started after it, and no answer that it spoiled is believed.
"""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from selsamp.running.calls import Outcome
from selsamp.running.failures import Recorder
from selsamp.running.late import Late
from selsamp.running.venue import Here, Venue
from selsamp.storage.journal import JournalError
from selsamp.storage.study import Study
from selsamp.strategies.base import Moment
from selsamp.strategies.batch import Batch
from selsamp.support.cells import plain
from selsamp.support.interrupts import noting_interrupts, uninterrupted
from selsamp.support.progress import progress

Chooser = Callable[[int, Moment], Batch | str]
"""Gives the next n points, or a reason to stop."""


class Scheduler:
    """In batches, or else `overlapped`: choosing in another thread while calls are under way."""

    def __init__(
        self,
        study: Study,
        venue: Venue,
        choose: Chooser,
        recorder: Recorder,
        budget: int,
        batch_size: int,
        overlapped: bool,
    ) -> None:
        self._study, self._venue, self._choose, self._recorder = study, venue, choose, recorder
        self._budget, self._batch_size, self._overlapped = budget, batch_size, overlapped
        self._calls: dict[Future[Outcome], int] = {}
        self._choice: Future[Batch | str] | None = None
        self._reason = ""
        self._began, self._answered, self._choosing_time = time.monotonic(), 0, 0.0

    def run(self, late: Late) -> None:
        """Go on to the end, and note why it came."""
        study = self._study
        chooser = ThreadPoolExecutor(1) if self._overlapped else Here()
        try:
            with (
                noting_interrupts() as self._pressed,
                progress(
                    None,
                    "labelling",
                    total=self._budget,
                    initial=study.state.spent,
                    delay=0,
                    miniters=0,
                ) as self._bar,
            ):
                self._loop(chooser)
            self._recorder.report()
        except BaseException as error:
            with uninterrupted(), suppress(JournalError):
                late.adopt(self._calls, study, self._venue)
                self._stop(
                    "interrupted" if isinstance(error, KeyboardInterrupt) else f"error: {error}"
                )
            raise
        finally:
            self._venue.close()
            chooser.shutdown()
        spent = study.state.spent >= self._budget
        self._stop(f"the budget of {self._budget} calls is spent" if spent else self._reason)

    def _loop(self, chooser: Any) -> None:
        try:
            while True:
                self._start_calls()
                if not self._choice and (n := self._wanted()) > 0:
                    self._choice = chooser.submit(self._timed, n, Moment.of(self._study.state))
                if not self._calls and not self._choice:
                    return
                self._collect()
        except Exception as error:
            if self._calls:
                self._bar.set_description(f"{type(error).__name__}; waiting for calls under way")
            self._choice = None
            while self._calls:
                with suppress(Exception):
                    self._collect()
            raise

    def _start_calls(self) -> None:
        state = self._study.state
        room = min(self._venue.slots, self._budget - state.spent) - len(self._calls)
        for entry in sorted(state.pending - {*self._calls.values()})[: int(max(room, 0))]:
            query = state.queries[entry]
            self._study.write(dict(event="call", id=plain(query.id)))  # proves that we can write
            floats = all(type(value) is float for value in query.values)
            values = np.fromiter(query.values, float if floats else object)
            point = pd.Series(values, self._study.domain.encoder.columns.view(), name=query.id)
            if self._venue.is_here:
                future = self._venue.start(point)
                if self._pressed:  # and the oracle swallowed it
                    raise KeyboardInterrupt
                self._calls[future] = entry
            else:
                with uninterrupted():
                    self._calls[self._venue.start(point)] = entry

    def _wanted(self) -> int:
        """How many points to choose now."""
        state = self._study.state
        left = 0 if self._reason else self._budget - state.asked
        if not self._overlapped:
            return 0 if state.pending else min(self._batch_size, left)
        # A few points wait their turn, enough to last while the next are chosen.
        rate = self._answered / (time.monotonic() - self._began + 1e-3)
        waiting = math.ceil(2.5 * rate * self._choosing_time - 0.02)
        slots = int(self._venue.slots)
        return min(slots + min(waiting, max(slots, self._batch_size)) - len(state.pending), left)

    def _timed(self, n: int, moment: Moment) -> Batch | str:
        began = time.monotonic()
        choice = self._choose(n, moment)
        self._choosing_time = max(time.monotonic() - began, 0.8 * self._choosing_time)
        return choice

    def _collect(self) -> None:
        """Wait for a call or a choice to end, and record it."""
        futures: list[Future[Any]] = [*self._calls, *filter(None, [self._choice])]
        # The timeout lets Ctrl-C through where a wait cannot be interrupted, and the clock tick.
        done = wait(futures, timeout=0.2, return_when=FIRST_COMPLETED).done
        for future in filter(done.__contains__, futures):
            if future is not self._choice:
                with uninterrupted():
                    self._answered += 1
                    self._recorder.record(self._calls.pop(future), future.result())
                continue
            self._choice, choice = None, future.result()
            if isinstance(choice, str) or not choice.record(self._study):
                self._reason = (
                    choice if isinstance(choice, str) else "no unlabelled points are left"
                )
            elif choice.doubt is not None:
                self._bar.set_postfix_str(f"{choice.doubt:.1%} in doubt", refresh=False)
        self._bar.update(self._study.state.spent - self._bar.n)

    def _stop(self, reason: str) -> None:
        if reason != self._study.state.stop_reason:
            self._study.write(dict(event="stop", reason=reason), paid=True)
