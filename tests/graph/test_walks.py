import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from graphclust.graph import walks
from graphclust.graph.foreign import as_graph
from tests.examples import WORDS, member_sets, planted, two_triangles


def test_weights_approach_their_definition(monkeypatch):
    monkeypatch.setattr(walks, "WALKS_EACH", 20_000)
    monkeypatch.setattr(walks, "_PROFILE_WIDTH", 4000)
    weights = nx.to_numpy_array(two_triangles())
    weights += np.diag(weights.max(axis=1))
    reach = np.linalg.matrix_power(weights / weights.sum(axis=1, keepdims=True), 2)
    likeness = np.corrcoef(np.hstack([each := reach @ reach - weights.sum(axis=1) / weights.sum(), -each]))
    expected = (reach + reach.T) * np.maximum(likeness, 0) ** 2 * (1 - np.eye(6))
    assert walks.walk_graph(as_graph(two_triangles()), 2).to_scipy().toarray() == pytest.approx(expected, abs=0.02)


def test_it_keeps_separate_parts_apart_and_each_whole():
    parts = nx.disjoint_union_all([nx.path_graph(2), nx.complete_graph(9), nx.star_graph(5), nx.empty_graph(1)])
    found = gc.majorclust(walks.walk_graph(as_graph(parts), 1))
    assert member_sets(found) == set(map(frozenset, nx.connected_components(parts)))


def test_majorclust_finds_topics_that_flood_together_on_the_neighbour_graph():
    texts, topics = planted(topics=8, each=25, noise=0.6)
    assert gc.f_measure(topics, gc.cluster(texts, "majorclust", neighbors=30)) < 0.7
    assert gc.f_measure(topics, gc.cluster(texts, "majorclust")) > 0.8


def test_it_is_made_from_the_stored_graph_with_no_new_search(db, monkeypatch):
    texts, _ = planted()
    expected = gc.cluster(texts, "majorclust").labels.tolist()
    db.run(texts, algorithm="leiden")
    monkeypatch.delattr("graphclust.graph.rules.neighbor_lists")
    made, reused = db.run(texts, algorithm="majorclust"), db.run(texts, algorithm="majorclust")
    assert made.labels.tolist() == reused.labels.tolist() == expected
    assert made.graph_id == reused.graph_id != made.score_graph_id
    assert made.parameters["walk_steps"] == reused.parameters["walk_steps"] > 0


@pytest.mark.parametrize("seed", range(6))
def test_a_crowd_of_near_copies_joins_its_topic_and_floods_no_other(seed):
    texts, topics = planted(seed)
    crowd = [f"{texts[0]} {WORDS[-1 - serial]}" for serial in range(30 * 2**seed)]
    assert gc.f_measure(topics + [0] * len(crowd), gc.cluster(texts + crowd, "majorclust", seed=seed)) == 1
