import numpy as np
import pytest

import graphclust as gc
from graphclust.neighbors import approximate, dense, exact as search
from tests.examples import WORDS, features, planted

TEXTS, CLASSES = planted(topics=10, each=150, length=40)


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    """Work in several tiles and blocks."""
    monkeypatch.setattr(search, "_TILE_WITHOUT", 256)
    monkeypatch.setattr(search, "_TILE_WITH_DENSE_TERMS", 256)


def assert_near_exact(found, rows, k):
    scores = rows @ rows.T - 2 * np.eye(len(rows))
    assert found.weight == pytest.approx(np.take_along_axis(scores, found.index, axis=1), abs=1e-5)
    assert all(len(set(listed)) == k for listed in found.index.tolist())
    assert (found.weight >= np.sort(scores, axis=1)[:, [-k]] - 1e-5).mean() > 0.95


def test_sparse_lists_have_true_weights_and_miss_little():
    vectors = features(TEXTS).unit_vectors
    assert_near_exact(approximate.approximate_neighbors(vectors, 10), vectors.toarray(), 10)


def test_a_text_of_only_common_words_still_gets_its_true_neighbours(monkeypatch):
    monkeypatch.setattr(approximate, "_SHARED_TERMS_KEPT", 0.0001)
    vectors = features(TEXTS).unit_vectors
    assert_near_exact(approximate.approximate_neighbors(vectors, 10), vectors.toarray(), 10)


def test_dense_lists_miss_little_on_any_number_of_threads(monkeypatch):
    points = np.random.default_rng(0).normal(size=(1500, 8)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    found = dense.approximate_points(points, 10)
    assert_near_exact(found, points, 10)
    monkeypatch.setenv("GRAPHCLUST_THREADS", "1")
    assert np.array_equal(dense.approximate_points(points, 10).index, found.index)


@pytest.mark.parametrize("points", [[[0, 0]], [[1, 0]], [[1, 0], [0, 0], [0.6, 0.8], [-1, 0]]])
def test_few_or_blank_dense_points_get_the_exact_lists(points):
    points = np.array(points, np.float32)
    assert np.array_equal(dense.approximate_points(points, 5).index, dense.nearest_points(points, 5).index)


def test_neither_threads_nor_row_order_change_the_graph(monkeypatch):
    monkeypatch.setenv("GRAPHCLUST_THREADS", "1")
    one = gc.similarity_graph(TEXTS, exact=False)
    monkeypatch.setenv("GRAPHCLUST_THREADS", "3")
    assert (one.adjacency != gc.similarity_graph(TEXTS[::-1], exact=False).adjacency).nnz == 0
    assert one.complete_from is None


def test_the_size_decides_and_the_run_records_which(db, monkeypatch):
    assert gc.cluster(TEXTS).parameters["search"] == "exact"
    monkeypatch.setattr(approximate, "_MAX_EXACT_COST", 100)
    by_size, forced = db.run(TEXTS, label=CLASSES), db.run(TEXTS, exact=True)
    assert [db.get_run(run.run_id).parameters["search"] for run in (by_size, forced)] == ["approximate", "exact"]
    assert by_size.graph_id != forced.graph_id == forced.score_graph_id
    assert by_size.scores["f_measure"] > 0.98


@pytest.mark.parametrize("texts", [["apple"], ["red apple", "red pear", "", "car"]])
def test_tiny_collections(texts):
    assert gc.cluster(texts, exact=False).labels.tolist() == gc.cluster(texts).labels.tolist()


def test_searching_in_batches_changes_nothing(db, monkeypatch):
    footer = " ".join(WORDS[-9:])
    texts = [f"{text}. {footer}" if row % 3 else text for row, text in enumerate(TEXTS[::3])]
    texts += [f"{texts[0]} {word}" for word in WORDS[-60:-20]]
    other = gc.Database("other.duckdb")
    assert len(other.run(texts).features().corpus.boilerplate.keys)
    monkeypatch.setattr(search, "_CANDIDATES_AT_ONCE", 200)
    db.run(texts)
    for query in ("SELECT source, target FROM edges", "FROM term_counts", "SELECT name, size, keywords FROM clusters"):
        assert db.sql_arrow(f"{query} ORDER BY ALL") == other.sql_arrow(f"{query} ORDER BY ALL")
