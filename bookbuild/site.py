"""Stages the book's sources with the executed chapters, and renders them with Jupyter Book."""

import os
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path
from typing import Any

import nbformat
import yaml

from bookbuild import cache, gate, includes
from bookbuild.pages import notes, page
from bookbuild.project import BuildError, Job, Project, read
from selsamp import __version__

DRAFT = "A preview, built from a sixth of the runs. Its figures and verdicts are drafts."
FOOTER = f"selsamp {__version__}, under the MIT licence."


def build(project: Project, draft: bool = False) -> Path:
    """Render the site from the kept executions, and return its front page.

    Fails on a Sphinx warning, an unmeasured claim or, unless it is a draft, an unlisted verdict.
    """
    jobs = [Job(project, name, draft) for name in project.chapters()]
    if stale := [job.chapter for job in jobs if cache.changes(job)]:
        raise BuildError(f"Execute these chapters first: {', '.join(stale)}.")
    out = project.root / "_build" / ("preview" if draft else "")
    findings = stage(project, jobs, out, draft)
    complaints = render(out)
    for job in jobs:  # a reader downloads the notebook as written, ready to run
        if (download := out / "html/_sources/notebooks" / job.source.name).exists():
            shutil.copy(job.source, download)
    if (out / "html").exists():
        shutil.copy(out / "claims.json", out / "html")
    complaints += gate.miscounted(findings, project.claims())
    if not draft:
        complaints += gate.unlisted(findings)
    if complaints:
        raise BuildError("\n".join(complaints))
    return out / "html/index.html"


def stage(project: Project, jobs: list[Job], out: Path, draft: bool) -> gate.Findings:
    """Write `out`/src and `out`/claims.json."""
    src = out / "src"
    shutil.rmtree(src, ignore_errors=True)
    shutil.copytree(project.root / "book", src)
    for path in src.glob("*/*.md"):  # links are written for the checkout, where Jupyter opens them
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("](../../notebooks/", "](../notebooks/"), encoding="utf-8")
    shutil.copy(project.root / "_toc.yml", src)
    config = yaml.safe_load((project.root / "_config.yml").read_text(encoding="utf-8"))
    if draft:
        config["html"]["announcement"] = DRAFT
    config["html"]["extra_footer"] = FOOTER
    noted = {
        key.replace("-", "_"): text for job in jobs for key, text in notes(read(job.result)).items()
    }
    config["sphinx"]["config"]["myst_substitutions"] = noted | {"version": __version__}
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        _link(config, f"https://github.com/{repository}")
    (src / "_config.yml").write_text(yaml.safe_dump(config))

    claims = project.claims()
    (src / "notebooks").mkdir()
    for job in jobs:
        nbformat.write(page(job, claims), src / "notebooks" / job.source.name)
    findings = gate.gather(jobs, claims)
    (out / "claims.json").write_text(gate.as_json(findings))
    for name, text in chain(
        includes.claims(project, findings, draft),
        includes.figures(jobs),
        includes.benchmarks(project),
        includes.provenance(jobs),
    ):
        path = src / "_generated" / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n", encoding="utf-8")
    return findings


def _link(config: dict[str, Any], url: str) -> None:
    """Add buttons for each page's source, and for Binder, which installs environment.yml."""
    config["repository"] = {"url": url, "branch": "main"}
    config["html"]["use_repository_button"] = True
    config["launch_buttons"] = {
        "binderhub_url": "https://mybinder.org",
        "notebook_interface": "jupyterlab",
    }
    sphinx = config["sphinx"]["config"]
    sphinx["html_theme_options"]["use_source_button"] = True
    folder = "{{ '' if file_name.startswith('notebooks/') else 'book/' }}"
    sphinx["html_context"] |= {
        "edit_page_provider_name": "GitHub",
        "edit_page_url_template": f"{url}/edit/main/{folder}{{{{ file_name }}}}",
    }


def render(out: Path) -> list[str]:
    """Render `out`/src to `out`/html from nothing, so that no warning hides in Sphinx's cache."""
    work = out / "sphinx"
    for folder in work, out / "html":
        shutil.rmtree(folder, ignore_errors=True)
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    options = ["--path-output", str(work), "--warningiserror", "--keep-going", "--quiet"]
    command = [*jupyter_book, "build", str(out / "src"), *options]
    home = Path(__file__).parent.parent  # where _config.yml finds its extensions
    done = subprocess.run(command, cwd=home, capture_output=True, text=True, check=False)
    if (work / "_build/html").exists():
        (work / "_build/html").rename(out / "html")
    if done.returncode:
        return [f"Sphinx complains:\n{done.stderr.partition('Traceback')[0] or done.stderr}"]
    return []
