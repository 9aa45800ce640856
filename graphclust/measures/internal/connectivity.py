"""Weighted partial connectivity (Stein and Niggemann, 1999): the sum over clusters of size times minimum cut.

The cuts of all clusters are found together, by the contraction of Nagamochi, Ono and Ibaraki (1994). The lightest
vertex bounds the cut from above. Edges whose ends no lighter cut can part are contracted, until none is left.
"""

import heapq
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.groups import Groups
from graphclust.measures.points import flat
from graphclust.model.graph import Graph
from graphclust.model.ragged import spans
from graphclust.runtime.kernels import kernel


@memoized
def _minimum_cuts(graph: Graph, context: ScoringContext) -> np.ndarray:
    from scipy.sparse.csgraph import connected_components

    groups = context.groups
    edges, group, cuts = _side_by_side(graph, groups), groups.group, np.full(groups.count, np.inf)
    while True:
        divided = np.bincount(group, minlength=groups.count)[group] > 1
        np.minimum.at(cuts, group[divided], edges.sum(axis=1)[divided])
        if not edges.nnz:
            return np.where(np.isfinite(cuts), cuts, 0)[: groups.cluster_count]
        safe = _safe_to_contract(*flat(edges), cuts[group])
        entries = edges.tocoo()
        ends = (entries.row[safe], entries.col[safe])
        count, merged = connected_components(sparse.csr_array((entries.data[safe], ends), edges.shape), directed=False)
        source, target = merged[entries.row], merged[entries.col]
        kept = source != target
        edges = sparse.csr_array((entries.data[kept], (source[kept], target[kept])), shape=(count, count))
        group = group[np.unique(merged, return_index=True)[1]]


@contextual_measure("partial_connectivity", baseline="0 for all singletons", on_request=True, per_cluster=_minimum_cuts)
def partial_connectivity(graph: Graph, context: ScoringContext) -> float:
    """Lambda: the sum over the clusters of their size times the weight of their minimum cut.

    The value of a single cluster is its cut, which is 0 if it has one member or falls into parts.
    """
    return context.groups.sizes[: context.clustering.cluster_count] @ _minimum_cuts(graph, context)


def _side_by_side(graph: Graph, groups: Groups) -> sparse.csr_array:
    """The induced subgraphs as one graph, with a vertex for each membership."""
    indptr, neighbors, weights = graph.arrays
    degrees = np.diff(indptr)[groups.member]
    edge, source = spans(indptr[groups.member], degrees), np.repeat(np.arange(len(degrees)), degrees)
    held = groups.group * graph.vertex_count + groups.member
    sought = groups.group[source] * graph.vertex_count + neighbors[edge]
    target = np.searchsorted(held, sought) % len(held)
    inside = held[target] == sought
    return sparse.csr_array((weights[edge[inside]], (source[inside], target[inside])), shape=(len(held), len(held)))


@kernel
def _safe_to_contract(indptr: np.ndarray, neighbors: np.ndarray, weights: np.ndarray, bound: np.ndarray) -> np.ndarray:
    """Visit next the vertex most tied to the visited ones. No cut between an edge's ends is lighter than that tie."""
    safe, tie, visited = np.zeros(len(weights), np.bool_), np.zeros(len(bound)), np.zeros(len(bound), np.bool_)
    for first in range(len(bound)):
        waiting = [(0.0, first)]
        while waiting:
            vertex = heapq.heappop(waiting)[1]
            if visited[vertex]:
                continue
            visited[vertex] = True
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                other: Any = np.int64(neighbors[edge])
                if not visited[other]:
                    tie[other] += weights[edge]
                    safe[edge] = tie[other] >= bound[other] * (1 - 1e-9)  # Less a margin for rounding.
                    heapq.heappush(waiting, (-tie[other], other))
    return safe
