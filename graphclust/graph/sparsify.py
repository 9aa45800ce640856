"""The graph options, applied to a graph that is already there rather than to vectors."""

import numpy as np
from scipy import sparse

from graphclust.model.graph import Graph


def sparsify(graph: Graph, neighbors: int | None = None, mutual: bool = False, threshold: float | None = None) -> Graph:
    """Keep the edges of at least `threshold` that are among the `neighbors` heaviest of either end, or of both."""
    indptr, target, weight = graph.arrays
    source = np.repeat(np.arange(graph.vertex_count), np.diff(indptr))
    kept = weight >= (threshold or 0)
    if neighbors is not None:
        rank = np.empty(len(weight), np.int64)
        rank[np.lexsort((-weight, source))] = np.arange(len(weight)) - indptr[source]
        kept &= rank < neighbors
    listed = sparse.csr_array((weight[kept], (source[kept], target[kept])), shape=graph.adjacency.shape)
    edges = (listed.minimum(listed.T) if mutual else listed).tocoo()
    known = graph.complete_from is not None and neighbors is None
    complete_from = max(graph.complete_from or 0, threshold or 0) if known else None
    return Graph.from_edges(graph.items, edges.row, edges.col, edges.data, complete_from=complete_from)
