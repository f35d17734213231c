"""What a fitted topic model is for: predicting links, searching and crawling."""

import heapq
from typing import Any

import numpy as np
from scipy import sparse

from selsamp.companions.links.model import JointTopicModel


def reference_flow(mixtures: np.ndarray, links: Any) -> np.ndarray:
    """`flow[a, b]`: the expected links from a document of topic a to one of topic b.

    A possible link from s to t then scores `mixtures[s] @ flow @ mixtures[t]`.
    """
    if links.shape != (len(mixtures), len(mixtures)):
        raise ValueError(
            f"Reference flow needs links among the {len(mixtures)} documents themselves, "
            f"as a square matrix; got shape {links.shape}."
        )
    members = mixtures / mixtures.sum(axis=0)  # P(document | topic)
    return members.T @ (links @ members)


def search(model: JointTopicModel, words: Any, word: int) -> np.ndarray:
    """Split each training document's uses of one word among the topics: (documents, topics).

    A column's sum is the weight of one sense of the word, and its largest entries are the hits.
    """
    posterior = model.mixtures_ * model.words_[:, word]
    uses = sparse.csr_array(words)[:, [word]].toarray()
    return uses * posterior / posterior.sum(axis=1, keepdims=True)


def crawl(links: Any, start: int, promise: np.ndarray | None = None) -> np.ndarray:
    """Every document reachable from `start`, in the order a crawler fetches them.

    The crawler next follows a link from the fetched document of highest `promise`, so it never
    uses what it has not read. Ties go to the oldest link: no `promise` means breadth first.
    """
    links = sparse.csr_array(links)
    if links.shape[0] != links.shape[1] or not 0 <= start < links.shape[0]:
        raise ValueError(
            f"A crawl needs a square matrix of links, and one of its rows as start; got shape "
            f"{links.shape} and start {start}."
        )
    frontier = [(0.0, 0, start)]
    fetched: dict[int, int] = {}
    while frontier:
        page = heapq.heappop(frontier)[2]
        if page not in fetched:
            fetched[page] = len(fetched)
            priority = 0.0 if promise is None else -float(promise[page])
            for target in links.indices[links.indptr[page] : links.indptr[page + 1]].tolist():
                if target not in fetched:
                    heapq.heappush(frontier, (priority, fetched[page], target))
    return np.array(list(fetched))
