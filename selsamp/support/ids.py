"""Ids as they come back from a file."""

from collections.abc import Hashable, Iterable
from typing import Any

from selsamp.support.cells import is_blank, meaning


class Ids:
    """Ids in order. Finds 7 from 7.0 or "7", and "007" from 7, if only one id fits."""

    def __init__(self, names: Iterable[Hashable] = ()) -> None:
        self._names: list[Hashable] = []
        self._exact: dict[Hashable, int] = {}
        self._loose: dict[Hashable, list[int]] = {}
        for name in names:
            self.append(name)

    def append(self, name: Hashable) -> None:
        """Add an id at the next position."""
        self._exact[name] = len(self._names)
        self._names.append(name)
        self._loose.clear()

    def find(self, name: Any) -> int | None:
        """The position of an id, or None."""
        name = tuple(name) if isinstance(name, list) else name
        if isinstance(name, float) and abs(name) >= 2**53:
            raise ValueError(
                f"The id {name!r} has lost its last digits, so nothing was recorded. Read the ids "
                "as text (dtype=str), or use write_sheet and read_sheet."
            )
        if name in self._exact or is_blank(name):
            return self._exact.get(name)
        if not self._loose:
            for position, each in enumerate(self._names):
                self._loose.setdefault(_key(each), []).append(position)
        fits = self._loose.get(_key(name), [])
        if len(fits) > 1:
            raise ValueError(
                f"The id {name!r} could be any of {[self._names[i] for i in fits]}. Read the ids "
                "as text (dtype=str) and leave their spelling unchanged."
            )
        return fits[0] if fits else None


def as_text(name: Any) -> str:
    """An id as a sheet shows it."""
    if isinstance(name, tuple):
        return f"({', '.join(map(as_text, name))})"
    return str(name).removesuffix(" 00:00:00")


def _key(name: Any) -> Hashable:
    if isinstance(name, str) and name.startswith("(") and name.endswith(")"):
        name = [part.strip(" '\"") for part in name[1:-1].split(",")]
    return meaning(name)
