import pytest

from bookbuild import cache
from bookbuild.execute import execute
from bookbuild.project import BuildError, Job, read

NOTEBOOK, CRITERIA = "notebooks/toy.ipynb", "selsamp/study/criteria/toy.yml"


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (NOTEBOOK, "Some prose", "Other prose", []),
        (NOTEBOOK, '"solution"', '"hide-input"', []),
        (CRITERIA, "[replicated]", "[partly]", []),
        ("selsamp/unused.py", "0", "1", []),
        ("selsamp/used.py", '"""Used."""', '"""Reworded."""  # and commented', []),
        (NOTEBOOK, "6 * 7", "6 * 8", ["code changed"]),
        (NOTEBOOK, "runs = 24", "runs = 12", ["code changed", "parameters changed"]),
        ("selsamp/used.py", "-2.5", "2.5", ["selsamp.used changed"]),
        ("selsamp/worker.py", "1", "2", ["selsamp.worker changed"]),
    ],
)
def test_only_what_a_chapter_ran_puts_it_out_of_date(project, edit, name, old, new, expected):
    edit(name, old, new)
    assert cache.changes(Job(project, "toy")) == expected


def test_a_new_library_version_puts_it_out_of_date(project, monkeypatch):
    newer = cache.versions() | {"numpy": "99"}
    monkeypatch.setattr(cache, "versions", lambda: newer)
    assert cache.changes(Job(project, "toy")) == ["versions changed"]


def test_comments_count_where_a_chapter_shows_source(project, edit):
    edit(NOTEBOOK, "6 * 7", "inspect.getsource(f)")
    before = cache.snapshot(Job(project, "toy"))
    edit("selsamp/used.py", "Used", "Reworded")
    assert cache.snapshot(Job(project, "toy")) != before


def test_a_standing_result_is_not_executed_again(project):
    job = Job(project, "toy")
    before = job.result.read_bytes()
    execute([job])
    assert job.result.read_bytes() == before
    assert min(cache.record(read(job.result))["cost"].values()) > 0


def test_a_failing_cell_fails_the_build_and_is_not_kept(project, edit):
    edit(NOTEBOOK, "from selsamp.used import GAIN", "1 / 0")
    with pytest.raises(BuildError, match=r"(?s)toy \(book\) failed.*ZeroDivisionError"):
        execute([Job(project, "toy")])
    assert cache.changes(Job(project, "toy"))


@pytest.mark.parametrize(("runs", "drafted"), [(24, 4), (6, 2), (1, 1)])
def test_a_draft_has_fewer_runs_and_its_own_cache(project, edit, runs, drafted):
    edit(NOTEBOOK, "runs = 24", f"runs = {runs}")
    draft = Job(project, "toy", draft=True)
    assert draft.parameters() == {"seed": 0, "runs": drafted}
    assert cache.changes(draft) == ["not yet executed"]


def test_an_unknown_chapter_is_refused_with_the_known_ones(project):
    with pytest.raises(BuildError, match=r"no chapter 'tyo'.*toy"):
        execute([Job(project, "tyo")])
