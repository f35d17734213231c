import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from selsamp.companions.links.browse import crawl, reference_flow, search
from selsamp.companions.links.model import JointTopicModel


def test_flow_between_pure_topics_is_the_density_of_links():
    rng = np.random.default_rng(0)
    topic, links = rng.integers(3, size=30), rng.random((30, 30)) < 0.2
    density = [[links[topic == a][:, topic == b].mean() for b in range(3)] for a in range(3)]
    np.testing.assert_allclose(reference_flow(np.eye(3)[topic], sparse.csr_array(links)), density)


def test_flow_refuses_links_to_outside_targets():
    with pytest.raises(ValueError, match="square"):
        reference_flow(np.eye(3), np.ones((3, 4)))


def test_search_splits_a_shared_word_by_the_company_it_keeps():
    # bank, river, money
    words = np.array([[1, 5, 0], [2, 4, 0], [0, 6, 0], [1, 0, 5], [3, 0, 6], [0, 0, 4]])
    model = JointTopicModel(2, random_state=0).fit(words)
    hits = search(model, words, 0)[:, model.words_[:, 2].argsort()]
    np.testing.assert_allclose(hits, [[1, 0], [2, 0], [0, 0], [0, 1], [0, 3], [0, 0]], atol=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_an_unfocused_crawl_fetches_what_is_reachable_nearest_first(seed):
    links = sparse.csr_array(np.random.default_rng(seed).random((40, 40)) < 0.06)
    distance, order = shortest_path(links, unweighted=True, indices=0), crawl(links, 0)
    assert sorted(order) == np.flatnonzero(np.isfinite(distance)).tolist()
    assert np.all(np.diff(distance[order]) >= 0)


def test_a_focused_crawl_goes_by_pages_it_has_read():
    links = np.zeros((6, 6))
    links[[0, 0, 0, 2, 1], [1, 2, 3, 4, 5]] = 1
    # Page 3 is the most promising, but the crawler cannot know that before fetching it.
    assert crawl(links, 0, np.array([0, -1, 1, 9, 0, 0])).tolist() == [0, 1, 2, 4, 3, 5]


@pytest.mark.parametrize(("shape", "start"), [((3, 4), 0), ((3, 3), 3), ((3, 3), -1)])
def test_a_crawl_outside_the_collection_is_refused(shape, start):
    with pytest.raises(ValueError, match="square matrix"):
        crawl(np.ones(shape), start)
