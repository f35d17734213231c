"""Functions that take turns, so that the work they wait for can be done for many at once.

Each has a thread, only so that it can be paused. Just one of them runs at any moment.
"""

import threading
import warnings
from collections.abc import Callable, Iterable
from queue import SimpleQueue
from typing import Any

Work = Callable[[list[Any]], None]
"""Given unfinished jobs, finishes at least one. A job has the attribute `done`."""


def wait_for(jobs: list[Any], work: Work) -> None:
    """Return when the jobs are done, by `work` on them alone or, in `take_turns`, with others."""
    thread = threading.current_thread()
    while unfinished := [job for job in jobs if not job.done]:
        if isinstance(thread, _Player):
            thread.pause(unfinished, work)
        else:
            work(unfinished)


def take_turns(calls: Iterable[Callable[[], Any]]) -> list[Any]:
    """The result of each call. When all are in `wait_for`, this thread works on all their jobs."""
    players = [_Player(call) for call in calls]
    try:
        while playing := [player for player in players if not player.ended]:
            if ready := [each for each in playing if all(job.done for job in each.jobs)]:
                ready[0].resume()
            else:
                playing[0].work([job for each in playing for job in each.jobs if not job.done])
    finally:
        for player in players:
            player.go.put(False)
    return [player.result for player in players]


class _Player(threading.Thread):
    work: Work
    result: Any

    def __init__(self, call: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.call, self.ended, self.jobs = call, False, list[Any]()
        self.go, self.back = SimpleQueue[bool](), SimpleQueue[BaseException | None]()

    def run(self) -> None:
        try:
            self.result, self.ended = self.call(), True
            self.back.put(None)
        except BaseException as error:
            self.back.put(error)

    def pause(self, jobs: list[Any], work: Work) -> None:
        self.jobs, self.work = jobs, work
        self.back.put(None)
        if not self.go.get():
            raise SystemExit  # Another call has failed, or the user has pressed Ctrl-C.

    def resume(self) -> None:
        with warnings.catch_warnings():  # It may pause with its own filters in place.
            if self.ident is None:
                self.start()
            else:
                self.go.put(True)
            if (error := self.back.get()) is not None:
                raise error
