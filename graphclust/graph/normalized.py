"""A graph rescaled so that every vertex has about the same total weight, as flat arrays.

In a neighbour graph of texts, hubs and near-duplicate groups hold most of the weight. After Sinkhorn scaling,
a cluster's share of the weight is about its share of the texts, and any scale of weights gives the same graph.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphclust.model.graph import Graph
from graphclust.runtime.kernels import kernel

_SINKHORN_ROUNDS = 3
# A vertex lighter than this part of the mean is not raised all the way: its few weak links are thin evidence.
_MIN_RELATIVE_VOLUME = 0.25


class NormalizedGraph(NamedTuple):
    indptr: np.ndarray
    neighbors: np.ndarray
    weights: np.ndarray
    volume: np.ndarray  # each vertex's total weight, with that of the edges inside it if it is a contracted group

    @classmethod
    def of(cls, graph: Graph, rounds: int = _SINKHORN_ROUNDS) -> "NormalizedGraph":
        """A few rounds of Sinkhorn's scaling: each edge is divided by the geometric mean of its ends' weights."""
        adjacency = graph.adjacency
        scale = np.full(graph.vertex_count, adjacency.data.max() ** -0.5 if graph.edge_count and not rounds else 1.0)
        degree = np.diff(adjacency.indptr)
        for _ in range(rounds if graph.edge_count else 0):
            volume = scale * (adjacency @ scale)
            mean = volume[degree > 1].mean() if degree.max() > 1 else volume.max()
            # Leaves are never raised, or a near-duplicate group would outweigh the topic of its representative.
            scale /= np.sqrt(np.maximum(volume, np.where(degree > 1, _MIN_RELATIVE_VOLUME * mean, mean)))
        weights = np.repeat(scale, degree)
        weights *= scale[adjacency.indices]
        weights *= adjacency.data
        return cls(
            adjacency.indptr.astype(np.int32),
            adjacency.indices.astype(np.int32, copy=False),
            np.maximum(weights, np.finfo(np.float32).tiny, dtype=np.float32),
            scale * (adjacency @ scale),
        )

    @property
    def matrix(self) -> sparse.csr_array:
        return sparse.csr_array((self.weights, self.neighbors, self.indptr), (len(self.volume),) * 2)

    def contracted(self, labels: np.ndarray, count: int) -> "NormalizedGraph":
        """The quotient graph: a vertex for each group. Edges inside a group leave only their weight in its volume."""
        indptr, volume = np.zeros(count + 1, np.int32), np.bincount(labels, self.volume, count)
        neighbors, weights = np.empty(len(self.weights) + 1, np.int32), np.empty_like(self.weights)
        chains = np.full(count + len(labels), -1, np.int32)
        _contract(*self[:3], labels, chains[:count], chains[count:], np.zeros(count), indptr, neighbors, weights)
        return NormalizedGraph(indptr, neighbors[: indptr[-1]], weights[: indptr[-1]], volume)

    def within(self, labels: np.ndarray) -> "NormalizedGraph":
        """Without the edges between groups. The volumes stay as they are."""
        inside = np.flatnonzero(np.repeat(labels, np.diff(self.indptr)) == labels[self.neighbors])
        indptr = np.searchsorted(inside, self.indptr).astype(np.int32)
        return NormalizedGraph(indptr, self.neighbors[inside], self.weights[inside], self.volume)

    def among(self, vertices: np.ndarray) -> "NormalizedGraph":
        """The subgraph induced by these vertices, in rising order. They must include every one that has an edge."""
        number = np.zeros(len(self.volume), np.int32)
        number[vertices] = np.arange(len(vertices))
        indptr = np.append(self.indptr[vertices], self.indptr[-1])
        return NormalizedGraph(indptr, number[self.neighbors], self.weights, self.volume[vertices])

    def internal_degrees(self, labels: np.ndarray) -> np.ndarray:
        """Internal degrees: for each vertex, the weight of its edges into its own group."""
        kept = np.zeros(len(labels))
        _add_inside(*self[:3], labels, kept)
        return kept


@kernel
def _contract(
    indptr: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    labels: np.ndarray,
    first: np.ndarray,
    following: np.ndarray,
    weight_to: np.ndarray,
    new_indptr: np.ndarray,
    new_neighbors: np.ndarray,
    new_weights: np.ndarray,
) -> None:
    """Each group's members are a linked list (`first`, `following`), and `weight_to` is a sparse accumulator."""
    for vertex in range(len(labels) - 1, -1, -1):
        following[vertex], first[labels[vertex]] = first[labels[vertex]], vertex
    filled = 0
    for group in range(len(first)):
        member, weight_to[group] = first[group], 1  # Marked as seen, so that no self-loop is listed.
        while member >= 0:
            for edge in range(indptr[member], indptr[member + 1]):
                other = labels[neighbors[edge]]
                new_neighbors[filled] = other
                filled += weight_to[other] == 0
                weight_to[other] += weights[edge]
            member = following[member]
        weight_to[group] = 0
        for edge in range(new_indptr[group], filled):
            new_weights[edge], weight_to[new_neighbors[edge]] = weight_to[new_neighbors[edge]], 0
        new_indptr[group + 1] = filled


@kernel
def _add_inside(
    indptr: np.ndarray, neighbors: np.ndarray, weights: np.ndarray, labels: np.ndarray, kept: np.ndarray
) -> None:
    for vertex in range(len(labels)):
        total = 0.0
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            total += weights[edge] * (labels[neighbors[edge]] == labels[vertex])
        kept[vertex] = total
