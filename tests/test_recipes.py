"""The cells that the how-to chapters invite a reader to copy."""

import ast

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bookbuild.project import Job, Project, code_cells, read


def recipe(chapter):
    cells = code_cells(read(Job(Project(), chapter).source))
    return "\n".join(cell.source for cell in cells if "recipe" in cell.metadata.get("tags", []))


def run(code):
    exec(code, scope := {})
    scope["sampler"].close()
    return scope["sampler"]


@pytest.mark.parametrize("chapter", ["simulator", "table"])
def test_a_recipe_needs_only_the_core(chapter):
    nodes = ast.walk(ast.parse(recipe(chapter)))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert modules <= {"math", "pathlib", "selsamp"}


def test_the_simulators_recipe_buys_nothing_the_second_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = run(recipe("simulator")), run(recipe("simulator"))
    assert second.X.equals(first.X)
    assert (
        (tmp_path / "ship.jsonl").read_text().count('"call"') == len(pd.read_csv("ship.csv")) == 180
    )


def test_the_tables_recipe_labels_a_small_file_to_its_end(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"mass": np.arange(25.0), "isle": ["a", "b", None, "a", "b"] * 5}).to_csv(
        "penguins.csv", index=False
    )
    for labelled in 0, 10, 20, 25:
        assert len(run(recipe("table")).y) == len(run(recipe("table")).y) == labelled
        book = openpyxl.load_workbook("batch.xlsx")
        for row in book.active.iter_rows(min_row=2):
            row[-1].value = "Male" if row[1].value > 12 else "female"
        book.save("batch.xlsx")
    assert pd.read_csv("penguins-labelled.csv")["label"].tolist() == ["female"] * 13 + ["male"] * 12
