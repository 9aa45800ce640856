import gc as garbage
import weakref
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from sklearn import metrics

import graphclust as gc
from graphclust import pipeline
from tests.examples import planted, sample

TEXTS, CLASSES = planted()


def test_every_step_gives_the_same_in_memory_as_stored(db):
    def edited(result):
        return result.rename(3, "mine").add(planted(1)[0][::8]).merge([0, 1], "both")

    kept, stored = edited(gc.cluster(TEXTS)), edited(db.run(TEXTS))
    assert type(kept) is gc.Result and type(stored) is gc.Run and len(db.runs()) == 3
    assert kept.to_arrow() == stored.to_arrow() and dict(kept.scores) == dict(stored.scores)
    assert {"mine", "both"} < {cluster.name for cluster in kept.clusters}
    assert kept.assign(TEXTS[::40]).labels.tolist() == kept.labels[:160:40].tolist()
    assert kept.repeat().labels.tolist() == kept.labels.tolist()


def test_a_parent_holds_its_children():
    hierarchy = gc.cluster(sample()[0]).hierarchy
    assert len(hierarchy.levels) > 1 and set(hierarchy.parents[0]) == {-1}
    for level in range(1, len(hierarchy.levels)):
        for child, parent in zip(hierarchy.levels[level].clusters, hierarchy.parents[level], strict=True):
            assert set(child) <= set(hierarchy.levels[level - 1].clusters[parent])


def test_a_stored_run_lets_go_of_its_tokens(db, monkeypatch):
    made, count_corpus = [], pipeline.count_corpus

    def recording(*arguments):
        made.append(weakref.ref((counted := count_corpus(*arguments))[1].words))
        return counted

    monkeypatch.setattr(pipeline, "count_corpus", recording)
    garbage.disable()  # So that only scope can free them.
    try:
        run = db.run(TEXTS)
        assert [each() for each in made] == [None] and run.clusters[0].keywords
    finally:
        garbage.enable()


def test_reading_a_loaded_run_does_not_open_the_database(db, monkeypatch):
    db.run(TEXTS, "kmeans", k=4)
    run = db.get_run()
    monkeypatch.delattr(type(db.store), "_open")
    properties = [name for name in dir(run) if isinstance(getattr(type(run), name, None), property)]
    assert len([getattr(run, name) for name in properties]) > 5 and dict(run.scores)["clarity"] > 1


@pytest.mark.parametrize(
    "options", [{"neighbors": 15}, {"weighting": "ltc"}, {"vectors": np.eye(4)[CLASSES] + 0.1, "embed_weight": 0.9}]
)
def test_exploring_uses_the_runs_own_graph(db, options):
    for result in (gc.cluster(TEXTS, **options), db.get_run(db.run(TEXTS, **options).run_id)):
        assert result.explore().graph.key == result.graph.key != result.scores.graph().key


@pytest.mark.parametrize(
    "options", [{"neighbors": 3}, {"mutual": True}, {"threshold": 0.3}, {"algorithm": "majorclust"}]
)
def test_but_not_a_graph_too_thin_for_a_map(options):
    result = gc.cluster(TEXTS, **options)
    assert result.explore().graph.key == result.scores.graph().key != result.graph.key


def test_the_same_texts_from_another_file_keep_their_own_name_and_header(db):
    for name, column in (("a.csv", "abstract"), ("b.csv", "body"), ("a.csv", "abstract")):
        Path(name).write_text("\n".join([column, *TEXTS]))
        db.run(name)
        assert (db.get_run().documents.name, db.get_run().to_bytes().split()[0].split(b",")[-1].decode()) == (
            name,
            column,
        )
    assert db.sql("SELECT collection_id, graph_id FROM runs ORDER BY run_id").values.tolist() == [
        [1, 1],
        [2, 1],
        [1, 1],
    ]


def test_vectors_with_no_texts_are_scored_on_the_vectors():
    vectors = np.eye(4)[CLASSES] + np.random.default_rng(0).normal(0, 0.2, (160, 4))
    result = gc.cluster([""] * 160, vectors=vectors)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert result.scores["silhouette"] == pytest.approx(metrics.silhouette_score(unit, result.labels, metric="cosine"))
    assert result.scores["ssw"] + result.scores["ssb"] == pytest.approx(unit.var(axis=0).sum() * 160)
    assert result.scores["cohesion"] > 0.5


def test_a_vertexs_name_comes_back_as_the_number_or_text_that_it_was(db):
    numbered = nx.path_graph(8)
    for graph in (numbered, nx.relabel_nodes(numbered, str)):
        run = db.run(graph, "leiden")
        assert [each.members for each in db.get_run().clusters] == [each.members for each in run.clusters]
        assert db.get_run().graph.names == list(graph)


def test_every_measure_is_a_function():
    result = gc.cluster(TEXTS)
    assert all(callable(getattr(gc, "dunn" if name.startswith("dunn") else name)) for name in gc.MEASURES)
    for name in ("clarity", "recognition", "topicality", "coverage"):
        assert getattr(gc, name)(TEXTS, result.labels) == getattr(gc, name)(result, result) == result.scores[name]


def test_an_imported_run_keeps_its_levels_and_its_map_in_its_own_file(db):
    run = db.run()
    other = gc.Database("other.duckdb")
    imported = other.import_clustering(run, run)
    assert len(imported.explore().places) == len(other.sql("FROM layouts")) == 150 and db.sql("FROM layouts").empty
    assert imported.levels == run.levels
