"""Greedy clique partition of a threshold graph."""

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.algorithms.links import ALL_LINKS, ORDER, Links
from graphclust.graph.build import THRESHOLD
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph
from graphclust.runtime.kernels import kernel


@algorithm("cliques", THRESHOLD, ORDER, own_graph=ALL_LINKS)
def cliques(graph: Graph, *, threshold: float | None = None, order: str = "degree") -> Clustering:
    """Each item that is in no cluster yet starts one, and takes each unassigned item linked to all members so far.

    Two items are linked when their similarity is at least `threshold`, which is derived if not given.
    Candidates are tried in the same `order` as centres.
    """
    links = Links.of(graph, threshold, order)
    rank = np.argsort(links.order)
    centre = _grow(links.adjacency.indptr, links.adjacency.indices, links.order, rank)
    return links.clustering(np.arange(graph.vertex_count), centre)


@kernel
def _grow(indptr: np.ndarray, neighbors: np.ndarray, order: np.ndarray, rank: np.ndarray) -> np.ndarray:
    centre_of = np.full(len(order), -1)
    # The newest member so far that a vertex is linked to, if it is also linked to all before that one.
    linked_up_to = np.full(len(order), -1)
    for centre in order:
        if centre_of[centre] >= 0:
            continue
        member, previous = centre, -1
        while True:
            centre_of[member] = centre
            first = len(order)
            for edge in range(indptr[member], indptr[member + 1]):
                other = neighbors[edge]
                if (previous < 0 or linked_up_to[other] == previous) and centre_of[other] < 0:
                    linked_up_to[other] = member
                    first = min(first, rank[other])
            if first == len(order):
                break
            member, previous = order[first], member
    return centre_of
