import json
import re
from pathlib import Path

from bookbuild.project import Project


def test_the_example_prints_what_it_says_and_resumes(tmp_path, monkeypatch, capsys):
    readme = (Path(__file__).parent.parent / "README.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    asked = []
    for _ in range(2):
        scope = {}
        exec(example, scope)
        scope["sampler"].close()
        asked.append(scope["sampler"].X)
        assert capsys.readouterr().out == example.rpartition("# ")[2]
    assert len(asked[0]) == 60
    assert asked[1].equals(asked[0])


def test_the_headline_figures_are_those_measured():
    root = Path(__file__).parent.parent
    readme = " ".join((root / "README.md").read_text().split())
    results = json.loads((root / "benchmarks/results.json").read_text())
    labels = {row["tasks"]: row for row in results["labels"]["tables"]["summary"]}
    concepts, large, small = (labels[k] for k in ("Concepts", "All large tables", "Small tables"))
    margins, rare = (results[k]["tables"]["summary"][-1] for k in ("margins", "reliability"))
    audits, ratio = results["audits"]["tables"], "error over the mark"
    [worth] = {round(row["worth"]) for row in audits["summary"]}
    cover = int(min(row["least cover (%)"] for row in audits["summary"]))
    for phrase in [
        f"{concepts[ratio]:.2f} of the rival's errors on {concepts['count']} noise-free tasks",
        f"though {concepts['on the worst task']:.2f} on the worst",
        f"{margins['geometric mean']:.2f} of the errors of kriging on {margins['how many']}",
        f"and {margins['highest']:.2f} on the worst",
        f"on {rare['within 10%']} of otbenchmark's {rare['problems']} problems",
        f"{large[ratio]:.2f} of its errors on {large['count']} large tables",
        f"small tables, at {small[ratio]:.2f}",
        f"at least {cover}% of the time on each of {len(audits['tasks'])} tasks",
        f"worth about {worth} random ones",
    ]:
        assert phrase in readme


def test_the_main_result_is_one_that_the_build_must_replicate():
    claims = Project().claims()
    for name in "sg_fits_exponential", "random_fits_inverse":
        assert list(claims[f"threshold.{name}"].verdicts) == ["replicated"]
