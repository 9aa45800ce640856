import igraph
import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import graphclust as gc
from graphclust.graph.foreign import as_graph
from graphclust.graph.sparsify import sparsify
from tests.examples import member_sets, random_graph


def edges_of(graph):
    return {(*sorted((a, b)), weight) for a, b, weight in graph.to_networkx().edges(data="weight")}


def test_every_library_gives_the_same_clusters_in_its_own_names():
    by_networkx = nx.les_miserables_graph()
    names = sorted(by_networkx)
    by_igraph = igraph.Graph.TupleList(by_networkx.edges(data="weight"), weights=True)
    expected = member_sets(gc.majorclust(by_networkx))
    assert set().union(*expected) == set(names)
    assert member_sets(gc.majorclust(by_igraph)) == expected
    by_scipy = gc.majorclust(nx.to_scipy_sparse_array(by_networkx, names))
    assert {frozenset(names[row] for row in cluster) for cluster in by_scipy.clusters} == expected


def test_direction_loops_parallel_edges_missing_weights_and_isolated_vertices():
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from([("a", "b", 2), ("b", "a", 3), ("a", "b", 1), ("a", "a", 9), ("c", "d", 0)])
    graph.add_edge("c", "b")
    graph.add_node("e")
    assert edges_of(as_graph(graph)) == {("a", "b", 3), ("b", "c", 1)}
    assert as_graph(graph).names == list("abcde")


def test_a_triangular_matrix_is_as_good_as_a_symmetric_one():
    matrix = nx.to_scipy_sparse_array(random_graph(0))
    assert edges_of(as_graph(sparse.triu(matrix))) == edges_of(as_graph(matrix))


@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf"), "heavy"])
def test_a_bad_weight_names_its_edge(weight):
    with pytest.raises(gc.InputError, match=f"edge from 'b' to 'c' has the weight '?{weight}"):
        gc.majorclust(nx.Graph([("a", "b"), ("b", "c", {"weight": weight})]))


def test_names_of_mixed_types():
    graph = nx.Graph([((0, 1), "a"), (2, frozenset({3}))])
    assert member_sets(gc.majorclust(graph)) == {frozenset(edge) for edge in graph.edges}


@pytest.mark.parametrize("mutual", [False, True])
def test_sparsifying_keeps_each_vertex_its_heaviest_edges(mutual):
    graph = random_graph(1, density=0.3)
    matrix = nx.to_numpy_array(graph)
    listed = (matrix >= np.sort(matrix, axis=1)[:, [-3]]) & (matrix >= 0.8)
    expected = matrix * (listed & listed.T if mutual else listed | listed.T)
    np.testing.assert_array_equal(sparsify(as_graph(graph), 3, mutual, 0.8).to_scipy().toarray(), expected)
