import json

import networkx as nx
import numpy as np
import pytest
from sklearn import metrics

import graphclust as gc
from tests.examples import planted


def test_a_runs_scores_are_those_of_its_vectors_in_input_order():
    texts, classes = planted(noise=0.7, length=8)
    result = gc.cluster(texts, "leiden", label=classes)
    vectors = result.features().unit_vectors[result.documents.items.vertex].toarray().astype(float)
    widths = metrics.silhouette_samples(vectors, result.labels, metric="cosine")
    assert result.scores.per_document("silhouette") == pytest.approx(widths, abs=1e-6)
    assert gc.silhouette(vectors, result, per="cluster") == pytest.approx(
        dict(enumerate(result.scores.per_cluster("silhouette")))
    )
    assert result.scores["davies_bouldin"] == pytest.approx(metrics.davies_bouldin_score(vectors, result.labels))
    assert result.scores["ami"] == pytest.approx(metrics.adjusted_mutual_info_score(classes, result.labels))


def test_costly_measures_are_added_on_request(db, cli):
    run = db.run(planted()[0], "leiden")
    assert "partial_connectivity" not in run.scores
    expected = gc.partial_connectivity(run.scores.graph(), run)
    assert run.score("partial_connectivity") == run.score("partial_connectivity") == {"partial_connectivity": expected}
    assert len(json.loads(cli("score", 1, "--measure", "dunn", "--format", "json"))) == 18
    (row,) = db.sql_arrow("FROM run_scores").to_pylist()
    assert (row["partial_connectivity"], row["dunn_11"]) == pytest.approx((expected, run.scores["dunn_11"]))
    assert db.sql("FROM cluster_scores WHERE measure = 'partial_connectivity'")["cluster_id"].tolist() == [0, 1, 2, 3]


def test_what_is_far_from_linear_waits_until_it_is_asked_for(db, monkeypatch):
    texts, _ = planted()
    expected = gc.cluster(texts, "leiden").scores["silhouette"]
    monkeypatch.setattr("graphclust.measures.context._FREE_STEPS", -1e12)
    run = db.run(texts, "leiden")
    assert run.scores["silhouette"] is None and "on request" in run.scores.reason("silhouette")
    db.get_run().score("silhouette")
    assert db.sql("SELECT silhouette FROM run_scores")["silhouette"].tolist() == [expected]


def test_a_graph_alone_gets_the_graph_measures(db):
    graph = nx.karate_club_graph()
    run = db.run(graph, "leiden")
    assert run.scores["cohesion"] == pytest.approx(gc.cohesion(graph, run))
    assert "silhouette" not in run.scores
    for measure, lack in (("silhouette", "vectors"), ("ami", "reference classes"), ("nothing", "no measure")):
        with pytest.raises(gc.InputError, match=lack):
            run.score(measure)


def test_the_command_breaks_scores_down(db, cli):
    texts, classes = planted()
    run = db.run(texts, "leiden", label=classes)
    per = {way: json.loads(cli("score", "--per", way, "--format", "json")) for way in ("cluster", "document", "class")}
    assert sum(row["ssw"] for row in per["cluster"]) == pytest.approx(run.scores["ssw"])
    assert np.mean([row["silhouette"] for row in per["document"]]) == pytest.approx(run.scores["silhouette"])
    assert {row["label"]: row["recall"] for row in per["class"]} == dict.fromkeys("0123", 1)
    assert "0 for one cluster" in cli("score")
    with pytest.raises(gc.InputError, match="ami has no value for each cluster"):
        cli("score", "--per", "cluster", "--measure", "ami")
