import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from selsamp import Pool


@pytest.fixture(params=["batch.csv", "batch.xlsx"])
def path(request, tmp_path):
    return tmp_path / request.param


def load(path):
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, separator=","):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        return book.save(path)
    with path.open("w", encoding="utf-8", newline="") as file:
        return csv.writer(file, delimiter=separator).writerows(rows)


def fill(sampler, path, answers):
    sampler.write_sheet(path)
    head, *rows = load(path)
    return [head, *([*row[:-1], answer] for row, answer in zip(rows, answers, strict=True))]


def without_key(rows):
    return [[*row[:-2], row[-1]] for row in rows]


HABITS = {
    "as it is": lambda rows: rows,
    "sorted": lambda rows: rows[:1] + rows[:0:-1],
    "titled": lambda rows: [["Batch 1, to label"], [], *rows],
    "retyped": lambda rows: [[f" {cell.upper()} " for cell in rows[0]], *rows[1:]],
    "gaps": lambda rows: [*rows[:2], [], [None] * 5, *rows[2:], [None] * 5],
    "notes": lambda rows: [["n", *rows[0], "notes"], *([7, *row, "a, b"] for row in rows[1:])],
    "no zeros": lambda rows: [rows[0], *([int(row[0]), *row[1:]] for row in rows[1:])],
    "bare": lambda rows: [[row[0], row[-1]] for row in rows],
    "keyless": without_key,
    "repeated": lambda rows: rows + rows,
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("separator", [",", ";"])
def test_a_sheet_comes_back_as_people_leave_it(make, table, path, habit, separator):
    sampler = make(Pool(table.set_axis([f"{i:04}" for i in range(60)])))
    ids = sampler.ask(4).index
    rows = fill(sampler, path, ["NA", None, " EU", "NA"])
    assert (rows[0][0], rows[0][-1]) == ("id", "label")
    save(path, HABITS[habit](rows), separator)
    sampler.read_sheet(path)
    assert sampler.y.to_dict() == {ids[0]: "NA", ids[2]: "EU", ids[3]: "NA"}
    assert list(sampler.pending.index) == [ids[1]]


@pytest.mark.parametrize(
    ("answers", "labels"),
    [(["1", "0"], [1, 0]), (["TRUE", "false"], [True, False]), (["1.1", "1.10"], ["1.1", "1.10"])],
)
def test_typed_classes_take_their_natural_type(make, path, answers, labels):
    sampler = make()
    sampler.ask(2)
    save(path, fill(sampler, path, answers))
    sampler.read_sheet(path)
    assert list(map(repr, sampler.y.tolist())) == list(map(repr, labels))


def test_decimal_commas_are_read_unless_they_may_be_thousands(make, path):
    sampler = make(learner=LinearRegression())
    sampler.ask(2)
    rows = fill(sampler, path, ["1,250", "3"])
    save(path, rows)
    with pytest.raises(ValueError, match=r"Row 2 .*thousands"):
        sampler.read_sheet(path)
    rows[2][-1] = "-0,5"
    save(path, rows, ";")
    sampler.read_sheet(path)
    assert sampler.y.tolist() == [1.25, -0.5]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: [*rows, [*rows[1][:-1], "b"]], "Row 5 .*Row 2 gives the same point"),
        (lambda rows: [*rows[:3], [*rows[3][:-1], "?"]], "Row 4 .*no answer"),
        (lambda rows: [*rows, [None, None, None, None, "a"]], "Row 5 .*no id"),
        (lambda rows: [*rows[:3], [rows[1][0], *rows[3][1:]]], "Row 4 .*Sort whole rows"),
        (lambda rows: rows[1:], "no header row"),
        (lambda rows: [[*row, row[-1]] for row in rows], "two columns called 'label'"),
    ],
)
def test_an_ambiguous_sheet_is_named_and_nothing_is_recorded(make, path, spoil, message):
    sampler = make()
    sampler.ask(3)
    save(path, spoil(fill(sampler, path, "aba")))
    with pytest.raises(ValueError, match=message):
        sampler.read_sheet(path)
    with pytest.raises(FileExistsError, match="left as it is"):
        sampler.write_sheet(path)
    assert sampler.y.empty


