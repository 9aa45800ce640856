"""The one internal form of a graph."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from graphclust.model.items import Items
from graphclust.model.ragged import offsets_of

if TYPE_CHECKING:
    import igraph
    import networkx

_MAX_FOR_A_DENSE_MATRIX = 128  # vertices; sparse operations take longer than this to start


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Undirected, with positive weights and no loops. Copies of a text are one vertex.

    `adjacency` and `edges` number the vertices canonically. The `to_...` methods list them in the order of
    the input instead, each under the id of its first document.
    """

    items: Items
    adjacency: sparse.csr_array  # symmetric, float64, with sorted indices
    parameters: Mapping[str, Any] = field(default_factory=dict)  # how it was built
    complete_from: float | None = None  # it holds every pair at least this similar; None if unknown
    key: str | None = None  # by which a database finds it again
    # For a graph of texts: makes their graph of every pair that reaches a threshold, derived if None.
    at_threshold: "Callable[[float | None], Graph] | None" = None

    @classmethod
    def from_edges(
        cls, items: Items, source: np.ndarray, target: np.ndarray, weight: np.ndarray, **details: Any
    ) -> "Graph":
        """From edges between vertex numbers. An edge may be given in both directions, but not twice in one."""
        ends = (source.astype(np.int32, copy=False), target.astype(np.int32, copy=False))
        shape = (items.vertex_count, items.vertex_count)
        if items.vertex_count <= _MAX_FOR_A_DENSE_MATRIX:
            dense = np.zeros(shape)
            dense[ends] = weight
            dense = np.maximum(dense, dense.T)
            linked = dense != 0
            indptr, neighbors = offsets_of(linked.sum(axis=1)).astype(np.int32), linked.nonzero()[1].astype(np.int32)
            return cls(items, sparse.csr_array((dense[linked], neighbors, indptr), shape=shape), **details)
        transposed = sparse.csr_array((weight, ends), shape=shape).T.tocsr()
        return cls(items, transposed.maximum(transposed.T.tocsr()).astype(np.float64, copy=False), **details)

    def __repr__(self) -> str:
        return f"Graph({self.vertex_count:,} vertices, {self.edge_count:,} edges)"

    @property
    def vertex_count(self) -> int:
        return self.items.vertex_count

    @property
    def edge_count(self) -> int:
        return int(self.adjacency.nnz) // 2

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(indptr, neighbours, weights), as kernels take them."""
        return self.adjacency.indptr, self.adjacency.indices, self.adjacency.data

    @cached_property
    def edges(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(source, target, weight), each edge once, with source < target."""
        indptr, target, weight = self.arrays
        source = np.repeat(np.arange(self.vertex_count, dtype=np.int32), np.diff(indptr))
        upper = np.flatnonzero(source < target)
        return source[upper], target[upper], weight[upper]

    @property
    def names(self) -> list[Hashable]:
        """The vertices' names, in the order of the `to_...` methods."""
        return [self.items.names[row] for row in np.sort(self.items.first_row).tolist()]

    def to_scipy(self) -> sparse.csr_array:
        order = self.items.input_order
        return self.adjacency[order][:, order].sorted_indices()

    def to_igraph(self) -> "igraph.Graph":
        graph = self.numbered_igraph(np.argsort(self.items.input_order))
        graph.vs["name"] = self.names
        return graph

    def numbered_igraph(self, number: np.ndarray | None = None) -> "igraph.Graph":
        """With no names: vertex v is igraph's `number[v]`, or v itself."""
        import igraph

        source, target, weight = self.edges
        if number is not None:
            source, target = number[source], number[target]
        # igraph reads an iterator of pairs several times as fast as it reads an array.
        graph = igraph.Graph(self.vertex_count, zip(source.tolist(), target.tolist(), strict=True))
        graph.es["weight"] = weight.tolist()
        return graph

    def to_networkx(self) -> "networkx.Graph":
        import networkx

        name = [self.items.names[row] for row in self.items.first_row.tolist()]
        graph = networkx.Graph()
        graph.add_nodes_from(self.names)
        edges = zip(*(column.tolist() for column in self.edges), strict=True)
        graph.add_weighted_edges_from((name[source], name[target], weight) for source, target, weight in edges)
        return graph
