"""The two halves of tempered EM on a sparse matrix of counts."""

from functools import partial

import numpy as np
from scipy import sparse

from selsamp.learners.compiling import jit

FLOOR = 1e-100  # keeps every probability, and every product of two, a normal positive float


def expect(
    counts: sparse.csr_array, mixtures: np.ndarray, topics: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Share out each count among the topics, in proportion to mixture times topic.

    `counts` is (documents, items), `mixtures` (documents, k) and `topics` (items, k). Returns the
    shares summed by document, the shares summed by item, and the log-likelihood of the counts.
    """
    by_document, by_item = np.zeros_like(mixtures), np.zeros_like(topics)
    likelihood = _sweep(
        counts.indptr, counts.indices, counts.data, mixtures, topics, by_document, by_item
    )
    return by_document, by_item, likelihood


def maximise(shares: np.ndarray, axis: int) -> np.ndarray:
    """Turn summed shares into distributions along `axis`. No shares at all give a uniform one."""
    shares = np.maximum(shares, FLOOR)
    shares /= shares.sum(axis=axis, keepdims=True)
    return shares


@partial(jit, fastmath=True)
def _sweep(
    starts: np.ndarray,
    items: np.ndarray,
    counts: np.ndarray,
    mixtures: np.ndarray,
    topics: np.ndarray,
    by_document: np.ndarray,
    by_item: np.ndarray,
) -> float:
    """One pass over the non-zeros, which never stores a posterior."""
    likelihood = 0.0
    for j in range(len(mixtures)):
        for position in range(starts[j], starts[j + 1]):
            i = np.uintp(items[position])  # unsigned, so that numba adds no test for wrap-around
            probability = 0.0
            for k in range(topics.shape[1]):
                probability += mixtures[j, k] * topics[i, k]
            likelihood += counts[position] * np.log(probability)
            ratio = counts[position] / probability
            for k in range(topics.shape[1]):
                share = ratio * mixtures[j, k] * topics[i, k]
                by_document[j, k] += share
                by_item[i, k] += share
    return likelihood
