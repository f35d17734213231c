"""The joint topic model: cost against size, and against scikit-learn's Kullback-Leibler NMF."""

import time
import tracemalloc

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from selsamp.companions.links.corpora import cora
from selsamp.companions.links.model import JointTopicModel

TOPICS, VOCABULARY = 20, 10_000


def corpus(documents):
    """Fifty words and five links a document, each drawn from a long-tailed distribution."""
    rng = np.random.default_rng(0)

    def counts(items, each):
        weights = 1 / (np.arange(items) + 10)
        drawn = rng.choice(items, documents * each, p=weights / weights.sum())
        rows = np.repeat(np.arange(documents), each)
        return sparse.csr_array((np.ones(len(rows)), (rows, drawn)), shape=(documents, items))

    return counts(VOCABULARY, 50), counts(documents, 5)


def joint(words, links=None, topics=TOPICS, beta=0.8):
    """A function that fits the model for a given number of iterations."""
    alpha = 1 if links is None else 0.5
    return lambda n: JointTopicModel(
        topics, alpha=alpha, beta=beta, init="random", max_iter=n, tol=0, random_state=0
    ).fit(words, links=links)


def nmf(words, topics):
    """The same for NMF. `tol=0` spares it from computing its loss."""
    settings = dict(init="random", solver="mu", beta_loss="kullback-leibler", tol=0, random_state=0)
    return lambda n: NMF(topics, max_iter=n, **settings).fit(words)


def iteration_ms(fit, iterations):
    """The cost of one more iteration: a long fit less a fit of one, each the best of two."""

    def seconds(n):
        began = time.process_time()
        fit(n)
        return time.process_time() - began

    long, short = (min(seconds(n), seconds(n)) for n in (1 + iterations, 1))
    return 1e3 * (long - short) / iterations


def peak_bytes(fit):
    tracemalloc.start()
    fit(2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling(documents):
    words, links = corpus(documents)
    fit, nonzeros = joint(words, links), words.nnz + links.nnz
    ms, peak = iteration_ms(fit, 3 + 200_000 // documents), peak_bytes(fit)
    return {
        "documents": documents,
        "non-zeros": nonzeros,
        "iteration (ms)": ms,
        "ns a non-zero": 1e6 * ms / nonzeros,
        "peak memory (MB)": peak / 1e6,
        "bytes a non-zero": peak / nonzeros,
    }


def against_nmf(name, words, topics, iterations):
    words = normalize(words, "l1")
    ours = [iteration_ms(joint(words, None, topics, beta), iterations) for beta in (1, 0.8)]
    theirs = [iteration_ms(nmf(words.astype(kind), topics), iterations) for kind in ("f8", "f4")]
    return {
        "matrix": name,
        "topics": topics,
        "ours, plain (ms)": ours[0],
        "ours, tempered (ms)": ours[1],
        "NMF, float64 (ms)": theirs[0],
        "NMF, float32 (ms)": theirs[1],
        "faster NMF / slower ours": min(theirs) / max(ours),
    }


def measure():
    with threadpool_limits(1):
        joint(*corpus(100))(1)  # compiles
        return {
            "scaling": [scaling(documents) for documents in (1_000, 10_000, 100_000)],
            "nmf": [
                against_nmf("Cora", cora().words, 7, 40),
                against_nmf("20,000 documents", corpus(20_000)[0], TOPICS, 4),
            ],
        }
