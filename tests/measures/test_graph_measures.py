from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from tests.examples import random_graph, two_triangles

GRAPHS = [nx.karate_club_graph(), nx.les_miserables_graph(), *(random_graph(seed) for seed in range(3))]


def communities(graph):
    """The smallest first, which is not the order in which a Clustering numbers them."""
    return sorted(nx.community.louvain_communities(graph, seed=0), key=len)


def minimum_cut(graph):
    return nx.stoer_wagner(graph)[0] if len(graph) > 1 and nx.is_connected(graph) else 0


@pytest.mark.parametrize(
    ("clustering", "expected"), [([0, 0, 0, 1, 1, 1], 7.2), ([0, 0, 1, 0, 1, 1], 0), ([0] * 6, 0.6), (range(6), 0)]
)
def test_worked_partial_connectivity(clustering, expected):
    assert gc.partial_connectivity(two_triangles(), clustering) == pytest.approx(expected)


@pytest.mark.parametrize("graph", GRAPHS)
def test_modularity_and_cuts_against_networkx(graph):
    parts = communities(graph)
    for given in (graph, igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")):
        assert gc.modularity(given, parts) == pytest.approx(nx.community.modularity(graph, parts))
    assert gc.modularity(graph, parts, resolution=2) == pytest.approx(
        nx.community.modularity(graph, parts, resolution=2)
    )
    assert sum(gc.modularity(graph, parts, per="cluster").values()) == pytest.approx(gc.modularity(graph, parts))
    overlapping = [*parts, parts[-1] | parts[-2], set(graph)]
    cuts = {place: minimum_cut(graph.subgraph(part)) for place, part in enumerate(overlapping)}
    assert gc.partial_connectivity(graph, overlapping, per="cluster") == pytest.approx(cuts)


@pytest.mark.parametrize("seed", range(25))
def test_cuts_that_are_lighter_than_any_vertex(seed):
    random = np.random.default_rng(seed)
    graph = nx.random_partition_graph([8, 9, 10], 0.9, 0.03, seed=seed)
    nx.set_edge_attributes(graph, {edge: random.uniform(0.1, 1) for edge in graph.edges}, "weight")
    assert gc.partial_connectivity(graph, [0] * 27) == pytest.approx(27 * minimum_cut(graph))


@pytest.mark.parametrize("graph", GRAPHS)
def test_cohesion_and_coupling_against_brute_force(graph):
    def mean_weight(pairs):
        return np.mean([graph.get_edge_data(*pair, {"weight": 0})["weight"] for pair in pairs])

    parts = communities(graph)
    labels = {vertex: f"part {place}" for place, part in enumerate(parts) for vertex in part}
    paired = [part for part in parts if len(part) > 1]
    inside = [mean_weight(combinations(part, 2)) for part in paired]
    across = [mean_weight((a, b) for a in part for b in graph if b not in part) for part in parts]
    assert gc.cohesion(graph, labels) == pytest.approx(np.average(inside, weights=list(map(len, paired))))
    assert gc.coupling(graph, labels) == pytest.approx(np.average(across, weights=list(map(len, parts))))
    assert gc.coupling(graph, labels, per="cluster") == pytest.approx({f"part {i}": v for i, v in enumerate(across)})
    outward = [mean_weight((a, b) for b in graph if labels[a] != labels[b]) for a in graph]
    assert gc.coupling(graph, labels, per="document") == pytest.approx(outward)


def test_a_square_matrix_is_taken_as_a_graph():
    matrix, labels = nx.to_scipy_sparse_array(two_triangles()), [0, 0, 0, 1, 1, 1]
    for given in (matrix, np.triu(matrix.toarray()), matrix.toarray() + np.eye(6)):
        assert gc.cohesion(given, labels, per="cluster") == pytest.approx({0: 0.8, 1: 0.5})


def test_modularity_needs_an_edge():
    with pytest.raises(gc.UndefinedMeasure, match="no edges"):
        gc.modularity(nx.empty_graph(3), [0, 0, 1])
