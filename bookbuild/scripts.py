"""A Sphinx extension that drops repeated inline scripts, whose second copy is a syntax error."""

from typing import Any

from sphinx.application import Sphinx


def once(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    scripts = context["script_files"]
    scripts[:] = {each.filename or each.attributes.get("body"): each for each in scripts}.values()


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", once, priority=900)
    return {"parallel_read_safe": True}
