"""Turns a chapter's source and its kept execution into the notebook that Sphinx renders."""

import ast
import itertools
import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from bookbuild import cache, gate
from bookbuild.project import BuildError, Job, code_cells, read
from selsamp.study.claims import box
from selsamp.study.outputs import filled
from selsamp.study.verdicts import Claim

LONG = 18  # lines of code


def page(job: Job, claims: dict[str, Claim]) -> NotebookNode:
    """Today's prose, tags and claims around the kept outputs, less warnings and progress bars."""
    notebook, executed, numbers = read(job.source), read(job.result), itertools.count(1)
    for cell, run in zip(code_cells(notebook), code_cells(executed), strict=True):
        cell.execution_count = run.execution_count
        cell.outputs = [output for output in run.outputs if not _is_noise(output)]
        for data in (
            output.data for output in cell.outputs if "text/html" in output.get("data", {})
        ):
            if 'download="data.csv"' in data["text/html"]:
                name = f'download="{job.chapter}-{next(numbers)}.csv"'
                data["text/html"] = data["text/html"].replace('download="data.csv"', name)
        _fold(cell)
    for output, record in gate.marked(notebook, "claim"):
        output.data["text/html"] = box(gate.judge(record, claims), job.draft, _departures(job))
    quoted = notes(executed)
    notebook.cells = [_prose(cell, quoted, job) for cell in notebook.cells]
    seconds = cache.record(executed)["cost"]["cpu"]
    cost = f"{seconds / 60:.0f} minutes" if seconds > 90 else f"{seconds:.0f} seconds"
    line = f"*This chapter took {cost} of processor time. [Run it yourself](../rerun.md).*"
    notebook.cells[0].source = notebook.cells[0].source.replace("\n", f"\n\n{line}\n", 1)
    return notebook


def notes(executed: NotebookNode) -> dict[str, str]:
    """The numbers that a chapter kept for prose to quote."""
    return {record["note"]: record["text"] for _, record in gate.marked(executed, "note")}


def _prose(cell: NotebookNode, quoted: dict[str, str], job: Job) -> NotebookNode:
    """A `say` cell becomes Markdown. Links follow the pages, which the site has at its root."""
    if "prose" in cell.metadata.get("tags", []):
        text = ast.literal_eval(cell.source.strip().removeprefix("say"))
        try:
            cell = new_markdown_cell(filled(text.strip(), quoted), id=cell.id)
        except KeyError as error:
            raise BuildError(f"{job.chapter} quotes {error}, which it does not note.") from None
    if cell.cell_type == "markdown":
        cell.source = cell.source.replace("](../book/", "](../")
    return cell


def _departures(job: Job) -> str:
    """A link to the section of the departures that names this chapter."""
    for path in job.project.root.glob("book/departures/*.md"):
        if re.search(
            rf"^\(departures-{job.chapter}\)=", path.read_text(encoding="utf-8"), re.MULTILINE
        ):
            return f'<br><a href="../departures.html#departures-{job.chapter}">Our guesses here</a>'
    return ""


def _is_noise(output: NotebookNode) -> bool:
    is_widget = "application/vnd.jupyter.widget-view+json" in output.get("data", {})
    is_note = "note" in output.get("metadata", {}).get("selsamp", {})
    return is_widget or is_note or output.get("name") == "stderr"


def _fold(cell: NotebookNode) -> None:
    tags = cell.metadata.setdefault("tags", [])
    if "solution" in tags:
        cell.metadata.tags = [tag for tag in tags if tag != "hide-input"] + ["hide-cell"]
        cell.metadata.mystnb = {
            "code_prompt_show": "Show the solution",
            "code_prompt_hide": "Hide the solution",
        }
    elif _is_detail(cell.source) and not {"hide-input", "show-input"} & set(tags):
        tags.append("hide-input")


def _is_detail(code: str) -> bool:
    """Long code, or a check, whose verdict's box says all that the code would."""
    return len(code.splitlines()) > LONG or code.startswith("check(")
