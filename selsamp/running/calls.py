"""One call of the user's oracle, wherever it runs. Workers import this, so it loads little."""

import os
import platform
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import pandas as pd

from selsamp.support.cells import as_answer

Oracle = Callable[[pd.Series], Any]


class Outcome(NamedTuple):
    """An oracle's answer or its exception, in a form that any executor can carry."""

    answer: Any = None
    error: str = ""
    trace: str = ""
    programs_in: str | None = None
    """The `process_group` in which it ran other programs, if it ran any."""


def attempt(oracle: Oracle, point: pd.Series) -> Outcome:
    """Call the oracle. Whatever else a future of this raises is the executor's fault."""
    before = _use_by_programs()
    try:
        answer = as_answer(oracle(point))
    except (Exception, SystemExit) as error:
        # A file name that is not UTF-8 leaves characters that could be neither saved nor shown.
        text = f"{type(error).__name__}: {error}".encode(errors="backslashreplace").decode()
        return Outcome(error=text, trace=traceback.format_exc())
    return Outcome(answer, programs_in=None if _use_by_programs() == before else process_group())


def once(name: str, call: Callable[[pd.Series], Outcome], point: pd.Series) -> Outcome:
    """Make a call on Dask, which would otherwise repeat it whenever its worker died."""
    from distributed import Event

    if (started := Event(name)).is_set():
        raise RuntimeError(f"A Dask worker died with the call for the point {point.name!r}.")
    started.set()
    return call(point)


def process_group() -> str:
    """The processes that a Ctrl-C reaches together with this one."""
    return f"{platform.node()} {os.getpgrp() if os.name == 'posix' else ''}"


def _use_by_programs() -> object:
    """A value that changes whenever a child program ends; on Windows, always."""
    with suppress(ImportError):
        import resource

        return resource.getrusage(resource.RUSAGE_CHILDREN)
    return object()
