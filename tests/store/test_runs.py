import datetime
import json

import duckdb
import numpy as np
import pytest

import graphclust as gc
from graphclust.store import runs
from tests.examples import member_sets, planted

TEXTS, CLASSES = planted()
TABLE = {
    "id": [f"d{row}" for row in range(163)],
    "text": [*TEXTS, TEXTS[0], TEXTS[0], ""],
    "class": [*CLASSES, 0, 0, None],
    'odd "name"': [datetime.date(2020, 1, 1 + row % 9) for row in range(163)],
}


def count(db, table):
    return db.sql(f"SELECT count(*) FROM {table}").iloc[0, 0]


def test_a_run_comes_back_as_it_was_stored(db):
    run = db.run(TABLE, label="class")
    again = gc.Database(db.path).get_run(run.run_id)
    assert again.clusters == run.clusters == gc.cluster(TABLE, label="class").clusters
    assert again.labels.tolist() == run.labels.tolist()
    assert dict(again.scores) == dict(run.scores)
    assert again.documents.columns.equals(run.documents.columns)
    assert (db.graph(run.graph_id).to_scipy() != run.graph.to_scipy()).nnz == 0
    assert db.check() == {}


def test_everything_is_in_reach_of_a_bare_connection(db):
    run = db.run(TABLE, label="class")
    with duckdb.connect(db.path, read_only=True) as connection:
        found = connection.execute(
            "SELECT id, cluster_id, name, text, columns FROM memberships JOIN documents USING (doc_id) "
            "JOIN clusters USING (run_id, cluster_id) ORDER BY row_number"
        ).fetchall()
        edges = connection.execute(
            "SELECT a.id, b.id, weight FROM edges JOIN documents a ON source = a.doc_id "
            "JOIN documents b ON target = b.doc_id"
        ).fetchall()
        scores = connection.execute("SELECT f_measure, expected_density FROM run_scores").fetchall()
    expected = zip(TABLE["id"], run.labels[:-1], TABLE["text"], strict=False)
    assert [row[:4] for row in found] == [(id, label, run.clusters[label].name, text) for id, label, text in expected]
    assert json.loads(found[1][4])['odd "name"'] == "2020-01-02"
    graph = run.graph.to_networkx()
    assert len(edges) == graph.number_of_edges()
    assert all(graph[a][b]["weight"] == weight for a, b, weight in edges)
    assert scores == [(run.scores["f_measure"], run.scores["expected_density"])]


def test_a_stored_graph_is_reused_whatever_the_classes_and_the_row_order(db, monkeypatch):
    first = db.run(TABLE, label="class")
    monkeypatch.setattr("graphclust.graph.rules.neighbor_lists", None)
    monkeypatch.setattr("graphclust.text.corpus.count_terms", None)
    corrected = {name: column[::-1] for name, column in (TABLE | {"class": [1] * 163}).items()}
    second, third = db.run(corrected, label="class"), db.run(TABLE, "majorclust", label="class", language="english")
    assert first.graph_id == second.graph_id == third.score_graph_id
    assert member_sets(first) == member_sets(second)
    assert first.collection_id == third.collection_id != second.collection_id
    assert (count(db, "vertices"), count(db, "vocabularies")) == (161, 1)
    assert db.check() == {}


def test_runs_on_different_graphs_are_scored_on_the_same_one(db):
    default, other = db.run(TABLE), db.run(TABLE, neighbors=4, weighting="bnc")
    assert other.graph_id != other.score_graph_id == default.score_graph_id
    assert other.scores["expected_density"] == gc.expected_density(db.graph(default.score_graph_id), other)


def test_overlap_and_levels_are_stored_and_the_views_show_the_chosen_level(db):
    @gc.algorithm("nested")
    def nested(graph):
        everyone = np.arange(graph.vertex_count)
        strength = np.r_[np.full(160, 0.5), 0.9]
        middle = gc.Clustering.from_vertices(graph.items, np.r_[everyone, 0], np.r_[everyone % 2, 1], strength)
        coarse, fine = (gc.Clustering.from_labels(graph.items, everyone % size) for size in (1, 4))
        return gc.Hierarchy((coarse, middle, fine), chosen=1)

    try:
        db.run(TEXTS, "nested")
    finally:
        gc.ALGORITHMS.remove("nested")
    assert (count(db, "clusters"), count(db, "memberships"), count(db, "memberships WHERE is_primary")) == (2, 161, 160)
    run = db.get_run()
    assert (run.level, run.levels, len(run.at_level(2).clusters)) == (1, [1, 2, 4], 4)
    assert np.bincount(run.labels).tolist() == [81, 79]


def test_a_run_is_stored_whole_or_not_at_all(db, monkeypatch):
    db.run(TEXTS[:50])

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(runs, "save_scores", interrupt)
    with pytest.raises(KeyboardInterrupt):
        db.run(TEXTS)
    assert (count(db, "runs"), count(db, "graphs"), count(db, "documents"), count(db, "vertices")) == (1, 1, 50, 50)
    assert db.check() == {}


def test_the_check_finds_a_broken_file(db):
    db.run(TEXTS)
    with duckdb.connect(db.path) as connection:
        connection.execute("DELETE FROM edges WHERE source = 0")
    assert db.check() == {"graphs whose edges are missing or repeated": 1}


def test_a_stored_neighbour_graph_finds_the_pairs_that_it_lacks(db):
    stored = db.graph(db.run(TEXTS, neighbors=2, weighting="bnc").graph_id)
    expected = gc.cluster(TEXTS, "stars", threshold=0.2, weighting="bnc")
    assert member_sets(gc.stars(stored, threshold=0.2)) == member_sets(expected)
