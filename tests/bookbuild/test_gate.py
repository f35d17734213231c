import json

import nbformat
import pytest

from bookbuild import cache, site
from bookbuild.__main__ import main
from bookbuild.project import BuildError, Job, read

CRITERIA = "selsamp/study/criteria/toy.yml"


@pytest.fixture
def no_sphinx(monkeypatch):
    monkeypatch.setattr(site, "render", lambda out: [])


def keep_as(job):
    """File the toy's execution under another edition, as if that had been run."""
    notebook = read(Job(job.project, "toy").result)
    cache.record(notebook)["parameters"] = job.parameters()
    job.result.parent.mkdir()
    nbformat.write(notebook, job.result)


def test_a_sphinx_warning_fails_the_build_but_leaves_the_pages(project, edit, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/name")
    edit("book/index.md", "# Front", "# Front\n{doc}`nowhere`")
    edit("notebooks/toy.ipynb", "Some prose", "Newer prose")
    with pytest.raises(BuildError, match="unknown document: 'nowhere'") as caught:
        site.build(project)
    assert str(caught.value).count("WARNING") == 1

    html = project.root / "_build/html"
    front, chapter = (html / "index.html").read_text(), (html / "notebooks/toy.html").read_text()
    assert 'href="notebooks/toy.html#toy.gain"' in front
    assert "a | *b* &lt;i&gt;" in front
    assert "12,300" in front
    for text in 'id="toy.gain"', "Newer prose", "and 1,000 epochs", "Show the solution":
        assert text in chapter
    assert "github.com/owner/name/blob/main/book/index.md" in front
    assert "github.com/owner/name/blob/main/notebooks/toy.ipynb" in chapter
    assert "mybinder.org/v2/gh/owner/name/main?urlpath=lab/tree/notebooks/toy.ipynb" in chapter
    assert "output stderr" not in chapter
    assert read(html / "_sources/notebooks/toy.ipynb") == read(Job(project, "toy").source)


@pytest.mark.usefixtures("no_sphinx")
class TestClaims:
    def test_a_listed_verdict_passes_and_is_written_down(self, project):
        site.build(project)
        [row] = json.loads((project.root / "_build/claims.json").read_text())
        expected = {
            "id": "toy.gain",
            "chapter": "toy",
            "paper": "Lower",
            "ours": -2.5,
            "interval": [-2.75, -2.25],
            "criterion": {"below": 0},
            "verdict": "replicated",
        }
        assert expected.items() <= row.items()

    def test_an_unlisted_verdict_fails(self, project, edit):
        edit(CRITERIA, "below", "above")
        with pytest.raises(SystemExit, match=r"toy\.gain is 'not replicated'"):
            main(["site"], project)

    def test_an_unmeasured_claim_fails(self, project, edit):
        extra = "- {id: toy.other, claim: a, paper: b, measure: c, criterion: {below: 0}}\n"
        edit(CRITERIA, "- id", extra + "- id")
        with pytest.raises(BuildError, match=r"toy\.other is measured 0 times"):
            site.build(project)

    def test_a_claim_without_a_criterion_fails(self, project, edit):
        edit(CRITERIA, "toy.gain", "toy.renamed")
        with pytest.raises(BuildError, match=r"toy\.gain is measured but is in no criteria file"):
            site.build(project)

    def test_a_stale_chapter_is_never_rendered(self, project, edit):
        edit("selsamp/used.py", "-2.5", "2.5")
        with pytest.raises(BuildError, match="Execute these chapters first: toy"):
            site.build(project)

    def test_a_preview_marks_any_verdict_as_a_draft(self, project, edit):
        keep_as(Job(project, "toy", draft=True))
        edit(CRITERIA, "below", "above")
        site.build(project, draft=True)
        src = project.root / "_build/preview/src"
        for name in "notebooks/toy.ipynb", "_generated/claims/a-part.md", "_generated/tally.md":
            assert "draft: not replicated" in (src / name).read_text()
        assert not (project.root / "_build/claims.json").exists()


def test_verify_resumes_and_fails_on_the_seed_that_changes_a_verdict(project, edit, capsys):
    for seed in 1, 2:
        keep_as(Job(project, "toy", seed=seed))
    with pytest.raises(SystemExit, match=r"^Seed 3: toy\.gain is 'not replicated'"):
        main(["verify", "toy"], project)
    printed = capsys.readouterr().out
    assert printed.count("executing") == 1
    assert "seed 3: not replicated. 0.5 (0.25 to 0.75)" in printed

    edit(CRITERIA, "[replicated]", "[replicated, not replicated]")
    main(["verify"], project)
    assert "executing" not in capsys.readouterr().out

    edit(CRITERIA, "  verdicts:", "  seeds: [replicated, replicated, replicated]\n  verdicts:")
    with pytest.raises(SystemExit, match=r"^Seed 3: .* but its `seeds` say 'replicated'\.$"):
        main(["verify"], project)
