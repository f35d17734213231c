"""The files that repeat one another's facts cannot drift apart."""

import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

import selsamp

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
ON_PYPI = {"pytorch-cpu": "torch", "matplotlib-base": "matplotlib"}


def bounds(lines):
    return {ON_PYPI.get(each.name, each.name): each.specifier for each in map(Requirement, lines)}


def test_the_conda_environment_has_the_books_requirements_and_no_others():
    python, *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    have = bounds(line for line in conda + pip["pip"] if line not in {"pip", "--editable ."})
    need = bounds(PROJECT["dependencies"] + EXTRAS["book"])
    assert have.keys() == need.keys()
    assert [name for name in need if not set(need[name]) <= set(have[name])] == []
    assert python.removeprefix("python=") == PROJECT["requires-python"].removeprefix(">=")


def test_the_citation_and_the_changelog_name_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == selsamp.__version__
    assert f"\n## {selsamp.__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
