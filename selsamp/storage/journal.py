"""A study on disk: a header, then one JSON object a line, only ever appended to."""

import json
import os
import warnings
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from selsamp.storage.upgrade import from_version_1

VERSION = 2
Event = dict[str, Any]


class JournalError(RuntimeError, OSError):
    """The journal cannot be written to now."""


class Journal:
    """A journal's `header` and `events`, as they were when it was opened.

    Anyone may read one. The first write takes a lock against other processes, until `close`. A
    file that does not exist yet is started with `header`.
    """

    def __init__(self, path: str | os.PathLike[str], header: Event) -> None:
        self.path = Path(path).expanduser().resolve()
        self.closed = False
        self._release: weakref.finalize | None = None
        self._mended: bytes | None = None  # the whole file, if it must change before it can grow
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch()
        data = self.path.read_bytes()
        self._size = len(data)
        first, *lines = data.split(b"\n")
        self.header: Event = _parse(first)
        self.events: list[Event]
        fresh = {"journal": "selsamp", "version": VERSION, **header}
        if not lines and not self.header and _line(fresh)[:20].startswith(first[:20]):
            self.header, self.events, self._mended = fresh, [], _line(fresh)
            self.append([])
            return
        if self.header.get("journal") != "selsamp":
            raise ValueError(f"{self.path} is not a selsamp journal. Choose another file name.")
        if self.header.get("version") not in (1, VERSION):
            raise ValueError(
                f"The journal {self.path} has format version {self.header.get('version')}, and "
                f"this selsamp reads up to version {VERSION}. Upgrade selsamp."
            )
        if not lines or _parse(lines[-1]):
            self._mended = data + b"\n"
        elif torn := lines.pop():
            warnings.warn(f"Dropped the unfinished last line of {self.path}.", stacklevel=2)
            self._mended = data[: -len(torn)]
        self.events = [_parse(line) if line.strip() else {"event": "note"} for line in lines]
        if self.header["version"] == 1:
            self.header, self.events = from_version_1(self.header, self.events)
            self._mended = b"".join(map(_line, [self.header, *self.events]))

    def append(self, events: Iterable[Event], sync: bool = True) -> None:
        """Write all the events or none, and wait until they are on the disk."""
        if self.closed:
            raise JournalError(f"The journal {self.path} is closed. Open it in a new sampler.")
        try:
            size = self.path.stat().st_size
            self._lock()
            if size != self._size or size != self.path.stat().st_size:
                raise JournalError(
                    f"The journal {self.path} has changed since this sampler read it. Use the "
                    "newer sampler, or open the journal in a new one."
                )
            if self._mended is not None:
                self._replace(self._mended)
            self._write(b"".join(map(_line, events)), sync)
        except JournalError:
            raise
        except OSError as error:
            gone = isinstance(error, FileNotFoundError)
            raise JournalError(
                f"The journal {self.path} cannot be written: "
                f"{'it has been moved or deleted' if gone else error}. Mend that, then go on with "
                "this sampler: it keeps any answer that it could not write."
            ) from error

    def close(self) -> None:
        """Let other processes write."""
        self.closed = True
        if self._release:
            self._release()

    def _lock(self) -> None:
        if self._release is None:
            # Samplers in one process share the lock, so that a notebook's cell can be run again.
            lock = FileLock(f"{self.path}.lock", thread_local=False, is_singleton=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                raise JournalError(
                    f"The journal {self.path} is in use by another process, so it can only be "
                    "read. Let that one finish, or give this study a journal of its own."
                ) from None
            self._release = weakref.finalize(self, lock.release)

    def _write(self, data: bytes, sync: bool) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(data)
                file.flush()
                if sync:
                    os.fsync(file.fileno())
        except OSError:
            with suppress(OSError):
                os.truncate(self.path, self._size)
            raise
        self._size += len(data)

    def _replace(self, data: bytes) -> None:
        """Swap the whole file in one step, so that a kill leaves the old one or the new."""
        draft = self.path.with_name(f"{self.path.name}.new")
        with draft.open("wb") as file:
            draft.chmod(self.path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)
        self._size, self._mended = len(data), None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_release": None}


def _line(event: Event) -> bytes:
    # Text may hold lone surrogates; escaped, they are valid JSON.
    return (json.dumps(event, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def _parse(line: bytes) -> Event:
    """The line's event, or an empty one if it cannot be read."""
    try:
        event = json.loads(line)
    except ValueError:
        return {}
    return event if isinstance(event, dict) else {}
