"""Turns a chapter's source and its kept execution into the notebook that Sphinx renders."""

from nbformat import NotebookNode

from bookbuild import gate
from bookbuild.project import Job, code_cells, read
from selsamp.study.claims import box
from selsamp.study.verdicts import Claim

LONG = 18  # lines of code


def page(job: Job, claims: dict[str, Claim]) -> NotebookNode:
    """Today's prose, tags and claims around the kept outputs, less warnings and progress bars."""
    notebook = read(job.source)
    for cell, executed in zip(code_cells(notebook), code_cells(read(job.result)), strict=True):
        cell.execution_count = executed.execution_count
        cell.outputs = [output for output in executed.outputs if not _is_noise(output)]
        for output in cell.outputs:
            _keep_as_text(output)
        _fold(cell)
    for output, record in gate.marked(notebook, "claim"):
        output.data["text/html"] = box(gate.judge(record, claims), job.draft)
    return notebook


def _is_noise(output: NotebookNode) -> bool:
    is_widget = "application/vnd.jupyter.widget-view+json" in output.get("data", {})
    return is_widget or output.get("name") == "stderr"


def _keep_as_text(output: NotebookNode) -> None:
    """Quote a noted number, which MyST would otherwise evaluate: 0.10 to 0.1, 1,000 to (1, 0)."""
    if glue := output.get("metadata", {}).get("scrapbook"):
        key = f"{glue['mime_prefix']}text/plain"
        output.data[key] = repr(output.data[key])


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
