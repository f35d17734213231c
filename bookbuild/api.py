"""A Sphinx extension that leaves the fields of named tuples out of the API reference."""

from sphinx.application import Sphinx


def skip(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    """Skip a member whose only docstring is Python's own. None leaves the choice to autodoc."""
    return (member.__doc__ or "").startswith("Alias for field number") or None


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-skip-member", skip)
    return {"parallel_read_safe": True}
