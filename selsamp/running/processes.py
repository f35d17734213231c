"""Calls in processes of our own, which can be ended together with the programs that they start.

Each has its own process group, so a Ctrl-C in the terminal or the notebook does not reach it. The
oracle travels by cloudpickle, so it may be a lambda, or be defined in a notebook.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import Any

import cloudpickle
import pandas as pd
import psutil

from selsamp.running.calls import Oracle, Outcome, attempt


def pack(oracle: Oracle) -> bytes:
    """The oracle, ready to be sent to another process."""
    try:
        return cloudpickle.dumps(partial(attempt, oracle))
    except Exception as error:
        raise TypeError(
            f"The oracle cannot be sent to another process: {error}. Open such things inside it, "
            "or give run a ThreadPoolExecutor and no timeout."
        ) from error


class Process:
    """One worker."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", "selsamp.running.worker", *sys.argv],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.loaded = False
        self.ended = False

    def call(self, packed: bytes, point: pd.Series, timeout: float | None) -> Outcome:
        """The oracle's outcome. The clock starts once the worker has loaded it."""
        if not self.loaded and (error := self._exchange(packed)) != "":
            raise RuntimeError(f"A worker could not load the oracle: {error or 'it ended'}")
        self.loaded = True
        timer = threading.Timer(timeout or 0, self.kill)
        if timeout:
            timer.start()
        outcome = self._exchange(cloudpickle.dumps(point))
        timer.cancel()
        if outcome is not None:
            return outcome
        if self.ended:
            return Outcome(error=f"TimeoutError: no answer within the timeout of {timeout} s")
        self.kill()
        return Outcome(error=f"the oracle's process died, with exit code {self._process.wait()}")

    def kill(self) -> None:
        """End the worker and all its descendants."""
        if self.ended:
            return
        self.ended, family = True, []
        with suppress(psutil.Error):
            family = psutil.Process(self._process.pid).children(recursive=True)
        if os.name == "posix":  # reaches programs whose parents have ended, too
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for each in self._process, *family:
            with suppress(psutil.Error):
                each.kill()

    def close(self) -> None:
        """End the worker, and free its pipes."""
        self.kill()
        with suppress(OSError):
            self._process.__exit__(None, None, None)

    def _exchange(self, message: bytes) -> Any:
        """The worker's reply, or None if it has ended."""
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        return None


class Workers:
    """Makes each call in an idle worker, or else in a new one. Many threads may call at once."""

    def __init__(self, oracle: Oracle, timeout: float | None) -> None:
        self._packed, self._timeout = pack(oracle), timeout
        self._idle: list[Process] = []
        self._busy: set[Process] = set()
        self._lock = threading.Lock()
        self._closed = False

    def __call__(self, point: pd.Series) -> Outcome:
        with self._lock:
            worker = self._idle.pop() if self._idle else Process()
            self._busy.add(worker)
        try:
            return worker.call(self._packed, point, self._timeout)
        finally:
            with self._lock:
                self._busy.remove(worker)
                if self._closed or worker.ended or not worker.loaded:
                    worker.close()
                else:
                    self._idle.append(worker)

    def close(self, kill: bool = False) -> None:
        """End the idle workers now, and the others once they have answered, or at once."""
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()
            for worker in self._busy if kill else ():
                worker.kill()


def isolated(packed: bytes, timeout: float, point: pd.Series) -> Outcome:
    """Make one call in a process of its own, from any executor's worker."""
    worker = Process()
    try:
        return worker.call(packed, point, timeout)
    finally:
        worker.close()
