"""Expected density (Stein, Meyer zu Eissen and Wissbrock, 2003).

w(G)  = |V| + the sum of the edge weights
theta = ln w(G) / ln |V|
rho   = the mean, weighted by |V_i|, of w(G_i) / |V_i|^theta over the subgraphs G_i that the clusters induce
"""

import numpy as np
from scipy import sparse

from graphclust.core.coerce import ClusteringLike, as_clustering
from graphclust.core.errors import UndefinedMeasure
from graphclust.core.kernels import kernel
from graphclust.graph.foreign import GraphLike, as_graph
from graphclust.graph.graph import Graph
from graphclust.measures import measure
from graphclust.measures.groups import sizes_of, with_singletons


def cluster_densities(graph: GraphLike, clustering: ClusteringLike) -> np.ndarray:
    """For each cluster, its weight over that which a subgraph of its size is expected to have."""
    graph = as_graph(graph)
    return _densities(graph, as_clustering(clustering, graph.items).vertex_matrix)


@measure("expected_density", baseline="1 for one cluster, and for all singletons", per_cluster=cluster_densities)
def expected_density(graph: GraphLike, clustering: ClusteringLike) -> float:
    """How much denser the clusters are than the graph as a whole leads one to expect.

    Values from different graphs do not compare, and the true classes can score below 1.
    """
    graph = as_graph(graph)
    members = with_singletons(as_clustering(clustering, graph.items).vertex_matrix)
    return mean_density(_densities(graph, members), sizes_of(members))


def relative_densities(inner_weights: np.ndarray, sizes: np.ndarray, weight: float, vertex_count: int) -> np.ndarray:
    """w(G_i) / |V_i|^theta, from the edge weight inside each cluster and in the whole graph."""
    theta = np.log(vertex_count + weight) / np.log(vertex_count) if vertex_count > 1 else 1.0
    return (sizes + inner_weights) / np.where(sizes > 0, sizes, np.nan) ** theta


def mean_density(densities: np.ndarray, sizes: np.ndarray) -> float:
    if not sizes.any():
        raise UndefinedMeasure("The graph has no vertices.")
    return float(np.nansum(densities * sizes) / sizes.sum())


def inner_weights(graph: Graph, members: sparse.csr_array) -> np.ndarray:
    """The edge weight of the subgraph that each cluster induces."""
    return _inner_weights(*graph.arrays, members.indptr.astype(np.int64), members.indices.astype(np.int64))


def _densities(graph: Graph, members: sparse.csr_array) -> np.ndarray:
    weight = graph.adjacency.data.sum() / 2
    return relative_densities(inner_weights(graph, members), sizes_of(members), weight, graph.vertex_count)


@kernel
def _inner_weights(
    indptr: np.ndarray, neighbors: np.ndarray, weights: np.ndarray, starts: np.ndarray, members: np.ndarray
) -> np.ndarray:
    inner = np.zeros(len(starts) - 1)
    inside = np.zeros(len(indptr) - 1)
    for cluster in range(len(inner)):
        vertices = members[starts[cluster] : starts[cluster + 1]]
        for vertex in vertices:
            inside[vertex] = 1
        twice = 0.0
        for vertex in vertices:
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                twice += weights[edge] * inside[neighbors[edge]]
        inner[cluster] = twice / 2
        for vertex in vertices:
            inside[vertex] = 0
    return inner
