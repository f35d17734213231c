"""Checks on arguments, made before any label is bought."""

from numbers import Integral
from typing import Any

from selsamp.domains import Domain


def whole(name: str, value: Any, least: int) -> int:
    """`value`, if it is a whole number no less than `least`."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def check_domain(domain: Any) -> Domain:
    """`domain`, if it is one."""
    if not isinstance(domain, Domain):
        raise TypeError(
            f"The domain must be a Box, Pool, Distribution or Stream, not a "
            f"{type(domain).__name__}. Write Pool(table) for a table, or Box(ranges) for ranges."
        )
    return domain
