"""A study on disk: one JSON object a line, only ever appended to."""

import json
import os
import warnings
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

VERSION = 1
Event = dict[str, Any]


class Journal:
    """An open journal, locked against other processes until it is closed.

    `study` says what is being labelled. It goes in the first line, and a journal that was
    started for another study is refused.
    """

    def __init__(self, path: str | os.PathLike[str], study: dict[str, Any]) -> None:
        self.path = Path(path).expanduser().resolve()
        self._header = {"journal": "selsamp", "version": VERSION, **study}
        # Samplers in one process share the lock, so that a notebook's cell can be run again.
        lock = FileLock(f"{self.path}.lock", thread_local=False, is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise RuntimeError(
                f"The journal {self.path} is in use by another process. Let that one finish, or "
                "give this study a journal of its own."
            ) from None
        self.close = weakref.finalize(self, lock.release)
        self._size = 0

    def read(self) -> list[Event]:
        """The events so far, from line 2 on. A last line that a crash cut short is dropped."""
        self.path.touch()
        data = self.path.read_bytes()
        self._size = len(data)
        if data != (header := _line(self._header)) and header.startswith(data):
            self._write(header[len(data) :])
            return []
        first, *lines = data.split(b"\n")
        self._check(_parse(first))
        if not lines or _parse(lines[-1]):
            self._write(b"\n")
        elif torn := lines.pop():
            warnings.warn(f"Dropped the unfinished last line of {self.path}.", stacklevel=2)
            self._size -= len(torn)
            os.truncate(self.path, self._size)
        return [_parse(line) if line.strip() else {"event": "blank"} for line in lines]

    def append(self, events: Iterable[Event]) -> None:
        """Write events, and wait until they are on the disk."""
        if not self.close.alive:
            raise RuntimeError(f"The journal {self.path} is closed. Open it in a new sampler.")
        self._write(b"".join(map(_line, events)))

    def _write(self, data: bytes) -> None:
        with self.path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) != self._size:
                raise RuntimeError(
                    f"The journal {self.path} has changed since this sampler read it. Use the "
                    "newer sampler, or open the journal in a new one."
                )
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._size += len(data)

    def _check(self, header: Event) -> None:
        if header.get("journal") != "selsamp":
            raise ValueError(f"{self.path} is not a selsamp journal. Choose another file name.")
        if header.get("version") != VERSION:
            raise ValueError(
                f"The journal {self.path} has format version {header.get('version')}, and this "
                f"selsamp reads version {VERSION}. Upgrade selsamp."
            )
        for key, ours in self._header.items():
            if header.get(key) != ours:
                what = "fingerprint of ids, order and values" if key == "sha256" else key
                raise ValueError(
                    f"The journal {self.path} is from another domain or task: its {what} was "
                    f"{header.get(key)}, and here it is {ours}. Use the domain it was started "
                    "with, or start a new journal and bring the labels over with add."
                )


def _line(event: Event) -> bytes:
    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return (json.dumps(event, default=plain, ensure_ascii=False) + "\n").encode()


def _parse(line: bytes) -> Event:
    """The line's event, or an empty one if it cannot be read."""
    try:
        event = json.loads(line)
    except ValueError:
        return {}
    return event if isinstance(event, dict) else {}
