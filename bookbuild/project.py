"""Where the book's sources are, and the editions in which its chapters are executed."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode
from papermill import inspect_notebook

from selsamp.study.verdicts import Claim, read_claims


class BuildError(Exception):
    """Something that the author must mend. It is reported without a traceback."""


@dataclass(frozen=True)
class Project:
    """A checkout."""

    root: Path = Path(__file__).parent.parent

    def parts(self) -> dict[str, list[str]]:
        """The names of the notebooks in each part of the table of contents."""
        toc = yaml.safe_load((self.root / "_toc.yml").read_text(encoding="utf-8"))
        return {
            part["caption"]: [
                entry["file"].removeprefix("notebooks/")
                for entry in part["chapters"]
                if entry["file"].startswith("notebooks/")
            ]
            for part in toc["parts"]
        }

    def chapters(self) -> list[str]:
        """The names of all notebooks, in reading order."""
        return [name for names in self.parts().values() for name in names]

    def claims(self) -> dict[str, Claim]:
        """Every claim that has a criterion."""
        files = sorted(self.root.glob("selsamp/study/criteria/*.yml"))
        return {id: claim for path in files for id, claim in read_claims(path).items()}


@dataclass(frozen=True)
class Job:
    """One execution of a chapter: as written, as a quick draft, or under another seed."""

    project: Project
    chapter: str
    draft: bool = False
    seed: int | None = None

    @property
    def edition(self) -> str:
        return "preview" if self.draft else "book" if self.seed is None else f"seed{self.seed}"

    @property
    def source(self) -> Path:
        path = self.project.root / "notebooks" / f"{self.chapter}.ipynb"
        if not path.exists():
            names = ", ".join(sorted(each.stem for each in path.parent.glob("*.ipynb")))
            raise BuildError(f"There is no chapter {self.chapter!r}. Choose from: {names}.")
        return path

    @property
    def result(self) -> Path:
        return self.project.root / "_build" / "runs" / self.edition / self.source.name

    def parameters(self) -> dict[str, int]:
        """The seed and the number of runs. A draft makes a sixth of the runs, and at least two."""
        written = inspect_notebook(self.source)
        if not {"seed", "runs"} <= written.keys():
            raise BuildError(f"{self.source.name} needs a `parameters` cell with seed and runs.")
        seed, runs = (int(written[name]["default"]) for name in ("seed", "runs"))
        return {
            "seed": seed if self.seed is None else self.seed,
            "runs": min(runs, max(2, round(runs / 6))) if self.draft else runs,
        }


def read(path: Path) -> NotebookNode:
    """A notebook."""
    return nbformat.read(path, as_version=4)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The code cells that the author wrote, less those that only show prose."""
    return [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code"
        and not {"injected-parameters", "prose"} & set(cell.metadata.get("tags", []))
    ]
