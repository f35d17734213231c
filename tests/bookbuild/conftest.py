"""A toy checkout with one chapter, executed once for real and copied for each test."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bookbuild.execute import execute
from bookbuild.project import Job, Project

EXPERIMENT = """
import json, subprocess, sys
from selsamp.used import GAIN
subprocess.run([sys.executable, "-c", "import selsamp.worker"], check=True)
print("a progress bar", file=sys.stderr)
value = GAIN + seed
record = {"claim": "toy.gain", "parts": json.dumps({"": [value, value - 0.25, value + 0.25]})}
display({"text/html": "box"}, metadata={"selsamp": record}, raw=True)
display({"text/html": ""}, metadata={"selsamp": {"note": "cap", "text": "1,000"}}, raw=True)
say = print
"""
STAMP = {"commit": "abc", "date": "2000-01-01", "hardware": "a loom", "software": "cards"}
ROWS = [{"Name": "a | *b* <i>", "Rate (1/s)": 12345.678}, {"Name": "c", "Rate (1/s)": None}]
FILES = {
    "_toc.yml": """
format: jb-book
root: index
parts: [{caption: A part, chapters: [{file: notebooks/toy}]}]
""",
    "book/index.md": """# Front
```{include} _generated/claims/a-part.md
```
```{include} _generated/bench/speed-rates.md
```
""",
    "book/references.bib": "",
    "book/_static/favicon.svg": "<svg/>",
    "book/rerun.md": "---\norphan: true\n---\n# Rerun",
    "benchmarks/results.json": json.dumps({"speed": {"stamp": STAMP, "tables": {"rates": ROWS}}}),
    "selsamp/__init__.py": "",
    "selsamp/used.py": '"""Used."""\nGAIN = -2.5\n',
    "selsamp/worker.py": "LOADED = 1\n",
    "selsamp/unused.py": "LOADED = 0\n",
    "selsamp/study/criteria/toy.yml": """
- id: toy.gain
  claim: Error falls
  paper: Lower
  measure: a difference
  criterion: {below: 0}
  verdicts: [replicated]
""",
}


@pytest.fixture(scope="session")
def executed(tmp_path_factory):
    root = tmp_path_factory.mktemp("toy")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    shutil.copy(Project().root / "_config.yml", root)
    cells = [
        new_markdown_cell("# Toy\nAn opening."),
        new_code_cell("seed = 0\nruns = 24", metadata={"tags": ["parameters"]}),
        new_code_cell(EXPERIMENT),
        new_code_cell("say('Some prose, and {{cap}} epochs.')", metadata={"tags": ["prose"]}),
        new_code_cell("6 * 7", metadata={"tags": ["solution"]}),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    (root / "notebooks").mkdir()
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, root / "notebooks/toy.ipynb")
    execute([Job(Project(root), "toy")])
    return root


@pytest.fixture
def project(executed, tmp_path):
    return Project(Path(shutil.copytree(executed, tmp_path / "toy")))


@pytest.fixture
def edit(project):
    def replace(name, old, new):
        text = (project.root / name).read_text()
        assert old in text
        (project.root / name).write_text(text.replace(old, new))

    return replace
