"""Holding Ctrl-C back for the moment it takes to record a label."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Deliver a Ctrl-C that is pressed during the block when the block has ended."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield  # No KeyboardInterrupt can be raised here.
        return
    pressed, process = [], os.getpid()

    def hold(*_: object) -> None:
        if os.getpid() != process:  # A worker that was forked during the block.
            raise KeyboardInterrupt
        pressed.append(True)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if pressed:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def noting_interrupts() -> Iterator[list[bool]]:
    """Yield a list that gains an item at each Ctrl-C, which is then handled as usual."""
    usual, pressed = signal.getsignal(signal.SIGINT), list[bool]()
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield pressed
        return

    def note(*details: Any) -> None:
        pressed.append(True)
        usual(*details)

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)
