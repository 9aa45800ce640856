import duckdb
import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from tests.examples import planted, sample


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Runs with copies, empty texts, missing and overlapping classes, overlap, and copies split between clusters."""
    db = gc.Database(tmp_path_factory.mktemp("macros") / "runs.duckdb")
    texts, topics = planted(each=15, length=8, noise=0.5)
    texts, random = [*texts, *texts[:8], *texts[:4], "", "the"], np.random.default_rng(0)
    classes = [[str(c) for c in {*topics[row : row + 1], *random.choice(4, row % 3 // 2)}] for row in range(len(texts))]
    first = db.run({"text": texts, "id": [f"d{row}" for row in range(len(texts))]}, "leiden", id="id", label=classes)
    ids = first.documents.ids
    scattered = {name: random.choice(5, random.integers(3), replace=False).tolist() for name in ids}
    others = [db.import_clustering(first, each) for each in (scattered, [0] * len(ids), {"d9": 0})]
    runs = [first, *others, db.run(nx.les_miserables_graph(), "majorclust")]
    with duckdb.connect(db.path, read_only=True) as bare:
        yield runs, lambda query, *values: bare.execute(query, list(values)).fetchall()


def test_macros_agree_with_python(stored):
    runs, ask = stored
    expected = [(run.scores["expected_density"], run.scores.get("f_measure")) for run in runs]
    together = ask("SELECT expected_density(run_id), f_measure(run_id) FROM runs ORDER BY run_id")
    for run, values, found in zip(runs, expected, together, strict=True):
        assert found == pytest.approx(values, abs=1e-9)
        assert ask("SELECT expected_density($1), f_measure($1)", run.run_id)[0] == pytest.approx(values, abs=1e-9)


def test_values_for_each_class_and_cluster(stored):
    runs, ask = stored
    run = runs[1]
    matches = gc.class_matches(dict(zip(run.documents.ids, run.documents.classes, strict=True)), run)
    assert set(ask("FROM class_matches(2)")) == {tuple(vars(match).values()) for match in matches}
    densities = [row[0] for row in ask("SELECT density FROM cluster_densities(2)")]
    assert densities == pytest.approx(run.scores.per_cluster("expected_density"))


def test_a_callers_column_names_are_not_captured(stored):
    _, ask = stored
    lateral = "SELECT run_id, cluster_id, count(*) FROM clusters, cluster_subgraph(run_id, cluster_id) GROUP BY ALL"
    assert {row[1:] for row in ask(lateral) if row[0] == 1} == set(
        ask("SELECT cluster_id, count(*) FROM induced_edges(1) GROUP BY ALL")
    )


def test_graph_macros_against_networkx(stored):
    runs, ask = stored
    run, graph = runs[-1], nx.les_miserables_graph()
    found = ask("SELECT id, weight FROM neighbors(?, 'Valjean')", run.run_id)
    assert dict(found) == {name: edge["weight"] for name, edge in graph["Valjean"].items()}
    assert [weight for _, weight in found] == sorted(dict(found).values(), reverse=True)
    inside = ask("SELECT source_id, target_id FROM cluster_subgraph(?, 1)", run.run_id)
    assert sorted(map(sorted, inside)) == sorted(map(sorted, graph.subgraph(run.clusters[1].members).edges))
    between = ask("SELECT source_cluster, target_cluster, sum(weight) FROM edges_between(?) GROUP BY ALL", run.run_id)
    cuts = {(a.id, b.id, nx.cut_size(graph, a, b, "weight")) for a in run.clusters for b in run.clusters[a.id + 1 :]}
    assert set(between) == {cut for cut in cuts if cut[2]}


def test_overlap_of_two_runs(stored):
    runs, ask = stored
    pairs = [(a.id, b.id, set(a), set(b)) for a in runs[0].clusters for b in runs[1].clusters]
    expected = {(i, j, len(a & b), len(a), len(b), len(a & b) / len(a | b)) for i, j, a, b in pairs if a & b}
    assert set(ask("FROM run_overlap(1, 2) WHERE cluster_id + other_cluster_id IS NOT NULL")) == expected


def test_runs_of_reordered_documents_are_matched_by_text(db):
    texts, _ = planted()
    db.run(texts, "leiden"), db.run(texts[::-1], "leiden")
    assert db.sql("FROM run_overlap(1, 2)")["jaccard"].tolist() == [1] * 4


def test_every_example_answers_its_question(db, cli):
    texts, topics = sample()
    wrong = [next(topic for topic in topics if topic != topics[0]), *topics[1:]]
    first = db.run(texts, "leiden", label=wrong)
    labels = first.labels.copy()
    labels[5] = (labels[5] + 1) % len(first.clusters)
    db.import_clustering(first, labels)
    examples = gc.example_queries()
    assert len(examples) >= 12
    for name, example in examples.items():
        assert len(db.sql(example.sql)), name
        assert len(db.sql(example.about(1, 2))), name
        assert name in cli("sql")
    assert db.sql(examples["moved_documents"].sql)["id"].tolist() == ["5"]
    assert db.sql(examples["suspect_labels"].sql)["id"][0] == "0"
    assert cli("sql", "classes", "--run", 1, "--format", "csv").count("\n") == 1 + len(set(topics))
    with pytest.raises(gc.InputError, match="no run 9"):
        cli("sql", "bridges", "--run", 9)
    with pytest.raises(gc.InputError, match="no example 'bridge'"):
        cli("sql", "bridge")
