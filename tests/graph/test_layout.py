import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from graphclust.graph.foreign import as_graph
from graphclust.graph.layout import layout


def planted_graph(groups, size):
    made = nx.random_partition_graph([size] * groups, 10 / size, 1 / (size * groups), seed=1)
    graph = as_graph(made)
    return graph, np.array([graph.items.names[row] // size for row in graph.items.first_row])


def test_planted_groups_stand_apart():
    graph, group = planted_graph(8, 100)
    places = layout(graph)
    nearest = KDTree(places).query(places, 11)[1][:, 1:]
    assert (group[nearest] == group[:, None]).mean() > 0.95


def test_the_seed_alone_decides_the_map(monkeypatch):
    graph, _ = planted_graph(90, 100)  # More than one thread's task.
    monkeypatch.setenv("GRAPHCLUST_THREADS", "1")
    alone = layout(graph)
    monkeypatch.setenv("GRAPHCLUST_THREADS", "3")
    assert np.array_equal(alone, layout(graph))
    assert not np.array_equal(alone, layout(graph, seed=1))


def test_the_scale_of_the_weights_does_not_matter():
    light = nx.les_miserables_graph()
    heavy = nx.Graph((a, b, {"weight": 1e9 * weight}) for a, b, weight in light.edges(data="weight"))
    assert np.array_equal(layout(as_graph(light)), layout(as_graph(heavy)))


@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(7),
        nx.path_graph(2),
        nx.star_graph(300),
        nx.complete_graph(80),
        nx.disjoint_union_all([nx.path_graph(2)] * 40 + [nx.empty_graph(5)]),
    ],
)
def test_every_vertex_of_an_odd_graph_has_its_own_place(graph):
    places = layout(as_graph(graph))
    assert places.shape == (len(graph), 2)
    assert np.isfinite(places).all() and pdist(places).min() > 0
