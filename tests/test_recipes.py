"""The code that the manual and the how-to chapters invite a reader to copy."""

import ast
import re

import matplotlib.pyplot as plt
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from bookbuild.project import Job, Project, code_cells, read
from selsamp.storage.study import Study

ROOT = Project().root
PAGES = {
    str(path.relative_to(ROOT)): blocks
    for pattern in ("README.md", "book/rerun.md", "book/guide/*.md", "book/reference/*.md")
    for path in sorted(ROOT.glob(pattern))
    if (blocks := re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL))
}
#: These pages run experiments on toys, and hold no labels of the reader's.
TOYS = ("book/reference/", "book/guide/studies.md")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SELSAMP_JOBS", "1")
    yield
    plt.close("all")


@pytest.fixture
def bought(monkeypatch):
    """The ids of all points that are asked or audited, by any sampler."""
    ids, enter = [], Study.enter

    def counting(study, role, points, **details):
        ids.extend(points.ids if role != "add" else [])
        enter(study, role, points, **details)

    monkeypatch.setattr(Study, "enter", counting)
    return ids


@pytest.mark.parametrize("page", PAGES)
def test_a_page_runs_as_copied_and_again_buys_and_loses_nothing(page, bought, tmp_path):
    def script():
        scope = {"__name__": "__main__"}
        for block in PAGES[page]:
            exec(block, scope)
        return {path: path.read_text() for path in tmp_path.glob("*.jsonl")}

    first = script()
    if not page.startswith(TOYS):
        assert bool(first) == bool(bought)
        bought.clear()
        second = script()
        assert bought == []
        assert all(second[path].startswith(text) for path, text in first.items())


def recipe(chapter):
    cells = code_cells(read(Job(Project(), chapter).source))
    return "\n".join(cell.source for cell in cells if "recipe" in cell.metadata.get("tags", []))


def run(code):
    exec(code, scope := {})
    scope["sampler"].close()
    return scope["sampler"]


@pytest.mark.parametrize("chapter", ["simulator", "table", "margins"])
def test_a_recipe_needs_only_the_core(chapter):
    nodes = ast.walk(ast.parse(recipe(chapter)))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert modules <= {"math", "pathlib", "scipy", "selsamp"}


def test_the_simulators_recipe_buys_nothing_the_second_time(tmp_path):
    first, second = run(recipe("simulator")), run(recipe("simulator"))
    assert second.X.equals(first.X)
    assert (
        (tmp_path / "ship.jsonl").read_text().count('"call"') == len(pd.read_csv("ship.csv")) == 180
    )


def test_the_margins_recipe_finds_the_chance_of_failure_and_buys_nothing_again(bought):
    exec(recipe("margins"), {})
    bought.clear()
    exec(recipe("margins"), scope := {})
    exact = stats.norm.sf(np.log(3.2) / np.hypot(0.1, 0.2))
    assert scope["study"].shares().loc[False, "value"] == pytest.approx(exact, rel=0.15)
    assert bought == []


def test_the_tables_recipe_labels_a_small_file_to_its_end():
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
