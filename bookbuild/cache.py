"""Decides whether a kept execution still stands.

It stands while its code cells, its parameters, the numerical libraries and the package modules
that it loaded are unchanged. Prose, tags, comments in the package and claims do not count: the
build takes them from the sources, and judges the kept estimates afresh.
"""

import ast
import hashlib
from functools import cache
from importlib.metadata import version
from typing import Any

from nbformat import NotebookNode

from bookbuild.project import Job, code_cells, read

LIBRARIES = (
    "numpy scipy pandas scikit-learn scikit-image torch numba joblib matplotlib seaborn "
    "pandapower lightsim2grid skrub"
)


@cache
def versions() -> dict[str, str]:
    """The libraries that results depend on."""
    return {name: version(name) for name in LIBRARIES.split()}


def snapshot(job: Job) -> dict[str, Any]:
    """All that the job could depend on, as it is now."""
    cells = code_cells(read(job.source))
    code = [(cell.source, "raises-exception" in cell.metadata.get("tags", [])) for cell in cells]
    verbatim = any("getsource" in cell.source for cell in cells)  # the page shows package source
    modules = {}
    for path in sorted((job.project.root / "selsamp").rglob("*.py")):
        name = ".".join(path.relative_to(job.project.root).with_suffix("").parts)
        text = path.read_text(encoding="utf-8")
        modules[name.removesuffix(".__init__")] = _digest(text if verbatim else _behaviour(text))
    return {
        "code": _digest(repr(code)),
        "parameters": job.parameters(),
        "versions": versions(),
        "modules": modules,
    }


def changes(job: Job) -> list[str]:
    """Why the job must be executed. Empty if the kept execution stands."""
    if not job.result.exists():
        return ["not yet executed"]
    then, now = record(read(job.result)), snapshot(job)
    changed = [key for key in ("code", "parameters", "versions") if then[key] != now[key]]
    changed += [name for name, was in then["modules"].items() if now["modules"].get(name) != was]
    return [f"{what} changed" for what in changed]


def record(executed: NotebookNode) -> dict[str, Any]:
    """What an executed notebook depended on, and what it cost."""
    return executed.metadata["bookbuild"]


@cache
def _behaviour(source: str) -> str:
    """A module without its comments, docstrings and layout."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # only a chapter that loads this module should fail
        return source
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return ast.dump(tree)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
