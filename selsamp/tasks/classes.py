"""Answers that are classes. A program's are taken as they are; a person's may hold a slip."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from string import digits
from typing import Any

from selsamp.support.cells import as_list, is_blank, meaning, plain, tidy
from selsamp.tasks.base import Label, Task

NO_ANSWER = re.compile(
    r".*\?.*|#(n/a|\w+!|div/0!)|not sure|unsure|no idea|idk|(i )?(don.?t|do not) know|can.?t tell"
)
PERHAPS_NO_ANSWER = re.compile(r"-+|n[/.]a\.?|skip|unknown|unclear|maybe|tbd|todo|err:\d+")
MEASUREMENT = re.compile(r"[-+]?\d*\.(\d{3,}|\d+[eE][-+]\d+)")
SETTLED = 30
"""After so many labels with no class seen just once, a new class is a surprise."""


class Classes(Task):
    """Text, whole numbers and booleans; or just the `declared` classes."""

    def __init__(self, declared: Iterable[Any] | None = None) -> None:
        self.declared: list[Label] = [] if declared is None else plain(as_list(declared))
        simple = all(isinstance(c, str | int | float) and not is_blank(c) for c in self.declared)
        if declared is not None and not (
            simple and 1 < len({*self.declared}) == len(self.declared)
        ):
            raise ValueError(f"classes must list two or more different labels, not {declared!r}.")
        if isinstance(declared, set | frozenset):
            self.declared.sort(key=str)

    def describe(self) -> dict[str, Any]:
        return {"classes": self.declared} if self.declared else {}

    def read(
        self, answers: Sequence[Any], by: str, known: Counter[Label]
    ) -> list[Label | ValueError | None]:
        cells = [_cell(answer) for answer in answers]
        classes = {label: label for label in self.declared or known}
        counts = Counter(cell for cell in cells if isinstance(cell, str | int | float))
        labels: dict[Any, Label | ValueError] = {}
        # The commonest spelling of a new class wins, and "safe" wins a tie with "Safe".
        for cell in sorted(counts, key=lambda c: (-counts[c], type(c) is str, str(c).swapcase())):
            try:
                label = classes[cell] if cell in classes else self._other(cell, by, classes)
                labels[cell] = classes.setdefault(label, label)
            except ValueError as error:
                labels[cell] = error
        return [
            _no_class(cell) if isinstance(cell, list | dict) else labels.get(cell) for cell in cells
        ]

    def _other(self, cell: Any, by: str, classes: Collection[Label]) -> Label:
        """The class of a cell that is spelled like none of `classes`."""
        # A program's text is never another spelling of other text, though its "1" is the class 1.
        exact = by in ("oracle", "copy")
        rivals = [c for c in classes if not exact or isinstance(c, str) != isinstance(cell, str)]
        fits = [c for c in rivals if _alike(cell, c, bool(self.declared))]
        if len(fits) > 1:
            raise ValueError(
                f"The answer {cell!r} could be any of {fits}. Spell it as one of them."
            )
        if fits:
            return fits[0]
        if self.declared:
            raise ValueError(
                f"The answer {cell!r} is none of the classes {self.declared}. Correct it, leave "
                "it blank, or add it to classes."
            )
        if isinstance(cell, float) or (by == "oracle" and MEASUREMENT.fullmatch(str(cell))):
            raise _no_class(cell)
        if exact or not classes or isinstance(value := meaning(cell), str):
            return cell
        # A person's "0" joins 1 as a number, and their 0 joins "1" as text.
        kind = type(next(iter(classes)))
        if kind is str:
            return cell if any(isinstance(meaning(c), str) for c in classes) else str(cell)
        return kind(value) if value in (0, 1) or (kind is int and _whole(value)) else cell

    def vet(self, answer: Any, label: Label, by: str, known: Counter[Label]) -> None:
        cell = _cell(answer)
        if self.declared:
            return
        declare = (
            "If it is a class of its own, list them all: SelectiveSampler(..., classes=[...])."
        )
        if isinstance(cell, str) and isinstance(label, str) and cell != label:
            warnings.warn(f"Read the label {cell!r} as {label!r}. {declare}", stacklevel=2)
        if label in known:
            return
        text = tidy(str(label)).casefold()
        if NO_ANSWER.fullmatch(text.rstrip(".")):
            raise ValueError(f"The label {cell!r} is no answer: leave it blank. {declare}")
        if by != "add" and known and type(label) not in map(type, known):
            raise ValueError(
                f"The label {cell!r} does not go with the classes so far, {list(known)}. Correct "
                f"it, or leave it blank. {declare}"
            )
        if PERHAPS_NO_ANSWER.fullmatch(text):
            surprise = "it looks like no answer, which should be left blank"
        elif near := [c for c in known if _one_slip(text, str(c).casefold())]:
            surprise = f"it looks like {near[0]!r}"
        elif isinstance(label, str) and known.total() >= SETTLED and min(known.values()) > 1:
            surprise = f"the last {known.total()} labels had only {list(known)}"
        else:
            return
        warnings.warn(
            f"The label {cell!r} starts a new class, though {surprise}. If it is a slip, give that "
            "point's label again, or withdraw it.",
            stacklevel=2,
        )


def _cell(answer: Any) -> Any:
    """The one value in an answer, less padding; None for a blank."""
    if isinstance(answer, list | dict) and len(answer) == 1:
        return _cell(next(iter(answer.values() if isinstance(answer, dict) else answer)))
    if isinstance(answer, str):
        return None if is_blank(answer) else answer.strip()
    return int(answer) if isinstance(answer, float) and _whole(answer) else answer


def _whole(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and value.is_integer())


def _no_class(answer: Any) -> ValueError:
    return ValueError(
        f"The answer {answer!r} is not a class: text, a whole number or a boolean. For a number "
        "that passes or fails, give the sampler threshold=...; to predict it, give a regressor."
    )


def _alike(cell: Any, label: Any, declared: bool) -> bool:
    """Whether a person who wrote `cell` can only have meant `label`."""
    if not (isinstance(cell, str) and isinstance(label, str)):
        return meaning(cell) == meaning(label)
    a, b = (re.sub(r"(?<=\w)[.,;]$", "", tidy(text)) for text in (cell, label))
    if declared:
        return meaning(a) == meaning(b)
    return a == b or (a.casefold() == b.casefold() and _is_word(a) and _is_word(b))


def _is_word(text: str) -> bool:
    """Whether case can be a matter of style, as it is in "Safe" but not in "Aa" or "AaBb"."""
    styles = text.lower(), text.upper(), text.capitalize(), text.title()
    return (
        text in styles
        and not re.search(r"[^\W\d]\d", text)
        and (len(text) > 2 or text.lower() in ("no", "ok", "y", "n"))
    )


def _one_slip(a: str, b: str) -> bool:
    """Whether two names are one letter apart. Numbered ones, "type 1" and "type 2", are meant."""
    if a != b and (len(a) < 4 or a.strip(digits) == b.strip(digits)):
        return False
    shared = sum(block.size for block in SequenceMatcher(None, a, b).get_matching_blocks())
    return max(len(a), len(b)) - shared <= 1
