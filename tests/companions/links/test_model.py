import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from selsamp.companions.links.model import JointTopicModel
from selsamp.companions.links.scoring import neighbour_agrees

may_merge = pytest.mark.filterwarnings("ignore:The topics merged")


def planted(seed=0, documents=150):
    """Word counts, link counts, and the mixtures, word topics and authorities behind them."""
    rng = np.random.default_rng(seed)
    mixtures = rng.dirichlet(np.full(3, 0.1), documents)
    words, targets = rng.dirichlet(np.full(40, 0.1), 3), rng.dirichlet(np.full(25, 0.1), 3)
    counts = rng.multinomial(80, mixtures @ words), rng.multinomial(20, mixtures @ targets)
    return *counts, mixtures, words, targets


def noise(seed):
    rng = np.random.default_rng(seed)
    words, links = rng.poisson(0.5, (12, 9)), rng.poisson(0.2, (12, 5))
    words[0, 0] = links[0, 0] = 1
    return words, links


@pytest.mark.parametrize("beta", [1, 0.8])
def test_an_iteration_is_textbook_em_on_dense_posteriors(beta):
    words, links, *_ = planted(documents=20)
    before, after = (
        JointTopicModel(3, alpha=0.3, beta=beta, init="random", max_iter=n, random_state=0).fit(
            words, links=links
        )
        for n in (4, 5)
    )
    mixtures, objective = 0, 0
    for counts, old, new, weight in [
        (words, before.words_, after.words_, 0.3),
        (links, before.authorities_, after.authorities_, 0.7),
    ]:
        frequencies = counts / counts.sum(axis=1, keepdims=True)
        joint = (before.mixtures_[:, :, None] * old) ** beta
        shares = frequencies[:, None] * joint / joint.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(new, shares.sum(0) / shares.sum((0, 2))[:, None], atol=1e-12)
        mixtures += weight * shares.sum(axis=2)
        objective += weight * np.sum(frequencies * np.log(joint.sum(axis=1))) / beta
    np.testing.assert_allclose(after.mixtures_, mixtures, atol=1e-12)
    assert after.objective_[-1] == pytest.approx(objective)


@may_merge
@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([0, 0.2, 0.9, 1]), st.sampled_from([1, 1, 0.7]))
def test_em_never_lowers_its_objective_which_untempered_is_the_likelihood(seed, alpha, beta):
    words, links = noise(seed)
    model = JointTopicModel(3, alpha=alpha, beta=beta, max_iter=30, tol=0, random_state=seed)
    objective = model.fit(words, links=links).objective_
    assert np.all(np.diff(objective) > -1e-10)
    assert objective[-1] > objective[0]


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_planted_topics_are_recovered_and_new_documents_fold_in(alpha):
    words, links, mixtures, topics, targets = planted()
    model = JointTopicModel(3, alpha=alpha, beta=1, random_state=0)
    model.fit(words[:120], links=links[:120])
    order = linear_sum_assignment(-topics @ model.words_.T)[1]
    assert np.abs(model.words_[order] - topics).sum(axis=1).max() < 0.2
    assert np.abs(model.authorities_[order] - targets).sum(axis=1).max() < 0.25
    folded = model.transform(words[120:], links=links[120:])[:, order]
    assert np.abs(folded - mixtures[120:]).mean() < 0.05


def test_with_scarce_links_the_default_start_finds_the_better_maximum():
    words, _, mixtures, *_ = planted()
    own_target = np.eye(len(words))  # links that say nothing, and that any topic can explain
    default, random = (
        JointTopicModel(3, random_state=0, **start).fit(words, links=own_target)
        for start in ({}, {"init": "random"})
    )
    assert default.objective_[-1] > random.objective_[-1]
    accuracy = [neighbour_agrees(m.mixtures_, mixtures.argmax(1)).mean() for m in (default, random)]
    assert accuracy[0] > max(accuracy[1], 0.9)


def test_links_still_part_the_topics_when_the_words_say_nothing():
    _, links, mixtures, *_ = planted()
    model = JointTopicModel(3, random_state=0).fit(np.ones((len(links), 5)), links=links)
    assert neighbour_agrees(model.mixtures_, mixtures.argmax(1)).mean() > 0.9


