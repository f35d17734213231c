"""A Sphinx extension that serves MathJax from the site, copying only the parts that it loads."""

import shutil
from importlib.resources import files
from pathlib import Path

from sphinx.application import Sphinx


def copy(app: Sphinx, _: Exception | None) -> None:
    source = Path(str(files("sphinx-mathjax-offline"))) / "static/mathjax"
    target = Path(app.outdir) / "_static/mathjax"
    for folder in "input/tex/extensions", "output/chtml":
        shutil.copytree(source / folder, target / folder, dirs_exist_ok=True)
    shutil.copy(source / "tex-chtml.js", target)


def setup(app: Sphinx) -> dict[str, bool]:
    app.set_html_assets_policy("always")  # Sphinx cannot see the maths in captions and claims
    app.connect("build-finished", copy)
    return {"parallel_read_safe": True}
