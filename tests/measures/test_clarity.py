from collections import Counter
from itertools import pairwise
from math import log

import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from graphclust.measures.recognition import PointRecognizer, WordRecognizer
from tests.examples import features, planted, sample


def test_trivial_clusterings_have_none():
    corpus = planted()[0]
    assert gc.clarity(corpus, [0] * 160) == gc.clarity(corpus, list(range(160))) == gc.clarity(corpus, [-1] * 160) == 0


def test_separate_equal_groups_score_their_bits():
    assert gc.clarity(nx.caveman_graph(8, 5), np.arange(40) // 5) == pytest.approx(3)
    texts, classes = planted(noise=0)
    assert gc.clarity(texts, classes) == pytest.approx(2, abs=1e-3)


def test_the_formula_on_a_regular_graph():
    retention = (9 / 10 - 1 / 4) / (1 - 1 / 4)  # Four arcs of ten, each with nine of its ten edges inside.
    assert gc.clarity(nx.cycle_graph(40), np.arange(40) // 10) == pytest.approx(2 * retention**2.5)


def test_the_topics_beat_their_splits_merges_and_corruptions():
    texts, classes = planted(topics=6)
    corpus, classes, random = texts, np.array(classes), np.random.default_rng(0)
    noisy = [np.where(random.random(240) < share, random.integers(6, size=240), classes) for share in (0, 0.1, 0.3, 1)]
    assert all(better > worse for better, worse in pairwise(gc.clarity(corpus, each) for each in noisy))
    for other in (classes // 2, 2 * classes + np.arange(240) % 2):
        assert gc.clarity(corpus, other) < gc.clarity(corpus, classes)


@pytest.mark.parametrize("seed", range(3))
def test_recognition_against_a_plain_classifier(seed):
    counts = features(planted(seed, each=15, noise=0.6)[0]).counts.matrix
    labels = np.random.default_rng(seed).integers(5, size=60).astype(np.int32)
    frequency = Counter(counts.indices.tolist())
    texts = [{term for term in counts[[row]].indices.tolist() if frequency[term] > 1} for row in range(60)]

    def evidence(row, cluster):
        others = [texts[other] for other in range(60) if other != row and labels[other] == cluster]
        in_cluster, in_all = sum(map(len, others)), sum(map(len, texts))
        rates = {term: sum(term in other for other in others) / in_cluster for term in texts[row]}
        return sum(log(1 + rate / (frequency[term] / in_all)) for term, rate in rates.items())

    expected = [np.argmax([evidence(row, cluster) for cluster in range(5)]) for row in range(60)]
    assert WordRecognizer.of(counts, np.ones(60, bool)).guesses(labels).tolist() == expected


def test_points_are_recognised_without_their_own_help():
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(40, 6)).astype(np.float32), np.arange(40, dtype=np.int32) % 4

    def cosine(row, cluster):
        centre = points[(labels == cluster) & (np.arange(40) != row)].sum(axis=0)
        return points[row] @ centre / np.linalg.norm(centre)

    expected = [np.argmax([cosine(row, cluster) for cluster in range(4)]) for row in range(40)]
    assert PointRecognizer.of(points, np.ones(40, bool)).guesses(labels).tolist() == expected


def shuffled(texts, seed):
    words = [text.split() for text in texts]
    pool = np.random.default_rng(seed).permutation([word for text in words for word in text])
    return [" ".join(pool[start:stop]) for start, stop in pairwise(np.cumsum([0, *map(len, words)]))]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("texts", [sample()[0], planted(each=200, length=5)[0]], ids=["abstracts", "short"])
def test_shuffled_words_have_no_clear_structure(texts, seed):
    assert gc.cluster(texts, seed=seed).verdict.startswith("Clear structure")
    assert gc.cluster(shuffled(texts, seed)).verdict.startswith("No clear structure")


def test_the_verdict_is_on_the_clustering_too():
    texts = sample()[0]
    assert "does not tell the documents apart" in gc.cluster(texts, k=1).verdict
    assert gc.cluster(texts, k=70).verdict.startswith("Blurred structure")
    assert gc.cluster(texts[:10]).verdict is None
    assert gc.cluster(nx.ring_of_cliques(8, 10)).verdict == "Clear structure: 8 of 8 clusters are solid."


def test_it_is_reported_and_stored(cli, db):
    assert "Clear structure" in cli("run")
    stored = db.sql("SELECT clarity, recognition, topicality FROM run_scores").iloc[0]
    assert stored["clarity"] == pytest.approx(gc.cluster(sample()[0]).scores["clarity"])
    assert db.get_run().verdict.startswith("Clear structure")
