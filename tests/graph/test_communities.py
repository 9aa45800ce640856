import networkx as nx
import numpy as np
import pytest

from graphclust.graph.communities import communities, local_moving
from graphclust.graph.foreign import as_graph
from graphclust.graph.normalized import NormalizedGraph
from tests.examples import random_graph


def groups_of(labels):
    return [set(np.flatnonzero(labels == label).tolist()) for label in np.unique(labels)]


@pytest.mark.parametrize("resolution", [0.5, 1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_groups_are_connected_and_as_good_as_louvain(seed, resolution):
    graph = NormalizedGraph.of(as_graph(random_graph(seed, 150, 0.05)))
    balanced, random = nx.from_scipy_sparse_array(graph.matrix), np.random.default_rng(seed)
    found = groups_of(communities(graph, resolution, communities(graph, resolution, None, random), random))
    assert all(nx.is_connected(balanced.subgraph(group)) for group in found)
    theirs = nx.community.louvain_communities(balanced, resolution=resolution, seed=seed)
    ours, theirs = (nx.community.modularity(balanced, each, resolution=resolution) for each in (found, theirs))
    assert ours > theirs - 0.02


def test_contraction_is_the_product_with_the_memberships():
    graph = NormalizedGraph.of(as_graph(random_graph(0)))
    labels = np.random.default_rng(0).integers(7, size=60).astype(np.int32)
    members = np.eye(7)[labels]
    expected, contracted = members.T @ graph.matrix.toarray() @ members, graph.contracted(labels, 7)
    assert contracted.volume == pytest.approx(expected.sum(axis=1))
    assert contracted.matrix.toarray() == pytest.approx(expected - np.diag(np.diag(expected)), abs=1e-6)
    assert np.bincount(labels, graph.internal_degrees(labels)) == pytest.approx(np.diag(expected))


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_normalising_evens_out_hubs_at_any_scale(scale):
    graph = nx.barabasi_albert_graph(200, 8, seed=0)
    plain = NormalizedGraph.of(as_graph(graph))
    nx.set_edge_attributes(graph, scale, "weight")
    assert NormalizedGraph.of(as_graph(graph)).weights == pytest.approx(plain.weights)
    degrees = [degree for _, degree in graph.degree]
    assert max(degrees) / min(degrees) > 6
    assert plain.volume.max() / plain.volume.min() < 2.5


def test_local_moving_empties_no_group():
    graph = NormalizedGraph.of(as_graph(nx.complete_graph(12)))
    assert len(set(local_moving(graph, 0.1, np.arange(12) % 5))) == 5