@pytest.mark.parametrize(
    "index",
    [
        pd.MultiIndex.from_product([["a, b", "c"], [1, 2]]),
        pd.date_range("2020-01-01", periods=4, freq="250ms"),
        pd.Index(2**60 + np.arange(4)),
        pd.Index(["7", "07", "=1+1", "NA"]),
    ],
)
@pytest.mark.parametrize("mangled", [False, True])
def test_every_kind_of_id_gets_its_own_label(make, path, index, mangled):
    table = pd.DataFrame({"id": [1.5, 2.5, 3.5, 4.5], "label": 0}, index)
    sampler = make(Pool(table))
    ids = sampler.ask(4).index
    head, *rows = fill(sampler, path, "abcd")
    if path.suffix == ".xlsx" or mangled:
        rows = [["1.15292E+18" if mangled else str(row[0]).lstrip("="), *row[1:]] for row in rows]
    save(path, [head, *rows[::-1]])
    sampler.read_sheet(path)
    assert sampler.y.to_dict() == dict(zip(ids, "abcd", strict=True))


def test_formulas_stay_text_and_a_workbook_lists_the_classes(make, path):
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "bell\x07"]
    sampler = make(Pool(pd.DataFrame({"=x": texts, "n": -1.5})), classes=["=yes", "no"])
    sampler.ask(6)
    sampler.write_sheet(path)
    if path.suffix == ".csv":
        cells = [row[1] for row in load(path)]
        assert sorted(cells) == sorted(["'=x", *(f"'{text}" for text in texts[:-1]), texts[-1]])
        assert load(path)[1][2] == "-1.5"
        return
    book = openpyxl.load_workbook(path)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    [menu] = book.active.data_validations.dataValidation
    assert (menu.formula1, str(menu.sqref)) == ("classes!$A$1:$A$2", "E2:E7")
    assert list(book["classes"].values) == [("=yes",), ("no",)]


def test_running_the_same_script_again_is_safe(make, path, tmp_path):
    def reopen():
        return make(journal=tmp_path / "j")

    reopen().ask(3)
    save(path, fill(reopen(), path, "aba"))
    with pytest.raises(FileExistsError, match="3 answer"):
        reopen().write_sheet(path)
    reopen().read_sheet(path)
    reopen().tell(0, "b")
    reopen().withdraw([1])
    with pytest.warns(UserWarning, match="were withdrawn"):
        reopen().read_sheet(path)
    assert reopen().y.to_dict() == {0: "b", 2: "a"}
    save(path, fill(reopen(), path, "b"))
    reopen().read_sheet(path)
    assert reopen().y.tolist() == ["b", "b", "a"]


def test_a_sheet_from_another_study_is_refused(make, path, tmp_path):
    ours, twin, stranger = make(journal=tmp_path / "a"), make(journal=tmp_path / "b"), make(seed=1)
    for sampler in ours, twin, stranger:
        sampler.ask(3)
    rows = fill(ours, path, "aba")
    for other, sheet in (twin, rows), (stranger, rows), (stranger, without_key(rows)):
        save(path, sheet)
        with pytest.raises(ValueError, match="another study"):
            other.read_sheet(path)


def test_ids_that_look_alike_have_keys_of_their_own(make, path, tmp_path):
    pool = Pool(pd.DataFrame({"x": [1, 2, 3, 4]}, ["1.1", "1.10", "aB3", "Ab3"]))
    sampler = make(pool, journal=tmp_path / "j")
    batch = sampler.ask(4)
    save(path, fill(sampler, path, batch["x"]))
    sampler.read_sheet(path)
    assert sampler.y.to_dict() == batch["x"].to_dict()


@pytest.mark.parametrize("place", ["copy", "beside", "formula"])
def test_answers_in_an_odd_place_are_not_overwritten(make, tmp_path, place):
    sampler, path = make(), tmp_path / "batch.xlsx"
    sampler.ask(1)
    sampler.write_sheet(path)
    book = openpyxl.load_workbook(path)
    sheet = book.copy_worksheet(book.active) if place == "copy" else book.active
    sheet["F2" if place == "beside" else "E2"] = "=B2>0.5" if place == "formula" else "safe"
    book.save(path)
    with pytest.raises(FileExistsError, match="left as it is"):
        sampler.write_sheet(path)


def test_a_sheet_without_keys_restores_no_withdrawn_label(make, path):
    sampler = make()
    sampler.ask(3)
    save(path, without_key(fill(sampler, path, "aba")))
    sampler.read_sheet(path)
    sampler.withdraw(1)
    with pytest.warns(UserWarning, match="were withdrawn"):
        sampler.read_sheet(path)
    assert list(sampler.pending.index) == [1]
