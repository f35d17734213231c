"""Labels as people and programs give them, made into one spelling for each class."""

import math
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from difflib import get_close_matches
from string import digits
from typing import Any

import numpy as np
import pandas as pd

Class = bool | int | str
Label = Class | float | tuple[float, ...]
SHRUGS = ("?", "??", "-", "n/a", "na", "skip", "unknown", "unsure")


def as_list(values: Any) -> list[Any]:
    """A column of ids or labels as plain Python values. A table gives one list for each row."""
    if isinstance(values, pd.DataFrame):
        values = values.to_numpy()
    if hasattr(values, "tolist"):
        values = values.tolist()
    return [values] if isinstance(values, str) or not np.iterable(values) else list(values)


def is_blank(value: Any) -> bool:
    """Whether a cell is None, NaN or empty text."""
    if isinstance(value, str):
        return value.strip().casefold() in ("", "nan")
    return pd.isna(value) is True


def meaning(value: Any) -> Any:
    """What a cell says, whatever its case, padding or type: " TRUE", "1" and 1.0 all equal 1."""
    if not isinstance(value, str):
        return value
    text = " ".join(unicodedata.normalize("NFKC", value).split()).casefold()
    for number in (int, float):
        with suppress(ValueError):
            if "_" not in text and math.isfinite(parsed := number(text)):
                return parsed
    return {"true": True, "false": False}.get(text, text)


def clean_values(labels: Iterable[Any], known: Collection[Label]) -> list[Label | None]:
    """Real-valued labels as floats, or tuples for several outputs; None if any part is blank."""
    width = np.size(next(iter(known))) if known else None
    cleaned: list[Label | None] = []
    for label in labels:
        cells = as_list(label)
        if any(map(is_blank, cells)):
            cleaned.append(None)
            continue
        values = [meaning(cell) for cell in cells]
        if not values or not all(isinstance(v, int | float | np.number) for v in values):
            raise ValueError(f"The learner is a regressor, but the label {label!r} is no number.")
        width = width or len(values)
        if len(values) != width or not np.isfinite(values).all():
            raise ValueError(f"The label {label!r} should be {width} finite number(s).")
        cleaned.append(float(values[0]) if width == 1 else tuple(map(float, values)))
    return cleaned


def clean_classes(labels: Iterable[Any], known: Collection[Label]) -> list[Label | None]:
    """Class labels in the spelling already in use, or else the commonest; None for a blank."""
    cells = [_cell(label) for label in labels]
    spellings = {meaning(label): label for label in set(known)}
    # The commonest spelling of a new class wins, and "safe" wins a tie with "Safe".
    counts = Counter(cell for cell in cells if cell is not None)
    for cell in sorted(counts, key=lambda c: (-counts[c], isinstance(c, str), str(c).swapcase())):
        if meaning(cell) not in spellings:
            spellings[meaning(cell)] = _new_class(cell, list(spellings.values()))
        elif isinstance(meaning(cell), str) and cell != spellings[meaning(cell)]:
            warnings.warn(
                f"Read the label {cell!r} as {spellings[meaning(cell)]!r}. If they are different "
                "classes, give them names that differ in more than case and spacing.",
                stacklevel=2,
            )
    return [None if cell is None else spellings[meaning(cell)] for cell in cells]


def _cell(label: Any) -> Class | None:
    cells = as_list(label)
    cell = cells[0] if len(cells) == 1 else label
    if isinstance(cell, np.generic):
        cell = cell.item()
    if is_blank(cell):
        return None
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, int):
        return cell
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    raise ValueError(
        f"The label {label!r} is not a class: text, a whole number or a boolean. Turn it into "
        "one (value > limit, say), or use a regressor as the learner."
    )


def _new_class(cell: Class, classes: list[Any]) -> Class:
    """A class not seen before, in the same type as the others."""
    if not classes:
        return cell
    value = meaning(cell)
    if not isinstance(classes[0], str):
        kind = type(classes[0])
        if not isinstance(value, str) and kind(value) == value:
            return kind(value)
    elif isinstance(cell, str):
        if len(classes) > 1 and (likeness := _resembles(cell, classes)):
            warnings.warn(
                f"The label {cell!r} starts a new class, though it looks like {likeness}. If it "
                "is a slip, tell that point's label again.",
                stacklevel=2,
            )
        return cell
    elif not isinstance(meaning(classes[0]), str):
        return str(cell)
    raise ValueError(
        f"The label {cell!r} does not go with the classes so far, {classes}. Correct it, or leave "
        "it blank to keep the point unlabelled."
    )


def _resembles(text: str, classes: list[str]) -> str | None:
    """What a new class may have been meant as. Numbered names, "type 1" and "type 2", are meant."""
    if meaning(text) in SHRUGS:
        return "no answer, which should be left blank"
    others = [name for name in classes if name.strip(digits) != text.strip(digits)]
    close = get_close_matches(text, others, n=1, cutoff=0.74)
    return repr(close[0]) if close else None
