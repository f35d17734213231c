"""Rows of cells in `.csv` and `.xlsx` files. Text stays text, whatever it looks like."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from selsamp.support.cells import plain

Rows = list[list[Any]]
FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)


def write(path: Path, rows: Rows, choices: list[Any], strict: bool) -> None:
    """Save the rows in one step. A workbook offers `choices` in its last column."""
    draft = path.with_name(f"{path.name}.new")
    if _is_workbook(path):
        _workbook(rows, choices, strict).save(draft)
    else:
        with draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            csv.writer(file).writerows([map(_inert, row) for row in rows])
    draft.replace(path)


def readings(path: Path) -> Iterator[tuple[Rows, str]]:
    """The ways to read a file, each with its separator: its worksheets, or its possible splits."""
    try:
        if _is_workbook(path):
            from openpyxl import load_workbook

            for sheet, written in zip(
                load_workbook(path, data_only=True), load_workbook(path), strict=True
            ):
                # A formula that gives empty text has no value either, but it does have a type.
                for cell in (cell for row in written for cell in row if cell.data_type == "f"):
                    if (
                        sheet[cell.coordinate].value is None
                        and sheet[cell.coordinate].data_type == "n"
                    ):
                        raise ValueError(
                            f"The formula in {cell.coordinate} of {path} has no value. Open the "
                            "file in a spreadsheet program and save it."
                        )
                yield [list(row) for row in sheet.iter_rows(values_only=True)], ""
            return
        text = path.read_text(encoding="utf-8-sig")
    except (UnicodeDecodeError, BadZipFile) as error:
        raise ValueError(f"Cannot read {path}: {error}. Save it as CSV UTF-8 or .xlsx.") from None
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        yield [[re.sub(r"^'(?=\s*[=+\-@])", "", cell) for cell in row] for row in rows], separator


def _is_workbook(path: Path) -> bool:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise ValueError(f"A sheet's name must end in .csv or .xlsx, unlike {path.name!r}.")
    return path.suffix.lower() == ".xlsx"


def _inert(value: Any) -> Any:
    """A CSV cell that no spreadsheet will run: a leading apostrophe marks it as text."""
    value = plain(value)
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _workbook(rows: Rows, choices: list[Any], strict: bool) -> Any:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "labels", "B2"
    _fill(sheet, rows)
    for head, *cells in sheet.columns:
        longest = max(len(str(cell.value or "")) for cell in [head, *cells])
        sheet.column_dimensions[head.column_letter].width = min(max(longest + 2, 12), 70)
        head.font = Font(bold=True)
        for cell in cells:
            cell.alignment = Alignment(wrap_text=longest > 68, vertical="top")
    if choices and cells:
        listed = book.create_sheet("classes")
        listed.sheet_state = "hidden"
        _fill(listed, [[choice] for choice in choices])
        menu = DataValidation("list", f"classes!$A$1:$A${len(choices)}", showErrorMessage=strict)
        menu.allow_blank = True
        menu.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
        sheet.add_data_validation(menu)
    if all(isinstance(choice, str) for choice in choices):
        for cell in cells:
            cell.number_format = "@"  # or a typed 1.10 would become 1.1, and 1-2 a date
    return book


def _fill(sheet: Any, rows: Rows) -> None:
    for i, row in enumerate(rows, start=1):
        for j, given in enumerate(row, start=1):
            value = plain(given)
            if value is not None and isinstance(given, date) and not getattr(given, "tzinfo", None):
                sheet.cell(i, j, given)
            elif value is None or (isinstance(value, int | float) and np.abs(float(value)) < 1e15):
                sheet.cell(i, j, value)
            else:
                text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]", " ", str(value))
                sheet.cell(i, j, text).data_type = "s"
