from selsamp.companions.links.corpora import cora, mentions, scipy_manual


def test_cora_has_its_published_size_and_links_run_from_citing_to_cited():
    papers = cora()
    assert (papers.words.shape, papers.links.nnz) == ((2708, 1433), 5429)
    assert (papers.subjects == "neural networks").sum() == 818
    # A bibliography is short, but a classic is cited often.
    assert papers.links.sum(axis=1).max() < 10 < 100 < papers.links.sum(axis=0).max()


def test_mentions_are_names_and_not_their_descriptions():
    docstring = """Like `first`, given ``literal``.

See Also
--------
second, scipy.linalg.third : A description
    that runs on.

Examples
--------
>>> from scipy.fft import fourth, fifth
>>> signal.sixth(x)
"""
    expected = {"first", "second", "linalg.third", "fft.fourth", "fft.fifth", "signal.sixth"}
    assert mentions(docstring) == {*expected, "fft"}


def test_scipy_pages_link_to_what_they_name():
    manual = scipy_manual()
    page = list(manual.names).index("linalg.eig")
    assert "linalg.eigvals" in manual.names[manual.links[[page]].indices]
    assert "eigenvalue" in manual.vocabulary[manual.words[[page]].indices]
    assert manual.subjects[page] == "linalg"
    assert not manual.links.diagonal().any()
