"""A Sphinx extension that cites every author, since three papers are "Cohn et al., 1994"."""

from dataclasses import dataclass, field

from sphinx.application import Sphinx
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle


@dataclass
class EveryAuthor(AuthorYearReferenceStyle):
    person: PersonStyle = field(default_factory=lambda: PersonStyle(other=None))


def setup(app: Sphinx) -> dict[str, bool]:
    register_plugin("sphinxcontrib.bibtex.style.referencing", "every_author", EveryAuthor)
    return {"parallel_read_safe": True}
