"""The joint model of words and links, as a scikit-learn transformer."""

import warnings
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, check_array, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from selsamp.companions.links.em import expect, maximise


class JointTopicModel(TransformerMixin, BaseEstimator):
    """Explain each document's words and outgoing links by one mixture of topics.

    Each document's word counts, and its link counts, are scaled to sum to 1. A document with no
    links is placed by its words alone, and the other way round. One with neither, or with only
    the kind that `alpha` gives no weight, gets an even mixture.

    Parameters
    ----------
    n_topics
        The number of topics.
    alpha
        The weight of words against links: 1 is PLSA and 0 is PHITS.
    beta
        The inverse temperature: posteriors are raised to this power. 1 is plain EM, and lower
        values smooth more, until the topics merge (at 0.5 at the latest).
    init
        Where EM starts. ``"words"`` first fits the words alone, which doubles the time.
        ``"random"`` starts from random mixtures, and a document with few links may then stay in
        whichever topic those links fell to first. At `alpha` 0 or 1 the two are the same.
    max_iter, tol
        A run of EM stops after `max_iter` iterations, or once an iteration moves the mixtures by
        less than `tol` (their mean L1 distance).
    random_state
        Seeds the starting point.

    Attributes
    ----------
    mixtures_ : (documents, topics)
        P(topic | document) for the training documents.
    words_ : (topics, words)
        P(word | topic).
    authorities_ : (topics, link targets)
        P(link target | topic).
    objective_ : (iterations,)
        What EM maximises, before each iteration of its last run. At `beta=1`, the log-likelihood.
    n_iter_ : int
        Iterations of that run. `converged_` says whether `tol` was reached.
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        alpha: float = 0.5,
        beta: float = 0.8,
        init: str = "words",
        max_iter: int = 200,
        tol: float = 1e-4,
        random_state: int | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.alpha = alpha
        self.beta = beta
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, *, links: Any = None) -> Self:
        """Fit to word counts `X`, (documents, words), and `links`, (documents, link targets).

        Both may be sparse or dense. Row j of `links` counts the links that leave document j.
        """
        if getattr(y, "ndim", np.asarray(y).ndim) > 1:  # a sparse matrix is no array
            raise TypeError("The second argument, y, is not used. Write fit(words, links=links).")
        check_scalar(self.n_topics, "n_topics", Integral, min_val=1)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        if not 0 <= self.alpha <= 1:
            raise ValueError(f"alpha weighs words against links: give 0 to 1, not {self.alpha}.")
        if not 0.5 < self.beta <= 1:
            raise ValueError(
                f"beta must be above 0.5, where all topics merge, and at most 1; got {self.beta}."
            )
        if self.init not in ("words", "random"):
            raise ValueError(f'init must be "words" or "random", not {self.init!r}.')
        words, links = self._frequencies(X, links, reset=True)
        if self.alpha * words.nnz + (1 - self.alpha) * links.nnz == 0:
            raise ValueError(
                f"Nothing to fit: alpha={self.alpha} with {words.nnz} word counts and {links.nnz} "
                "links. alpha=0 uses only `links`, and alpha=1 only the words."
            )
        rng = np.random.default_rng(self.random_state)
        mixtures = rng.dirichlet(np.ones(self.n_topics), words.shape[0])
        if self.init == "words" and 0 < self.alpha < 1 and words.nnz and links.nnz:
            # A trace of the random start lets the links part topics that the words left alike.
            mixtures = 0.9 * self._em(words, links[:, :0], mixtures)[0] + 0.1 * mixtures
        mixtures, topics, objective = self._em(words, links, mixtures)
        if self.n_topics > 1 and np.ptp(mixtures, axis=0).max() < 0.05:
            warnings.warn(
                f"The topics merged: every document has the same mixture at beta={self.beta}. "
                "Raise beta towards 1.",
                ConvergenceWarning,
                stacklevel=2,
            )
        self.mixtures_, self.words_, self.authorities_ = mixtures, topics[0].T, topics[1].T
        self.objective_, self.n_iter_ = np.array(objective), len(objective)
        self._seen = [counts.sum(axis=0) > 0 for counts in (words, links)]
        return self

    def transform(self, X: Any, *, links: Any = None) -> np.ndarray:
        """Fold in documents: their mixtures, (documents, topics), with the topics held fixed.

        Words and link targets that training never saw are ignored. Each document stops on its
        own, so its mixture does not depend on the others.
        """
        check_is_fitted(self)
        words, links = (
            _by_row(counts.multiply(seen))
            for counts, seen in zip(self._frequencies(X, links), self._seen, strict=True)
        )
        tempered = [self.words_.T**self.beta, self.authorities_.T**self.beta]
        mixtures = np.full((words.shape[0], len(self.words_)), 1 / len(self.words_))
        moving = np.arange(len(mixtures))
        for _ in range(self.max_iter):
            old = mixtures[moving]
            mixtures[moving] = self._iterate(words[moving], links[moving], old, tempered)[0]
            moving = moving[np.abs(mixtures[moving] - old).sum(axis=1) > self.tol]
            if not len(moving):
                break
        return mixtures

    def fit_transform(self, X: Any, y: object = None, *, links: Any = None) -> np.ndarray:
        """Fit, then fold in the same documents with their links."""
        return self.fit(X, links=links).transform(X, links=links)

    def _em(
        self, words: sparse.csr_array, links: sparse.csr_array, mixtures: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray], list[float]]:
        """One run from these mixtures: its mixtures, its two kinds of topic, and its objectives."""
        topics = [maximise(counts.T @ mixtures, axis=0) for counts in (words, links)]
        objective = []
        for _ in range(self.max_iter):
            tempered = [topic**self.beta for topic in topics]
            new, shares, value = self._iterate(words, links, mixtures, tempered)
            topics = [maximise(share, axis=0) for share in shares]
            objective.append(value)
            self.converged_ = bool(np.abs(new - mixtures).sum() < self.tol * len(new))
            mixtures = new
            if self.converged_:
                break
        return mixtures, topics, objective

    def _iterate(
        self,
        words: sparse.csr_array,
        links: sparse.csr_array,
        mixtures: np.ndarray,
        tempered_topics: list[np.ndarray],
    ) -> tuple[np.ndarray, list[np.ndarray], float]:
        """New mixtures, each topic's share of each word and link target, and the old objective."""
        tempered = mixtures**self.beta
        from_words, of_words, word_fit = expect(words, tempered, tempered_topics[0])
        from_links, of_links, link_fit = expect(links, tempered, tempered_topics[1])
        new = maximise(self.alpha * from_words + (1 - self.alpha) * from_links, axis=1)
        objective = (self.alpha * word_fit + (1 - self.alpha) * link_fit) / self.beta
        return new, [of_words, of_links], objective

    def _frequencies(
        self, X: Any, links: Any, reset: bool = False
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Check both matrices, and scale each row to sum to 1."""
        rules = {"accept_sparse": "csr", "dtype": np.float64, "ensure_non_negative": True}
        words = validate_data(self, X, reset=reset, **rules)
        if links is None:
            links = sparse.csr_array((words.shape[0], 0 if reset else self.authorities_.shape[1]))
        else:
            links = check_array(links, input_name="links", **rules)
        if links.shape[0] != words.shape[0]:
            raise ValueError(
                f"X has {words.shape[0]} documents but links has {links.shape[0]} rows. "
                "Give one row of links a document, all zeros if it has none."
            )
        if not reset and links.shape[1] != self.authorities_.shape[1]:
            raise ValueError(
                f"links has {links.shape[1]} columns but the model was fitted to "
                f"{self.authorities_.shape[1]} link targets. Use the same columns as in fit."
            )
        return _by_row(words), _by_row(links)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _by_row(counts: Any) -> sparse.csr_array:
    """A sparse copy whose rows sum to 1, or stay empty."""
    counts = sparse.csr_array(counts, copy=True)
    counts.eliminate_zeros()
    return normalize(counts, "l1", copy=False) if counts.nnz else counts
