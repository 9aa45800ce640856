import math

import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from tests.examples import planted, random_graph, two_triangles


@pytest.mark.parametrize(
    ("clustering", "expected"),
    [
        ([0, 0, 0, 1, 1, 1], 1.2063074394),
        ([{0, 1, 3}, {2, 4, 5}], 0.8894994250),
        ([0] * 6, 1),
        (range(6), 1),
        ([-1] * 6, 1),
        ([{0, 1, 2, 3}, {2, 3, 4, 5}], 1.0187081019),
    ],
)
def test_worked_values(clustering, expected):
    assert gc.expected_density(two_triangles(), clustering) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("vertices", [1, 5])
def test_an_edgeless_graph_scores_one(vertices):
    assert gc.expected_density(nx.empty_graph(vertices), np.arange(vertices) % 2) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_the_definition_on_induced_subgraphs(seed):
    graph = random_graph(seed)
    labels = np.random.default_rng(seed).integers(-1, 4, len(graph))
    parts = [np.flatnonzero(labels == label) for label in range(4)] + [[v] for v in np.flatnonzero(labels < 0)]
    theta = math.log(len(graph) + graph.size("weight"), len(graph))
    expected = sum(len(p) * (len(p) + graph.subgraph(p).size("weight")) / len(p) ** theta for p in parts) / len(graph)
    assert gc.expected_density(graph, labels) == pytest.approx(expected)


def test_split_copies_go_with_their_majority():
    texts, classes = planted()
    graph = gc.similarity_graph([texts[0], texts[0], *texts])
    expected = gc.expected_density(gc.similarity_graph(texts), classes)
    assert gc.expected_density(graph, [3, 0, *classes]) == pytest.approx(expected)


def test_a_result_can_be_measured_on_an_exported_graph():
    texts, _ = planted()
    result = gc.cluster(texts + texts[:5])
    assert gc.expected_density(result.graph.to_igraph(), result) == pytest.approx(result.scores["expected_density"])
