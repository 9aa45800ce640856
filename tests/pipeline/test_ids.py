"""Ids are stored as text, whatever the user holds them as."""

import json

import networkx as nx
import pandas as pd
import pytest

import graphclust as gc
from tests.examples import member_sets, planted, two_triangles

TEXTS, CLASSES = planted(topics=2, each=10)


def test_numbers_find_the_ids_that_are_spelt_the_same(db):
    ids = list(range(119, 99, -1))
    run = db.run(pd.DataFrame({"id": ids, "text": TEXTS}), "kmeans", k=2)
    assert gc.f_measure(dict(zip(ids, CLASSES, strict=True)), run) == 1
    assert member_sets(db.import_clustering(run, [set(ids[:10]), set(ids[10:])])) == member_sets(run)


def test_a_stored_run_can_be_measured_on_the_graph_that_it_came_from(db):
    db.run(two_triangles(), "majorclust")
    assert gc.expected_density(two_triangles(), db.get_run()) == pytest.approx(1.2063074394)


def test_row_numbers_are_not_taken_for_ids():
    named = gc.cluster(pd.DataFrame({"id": range(19, -1, -1), "text": TEXTS}), "leiden")
    with pytest.raises(gc.InputError, match="row numbers"):
        gc.f_measure(named, gc.cluster(TEXTS, "leiden"))


@pytest.mark.parametrize("names", [[(0, 0), (0, 1), (1, 1)], [1, "a", 2.5], [2**70, 1, 2]])
def test_any_vertex_names_can_be_exported(names):
    result = gc.cluster(nx.path_graph(names), "majorclust")
    assert [row["id"] for row in json.loads(result.to_bytes("json"))] == list(map(str, names))


def test_an_exported_csv_file_can_be_imported_whatever_its_ids_start_with(db):
    ids = [f"{'-@=+'[row % 4]}id{row}" for row in range(len(TEXTS))]
    run = db.run({"id": ids, "text": TEXTS}, "full-star")
    assert member_sets(db.import_clustering(run, "cluster", table=run.export("out.csv"))) == member_sets(run)


def test_a_series_indexed_by_names_goes_by_them_and_any_other_by_position():
    graph = nx.relabel_nodes(two_triangles(), dict(enumerate("abcdef")))
    labels = pd.Series([0, 1, 0, 1, 0, 1], index=list("adbecf"))
    assert gc.expected_density(graph, labels) == pytest.approx(1.2063074394)
    assert gc.f_measure(labels, gc.majorclust(graph)) == 1
    shuffled = pd.Series([0, 0, 0, 1, 1, 1], index=[0, 3, 1, 4, 2, 5])
    assert gc.expected_density(two_triangles(), shuffled) == pytest.approx(1.2063074394)
