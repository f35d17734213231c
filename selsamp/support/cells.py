"""Single values as programs, people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

READ_AS_BLANK = ("", "na", "n/a", "#n/a", "nan", "none", "null", "<na>")


def as_list(values: Any) -> list[Any]:
    """A column as plain Python values. A table gives one dict for each row."""
    if isinstance(values, pd.DataFrame):
        return values.to_dict("records")
    if hasattr(values, "tolist"):
        values = values.tolist()
    return [values] if isinstance(values, str) or not np.iterable(values) else list(values)


def is_blank(value: Any) -> bool:
    """Whether a cell is None, NaN or empty text."""
    if isinstance(value, str):
        return value.strip().casefold() in ("", "nan")
    return pd.isna(value) is True


def _named(value: Any) -> str:
    return getattr(value, "__name__", None) or str(value)


def plain(value: Any, other: Callable[[Any], Any] = _named) -> Any:
    """A value as JSON holds it. `other` converts what JSON has no type for, such as a date."""
    if type(value) in (str, int, bool):
        return value
    if isinstance(value, float | Decimal):
        return None if math.isnan(value) else float(value)
    if isinstance(value, Enum):
        return plain(value.value, other)
    if isinstance(value, Mapping | pd.Series):
        return {str(name): plain(each, other) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each, other) for each in value]
    if pd.isna(value) is True:
        return None
    if isinstance(value, str):
        return str(value)
    if hasattr(value, "tolist") and not isinstance(value, np.datetime64):
        return plain(value.tolist(), other)
    return float(value) if isinstance(value, Real) else other(value)


def as_answer(value: Any) -> Any:
    """An answer as a journal keeps it. An object of an unknown type is described, and no label."""
    return plain(value, lambda other: {"type": type(other).__name__, "repr": repr(other)})


def tidy(text: str) -> str:
    """Text with one encoding for each letter, and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def meaning(value: Any) -> Any:
    """What a cell says, whatever its case, padding or type: " TRUE", "1" and 1.0 all equal 1."""
    if isinstance(value, list | tuple):
        return tuple(map(meaning, value))
    if not isinstance(value, str):
        return value if isinstance(value, Real | np.bool_ | None) else meaning(str(value))
    text = tidy(value).casefold().replace("\N{MINUS SIGN}", "-")
    if re.match(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            return pd.Timestamp(text.upper())
    for number in (int, float):
        with suppress(ValueError):
            if "_" not in text and not math.isnan(parsed := number(text)):
                return parsed
    return {"true": True, "false": False}.get(text, text)


def same(ours: Any, copy: Any, rounding: float = 0.0) -> bool:
    """Whether `copy` is `ours` after a trip through a file, rounded by at most `rounding`."""
    ours, copy = (meaning(plain(each)) for each in (ours, copy))
    if not (isinstance(ours, Real) and isinstance(copy, Real)):
        blank = [each is None or each in READ_AS_BLANK for each in (ours, copy)]
        return all(blank) or ours == copy or str(ours) == str(copy)
    decimals = next((k for k in range(15) if round(copy, k) == copy), 15)
    return math.isclose(ours, copy, rel_tol=2e-7, abs_tol=min(rounding, 0.51 * 10.0**-decimals))
