import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

import graphclust as gc
from graphclust.graph import build
from tests.examples import WORDS, planted

TEXTS, CLASSES = planted(seed=1)


def cosines(texts):
    tf = CountVectorizer().fit_transform(texts).toarray()
    weights = np.where(tf > 0, 1 + np.log(np.maximum(tf, 1)), 0) * np.log(len(texts) / (tf > 0).sum(axis=0))
    return cosine_similarity(weights) - np.eye(len(texts))


@pytest.mark.parametrize("mutual", [False, True])
def test_neighbour_graph_is_the_union_or_intersection_of_the_lists(mutual):
    similarity = cosines(TEXTS)
    listed = similarity >= np.sort(similarity, axis=1)[:, [-5]]
    expected = similarity * (listed & listed.T if mutual else listed | listed.T)
    graph = gc.similarity_graph(TEXTS, neighbors=5, mutual=mutual, weighting="ltc")
    assert graph.to_scipy().toarray() == pytest.approx(expected, abs=1e-6)
    assert (expected[similarity >= graph.complete_from + 1e-6] > 0).all()


def test_threshold_graph_holds_every_pair_above_it():
    similarity = cosines(TEXTS)
    graph = gc.similarity_graph(TEXTS, threshold=0.2, weighting="ltc")
    assert graph.to_scipy().toarray() == pytest.approx(similarity * (similarity >= 0.2), abs=1e-6)


def test_a_threshold_of_one_links_texts_with_the_same_words():
    reversed_texts = [" ".join(text.split()[::-1]) for text in TEXTS]
    assert gc.similarity_graph(TEXTS + reversed_texts, threshold=1).edge_count == len(TEXTS)


def test_too_low_a_threshold_is_refused_with_one_that_would_do(monkeypatch):
    monkeypatch.setattr(build, "MAX_EDGES", 1000)
    with pytest.raises(gc.InputError, match="would give about") as refusal:
        gc.similarity_graph(TEXTS, threshold=0.01)
    suggested = float(re.search(r"of ([\d.]+) or more", str(refusal.value))[1])
    assert 0 < gc.similarity_graph(TEXTS, threshold=suggested).edge_count <= 1000


def test_copies_add_no_edges():
    plain, copied = gc.similarity_graph(TEXTS), gc.similarity_graph(TEXTS + [TEXTS[0]] * 100_000)
    assert (plain.to_scipy() != copied.to_scipy()).nnz == 0


@pytest.mark.parametrize("algorithm", ["leiden", "majorclust"])
def test_near_copies_stay_in_their_topic(algorithm):
    near_copies = [f"{TEXTS[0]} {WORDS[-1 - serial]}" for serial in range(200)]
    labels = gc.cluster(TEXTS + near_copies, algorithm).labels
    assert set(labels[len(TEXTS) :]) == {np.bincount(labels[:40]).argmax()}
    assert gc.f_measure(CLASSES, labels[: len(TEXTS)]) > 0.95


def test_the_other_lists_are_exact_without_the_duplicates():
    texts = TEXTS + [f"{TEXTS[0]} {WORDS[-1 - serial]}" for serial in range(50)]
    found = gc.similarity_graph(texts, neighbors=6, weighting="ltc").to_scipy().toarray()
    kept = np.flatnonzero((found > 0).sum(axis=1) > 1)
    similarity = cosines(texts)[np.ix_(kept, kept)]
    listed = similarity >= np.sort(similarity, axis=1)[:, [-6]]
    assert len(kept) == len(TEXTS)
    assert found[np.ix_(kept, kept)] == pytest.approx(similarity * (listed | listed.T), abs=1e-6)


def test_every_library_gets_the_same_graph_under_the_users_ids():
    ids = [f"d{row}" for row in range(len(TEXTS))]
    graph = gc.similarity_graph({"id": ids, "text": TEXTS}, neighbors=3)
    matrix, by_igraph, by_networkx = graph.to_scipy().toarray(), graph.to_igraph(), graph.to_networkx()
    assert by_igraph.vs["name"] == list(by_networkx) == ids
    np.testing.assert_array_equal(by_igraph.get_adjacency(attribute="weight").data, matrix)
    assert all(matrix[int(a[1:]), int(b[1:])] == weight for a, b, weight in by_networkx.edges(data="weight"))
    assert by_networkx.number_of_edges() == graph.edge_count