def test_at_alpha_zero_words_leave_the_mixtures_alone():
    words, links, *_ = planted()
    model = JointTopicModel(3, alpha=0, random_state=0)
    shuffled = model.fit(words[::-1], links=links).mixtures_
    np.testing.assert_allclose(model.fit(words, links=links).mixtures_, shuffled)


def test_folding_in_the_training_documents_gives_their_mixtures():
    words, links, *_ = planted()
    model = JointTopicModel(3, random_state=0)
    np.testing.assert_allclose(model.fit_transform(words, links=links), model.mixtures_, atol=0.01)
    assert model.converged_


def test_at_alpha_one_links_leave_the_mixtures_alone():
    words, links, *_ = planted()
    model = JointTopicModel(3, alpha=1, random_state=0)
    alone = model.fit(words).mixtures_
    np.testing.assert_allclose(model.fit(words, links=links).mixtures_, alone)


def test_documents_without_links_or_words_are_placed_by_what_they_have():
    words, links, mixtures, topics, _ = planted()
    links[:20], words[20:40], links[40], words[40] = 0, 0, 0, 0
    model = JointTopicModel(3, random_state=0).fit(words, links=links)
    found = model.mixtures_[:, linear_sum_assignment(-topics @ model.words_.T)[1]]
    assert np.abs(found[:20] - mixtures[:20]).mean() < 0.08
    assert np.abs(found[20:40] - mixtures[20:40]).mean() < 0.08
    np.testing.assert_allclose(found[40], 1 / 3)


def test_a_word_that_training_never_saw_changes_nothing():
    words = np.pad(planted()[0], [(0, 0), (0, 1)])
    model = JointTopicModel(3, random_state=0).fit(words)
    novel = words[:5].copy()
    novel[:, -1] = 50
    np.testing.assert_allclose(model.transform(novel), model.transform(words[:5]))


def test_sparse_input_gives_the_dense_result_and_is_not_changed():
    words, links, *_ = planted()
    stored = sparse.csr_matrix(words, dtype=float)
    model = JointTopicModel(3, max_iter=10, random_state=0)
    dense = model.fit(words, links=links).mixtures_
    np.testing.assert_allclose(model.fit(stored, links=sparse.coo_array(links)).mixtures_, dense)
    np.testing.assert_array_equal(stored.toarray(), words)


def test_merged_topics_are_reported():
    words = np.random.default_rng(0).poisson(20, (30, 20))
    with pytest.warns(ConvergenceWarning, match="Raise beta"):
        JointTopicModel(3, beta=0.6, random_state=0).fit(words)


ONES = np.ones((4, 3))


@pytest.mark.parametrize(
    ("parameters", "words", "links", "message"),
    [
        ({}, -ONES, ONES, "Negative values.*X"),
        ({}, ONES, -ONES, "Negative values.*links"),
        ({}, ONES, ONES * np.nan, "links contains NaN"),
        ({}, ONES, ONES[:3], "4 documents but links has 3 rows"),
        ({}, ONES[0], None, "Expected 2D"),
        ({}, 0 * ONES, None, "Nothing to fit"),
        ({"alpha": 0}, ONES, None, "Nothing to fit"),
        ({"alpha": 1.5}, ONES, ONES, "alpha"),
        ({"init": "links"}, ONES, ONES, "init"),
        ({"beta": 0.5}, ONES, ONES, "beta"),
        ({"n_topics": 0}, ONES, ONES, "n_topics"),
    ],
)
def test_bad_input_is_refused_by_name(parameters, words, links, message):
    with pytest.raises(ValueError, match=message):
        JointTopicModel(**parameters).fit(words, links=links)


def test_folding_in_other_link_targets_is_refused():
    words, links, *_ = planted()
    model = JointTopicModel(3, max_iter=5, random_state=0).fit(words, links=links)
    with pytest.raises(ValueError, match="24 columns but the model was fitted to 25"):
        model.transform(words, links=links[:, 1:])


@may_merge
def test_scikit_learn_conventions():
    results = check_estimator(JointTopicModel(2, max_iter=5), on_skip=None, on_fail=None)
    assert [each["check_name"] for each in results if each["status"] == "failed"] == []


def test_links_in_the_place_of_labels_are_refused():
    with pytest.raises(TypeError, match="links=links"):
        JointTopicModel(2).fit(np.ones((4, 3)), np.ones((4, 4)))
