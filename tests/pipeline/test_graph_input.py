from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import graphclust as gc
from graphclust.export.graphs import write_graph
from tests.examples import member_sets, planted

NOVEL = nx.les_miserables_graph()


def as_graphml(name):
    nx.write_graphml(NOVEL, name)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("edges.csv", lambda name: nx.to_pandas_edgelist(NOVEL).rename(columns=str.title).to_csv(name, index=False)),
        ("edges.parquet", lambda name: nx.to_pandas_edgelist(NOVEL)[::-1].to_parquet(name)),
        ("novel.graphml", as_graphml),
    ],
)
def test_a_graph_file_is_clustered_stored_and_read_back(name, write, cli, db):
    write(name)
    assert "77 vertices, 254 edges" in cli("run", name, "--algorithm", "majorclust")
    run = db.get_run()
    assert member_sets(run) == member_sets(gc.majorclust(NOVEL))
    assert run.scores["expected_density"] == pytest.approx(gc.expected_density(NOVEL, run))
    assert nx.utils.edges_equal(run.graph.to_networkx().edges(data=True), NOVEL.edges(data=True))
    assert any("Valjean" in cluster.name for cluster in run.clusters)
    assert db.check() == {}


def test_an_edge_list_keeps_names_as_typed_and_isolated_vertices():
    Path("edges.csv").write_text("source,target,weight\n007,7,\nNA,7,0.5\nalone,,\n")
    graph = gc.cluster("edges.csv", "majorclust").graph.to_networkx()
    assert list(graph) == ["007", "7", "NA", "alone"]
    assert list(graph.edges(data="weight")) == [("007", "7", 1), ("7", "NA", 0.5)]


def test_a_vertex_attribute_can_be_the_reference_class(db):
    club = nx.karate_club_graph()
    run = db.run(club, label="club")
    assert run.scores["f_measure"] == pytest.approx(gc.f_measure(dict(club.nodes(data="club")), run))
    assert db.run(club, "leiden", threshold=3).graph.edge_count == sum(w >= 3 for *_, w in club.edges(data="weight"))


def test_a_query_selects_a_graph(cli, db):
    nx.to_pandas_edgelist(NOVEL).to_parquet("edges.parquet")
    cli("run", "--graph-sql", "FROM 'edges.parquet'")
    heavy = db.graph_from_sql("SELECT source, target, weight FROM edges WHERE weight > ?", [5])
    assert db.run(heavy).scores.graph().edge_count == sum(weight > 5 for *_, weight in NOVEL.edges(data="weight"))
    with pytest.raises(gc.InputError, match="needs the columns source and target"):
        db.graph_from_sql("SELECT 1 AS a")


@pytest.mark.parametrize(("name", "read"), [("out.graphml", nx.read_graphml), ("out.gexf", nx.read_gexf)])
def test_a_graph_is_exported_with_its_clusters(name, read):
    texts = [f"<b>&\x07 {text}" for text in planted()[0]]
    result = gc.cluster(pd.DataFrame({"id": [f"d<{row}" for row in range(160)], "text": texts}))
    write_graph(result, Path(name))
    graph = read(name)
    assert [graph.nodes[f"d<{row}"]["cluster"] for row in range(160)] == result.labels.tolist()
    assert graph.size("weight") == pytest.approx(result.graph.adjacency.sum() / 2)


def test_an_edge_table_from_gephi_is_a_graph(db):
    Path("edges.csv").write_text("Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,1\nb,c,Undirected,1,,2\n")
    edges = db.run("edges.csv").graph.to_networkx().edges(data="weight")
    assert {(frozenset(ends), weight) for *ends, weight in edges} == {(frozenset("ab"), 1), (frozenset("bc"), 2)}
