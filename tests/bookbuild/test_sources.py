"""What the book's own sources must obey, checked without executing them."""

import re

import pytest

from bookbuild.project import Job, Project, code_cells, read
from selsamp.study.intervals import exact
from selsamp.study.verdicts import CRITERIA, VERDICTS, read_claims, verdict

PROJECT = Project()


def test_every_notebook_is_a_chapter():
    notebooks = PROJECT.root.glob("notebooks/*.ipynb")
    assert sorted(path.stem for path in notebooks) == sorted(PROJECT.chapters())


@pytest.mark.parametrize("chapter", PROJECT.chapters())
def test_a_chapter_has_parameters_and_solutions_but_no_outputs(chapter):
    job = Job(PROJECT, chapter)
    cells = code_cells(read(job.source))
    assert job.parameters()["seed"] == 0
    own = [cell for cell in cells if "recipe" not in cell.metadata.get("tags", [])]
    assert any("start(seed, runs)" in cell.source for cell in own[:3])
    assert sum("solution" in cell.metadata.get("tags", []) for cell in cells) >= 2
    assert not any(cell.outputs for cell in cells)


@pytest.mark.parametrize("path", sorted(CRITERIA.glob("*.yml")), ids=lambda path: path.stem)
def test_a_claim_can_be_judged_and_argues_one_verdict_or_two(path):
    for claim in read_claims(path).values():
        assert claim.id.startswith(f"{path.stem}.")
        assert claim.source in ("paper", "ours"), claim.id
        assert 1 <= len(claim.verdicts) <= 2, claim.id
        assert not {"replicated", "not replicated"} <= set(claim.verdicts), claim.id
        assert set(claim.verdicts) <= set(VERDICTS), claim.id
        for part, value in claim.criterion.items():
            criterion = claim.criterion_of(part if isinstance(value, dict) else "")
            assert verdict(exact(0), criterion) != "inconclusive"


def test_the_page_of_departures_includes_every_fragment():
    page = (PROJECT.root / "book/departures.md").read_text()
    fragments = [path.name for path in PROJECT.root.glob("book/departures/*.md")]
    assert [name for name in fragments if f"{{include}} departures/{name}" not in page] == []


@pytest.mark.parametrize("chapter", PROJECT.chapters())
def test_prose_reads_properly_in_jupyter(chapter):
    path = Job(PROJECT, chapter).source
    for cell in read(path).cells:
        assert not re.search(r"\{(doc|ref|glue\S*|cite\S*)\}`|```\{", cell.source)
        assert cell.cell_type == "code" or not re.search(r"\{\{[\w-]+\}\}", cell.source)
        for link in re.findall(r"\]\(([\w./]+\.(?:md|ipynb))", cell.source):
            assert (path.parent / link).exists(), link
        if "solution" in cell.metadata.get("tags", []):
            assert cell.source.startswith("# Solution")


@pytest.mark.parametrize(
    "path",
    [PROJECT.root / "book/rerun.md", *sorted(PROJECT.root.glob("book/guide/*.md"))],
    ids=lambda path: path.stem,
)
def test_the_guide_reads_properly_in_a_checkout(path):
    text = path.read_text(encoding="utf-8")
    assert not re.search(r"\{(doc|ref|cite\S*)\}`|```\{", text)
    for link in re.findall(r"\]\(([\w./]+\.(?:md|ipynb))", text):
        assert (path.parent / link).exists(), link


def test_the_start_page_lists_the_chapters_in_order():
    [cell] = read(PROJECT.root / "start.ipynb").cells
    assert re.findall(r"\(notebooks/(\w+)\.ipynb\)", cell.source) == PROJECT.chapters()
