import numpy as np
import pytest

import graphclust as gc
from graphclust.graph import build
from tests.examples import planted

TEXTS = [*planted(seed=3)[0], ""]


def by_definition():
    vocabulary = sorted({word for text in TEXTS for word in text.split()})
    counts = np.array([[text.split().count(word) for word in vocabulary] for text in TEXTS], float)
    vectors = counts / np.maximum(np.linalg.norm(counts, axis=1, keepdims=True), 1)
    expected = vectors @ (2 / (1 / vectors.mean(axis=0) + 1 / vectors.max(axis=0)))
    cosines = vectors @ vectors.T * (1 - np.eye(len(TEXTS)))
    return cosines, cosines > np.maximum.outer(expected, expected)


def dense(**options):
    return gc.similarity_graph(TEXTS, weighting="nnc", **options).to_scipy().toarray()


def test_it_keeps_the_pairs_that_beat_the_virtual_document_at_both_ends():
    cosines, kept = by_definition()
    assert 0 < kept.sum() < (cosines > 0).sum()
    assert dense(expected_similarity=True) == pytest.approx(cosines * kept, abs=1e-6)
    graph = gc.similarity_graph(TEXTS, weighting="nnc", expected_similarity=True)
    assert kept[cosines >= graph.complete_from].all()


@pytest.mark.parametrize("rule", [{"neighbors": 60}, {"threshold": 0.07}, {"neighbors": 60, "mutual": True}])
def test_with_another_rule_an_edge_must_pass_both(rule):
    assert dense(expected_similarity=True, **rule) == pytest.approx(dense(**rule) * by_definition()[1])


def test_it_is_an_option_of_a_run():
    result = gc.cluster(TEXTS, "majorclust", weighting="nnc", expected_similarity=True)
    assert result.graph.edge_count == by_definition()[1].sum() / 2
    assert result.parameters["expected_similarity"]


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(build, "MAX_EDGES", 100)
    with pytest.raises(gc.InputError, match="give neighbors or a threshold"):
        dense(expected_similarity=True)
