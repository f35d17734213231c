"""Calls that outlive an interrupted run. They are paid for, so their answers are kept."""

import sys
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from selsamp.running.calls import Outcome, process_group
from selsamp.running.failures import Recorder
from selsamp.running.venue import Venue
from selsamp.storage.study import Study
from selsamp.support.cells import is_blank, plain


class Late:
    """Records each such answer when it comes."""

    def __init__(self) -> None:
        self._futures: set[Future[Any]] = set()
        self._venue: Venue | None = None

    def adopt(self, calls: dict[Future[Outcome], int], study: Study, venue: Venue) -> None:
        """Take over the calls under way, by entry."""
        self._venue = venue
        for future, entry in calls.items():
            if not (venue.cancels_safely and future.cancel()):
                self._futures.add(future)
                future.add_done_callback(partial(self._record, study, entry))
        if self._futures:
            _say(f"{len(self._futures)} call(s) go on, and Python will wait to keep their answers.")

    def wait(self) -> None:
        """Wait for them, so that none is made twice. A Ctrl-C gives them up."""
        if self._futures:
            _say(f"Waiting for {len(self._futures)} call(s) under way. Ctrl-C gives them up.")
        try:
            while self._futures:
                time.sleep(0.02)
        finally:
            if self._futures and self._venue:
                self._futures.clear()
                self._venue.close(kill=True)

    def _record(self, study: Study, entry: int, future: Future[Outcome]) -> None:
        # A failure may be the interrupt's own doing, so that point stays pending. So may an answer,
        # if the oracle was running a program that the interrupt reached.
        try:
            if future.cancelled() or future.exception() or is_blank(future.result().answer):
                return
            outcome = future.result()
            with suppress(
                RuntimeError
            ):  # Nobody is there to hear it, and the study has the answer.
                if outcome.programs_in == process_group():
                    name = plain(study.state.queries[entry].id)
                    study.write(dict(event="note", id=name, interrupted=outcome.answer), paid=True)
                else:
                    Recorder(study, patience=sys.maxsize).record(entry, outcome)
        finally:
            self._futures.discard(future)

    def __reduce__(self) -> tuple[Any, ...]:
        return Late, ()


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
