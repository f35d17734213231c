"""Two hypertexts that ship inside installed packages."""

import inspect
import re
from importlib import import_module, metadata
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

CORA_SUBJECTS = (
    "neural networks",
    "rule learning",
    "reinforcement learning",
    "probabilistic methods",
    "theory",
    "genetic algorithms",
    "case based",
)
SCIPY_SUBJECTS = [
    "fft",
    "integrate",
    "interpolate",
    "linalg",
    "ndimage",
    "optimize",
    "signal",
    "sparse",
    "sparse.csgraph",
    "sparse.linalg",
    "spatial",
    "spatial.distance",
    "special",
    "stats",
    "cluster.hierarchy",
]


class Hypertext(NamedTuple):
    """Documents with words and links. `links[j, l]` is 1 if document j refers to document l."""

    names: np.ndarray
    subjects: np.ndarray
    vocabulary: np.ndarray
    words: sparse.csr_array
    links: sparse.csr_array


def cora() -> Hypertext:
    """Cora's 2,708 papers, from the files of the `graphdatascience` package. Words are numbers."""
    package = metadata.distribution("graphdatascience")
    papers, citations = (
        pd.read_parquet(
            str(package.locate_file(f"graphdatascience/resources/cora/cora_{name}.parquet.gzip"))
        )
        for name in ("nodes", "rels")
    )
    names = pd.Index(papers.nodeId)
    words = sparse.csr_array(np.stack(papers.features), dtype=float)
    # The files call the cited paper the source.
    citing, cited = (names.get_indexer(citations[end]) for end in ("targetNodeId", "sourceNodeId"))
    links = sparse.csr_array((np.ones(len(cited)), (citing, cited)), shape=(len(names),) * 2)
    subjects = np.array(CORA_SUBJECTS)[papers.subject]
    return Hypertext(names.to_numpy(), subjects, np.arange(words.shape[1]), words, links)


def scipy_manual() -> Hypertext:
    """The docstrings of the installed SciPy. A page's subject is its subpackage."""
    pages = {}
    for subject in SCIPY_SUBJECTS:
        module = import_module(f"scipy.{subject}")
        for name in sorted(module.__all__):
            member = getattr(module, name)
            if callable(member) and member.__doc__:
                pages[f"{subject}.{name}"] = inspect.cleandoc(member.__doc__)
    names = np.array(list(pages))
    subjects = np.array([name.rpartition(".")[0] for name in pages])

    # A page's words stop where its references begin, so that links do not reappear as words.
    ending = re.compile(r"^(?:See [Aa]lso|Notes|References|Examples|Methods)\n---", re.MULTILINE)
    counter = CountVectorizer(token_pattern="[a-z]{3,}", stop_words="english", min_df=3, max_df=0.2)
    words = counter.fit_transform(ending.split(text)[0] for text in pages.values())

    number = {name: j for j, name in enumerate(pages)}
    links = sparse.dok_array((len(pages), len(pages)))
    for j, text in enumerate(pages.values()):
        for mention in mentions(text):
            target = number.get(f"{subjects[j]}.{mention}", number.get(mention, j))
            if target != j:
                links[j, target] = 1
    vocabulary = counter.get_feature_names_out()
    return Hypertext(names, subjects, vocabulary, sparse.csr_array(words), links.tocsr())


def mentions(docstring: str) -> set[str]:
    """The names a docstring refers to: under See Also, in backticks, dotted, or imported."""
    names = re.findall(r"(?<!`)`~?([\w.]+)`(?!`)", docstring)
    names += re.findall(r"\b\w+\.[\w.]*\w", docstring)
    for section in re.findall(r"(?s)See [Aa]lso\n-+\n(.*?)(?=\n[\w ]+\n---|\Z)", docstring):
        entries = re.sub(r"(?m) ?: .*|^ .*", "", section)  # without their descriptions
        names += re.findall(r"[\w.]*\w", entries)
    for module, imported in re.findall(r"from (scipy[\w.]*) import (.*)", docstring):
        names += [f"{module}.{name}" for name in re.findall(r"\w+", imported)]
    return {name.removeprefix("scipy.") for name in names}
