import numpy as np
from scipy import sparse

from selsamp.companions.links.scoring import hold_out, neighbour_agrees, thinned


def test_a_document_is_not_its_own_neighbour():
    mixtures = np.array([[1, 0], [0.9, 0.1], [0.2, 0.8], [0, 1]])
    assert neighbour_agrees(mixtures, np.array(list("aaab"))).tolist() == [True, True, False, False]


def test_held_out_links_are_hidden_and_their_distractors_are_not_links():
    rng = np.random.default_rng(0)
    links = (rng.random((30, 30)) < 0.2).astype(float)
    held = hold_out(sparse.csr_array(links), 0.25, rng, distractors=10)
    restored = held.kept.toarray()
    restored[held.sources, held.candidates[:, 0]] += 1
    np.testing.assert_array_equal(restored, links)
    assert len(held.sources) == round(links.sum() / 4)
    assert not links[held.sources[:, None], held.candidates[:, 1:]].any()
    assert np.all(held.sources[:, None] != held.candidates[:, 1:])

    assert held.score(sparse.csr_array(links), sparse.eye_array(30)) == 1
    assert held.score(-links, np.eye(30)) == 0
    assert held.score(np.ones((30, 1)), np.ones((30, 1))) == 0.5


def test_thinning_keeps_about_that_share_of_the_links_and_leaves_the_original():
    links = sparse.csr_array(np.random.default_rng(0).random((100, 100)) < 0.2, dtype=float)
    before, kept = links.nnz, thinned(links, 0.25, np.random.default_rng(1))
    assert 0.22 < kept.nnz / before < 0.28
    assert links.sum() == before
    assert (links - kept).min() == 0
