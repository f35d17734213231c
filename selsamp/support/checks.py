"""Checks on arguments, made before any label is bought."""

from numbers import Integral
from typing import Any


def whole(name: str, value: Any, least: int) -> int:
    """`value`, if it is a whole number no less than `least`."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)
