"""MajorClust (Stein and Niggemann, 1999)."""

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.graph.rules import GraphRule, Rewiring
from graphclust.graph.walks import WALKS_EACH, walk_graph
from graphclust.measures.internal.modularity import modularity
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph
from graphclust.model.parameters import SEED
from graphclust.runtime.kernels import kernel

_WALK_STEPS = (1, 2, 4, 8)


def _best_walk_graph(neighbors: Graph) -> Graph:
    """Double the length of the walks while that raises the clusters' modularity on the neighbour graph."""
    best, highest = neighbors, -np.inf
    for steps in _WALK_STEPS if neighbors.edge_count else ():
        candidate = walk_graph(neighbors, steps)
        score = modularity(neighbors, majorclust(candidate))
        if score <= highest:
            break
        best, highest = candidate, score
    return best


@algorithm("majorclust", SEED, own_graph=GraphRule(rewiring=Rewiring(_best_walk_graph, (("walks", WALKS_EACH),))))
def majorclust(graph: Graph, *, seed: int = 0) -> Clustering:
    """Each vertex joins the cluster to which its edges weigh most, until none moves.

    Every vertex starts alone, and `seed` sets the order of the visits. A vertex moves only for a strict
    gain, so the loop ends. The graph decides the outcome: a dense one collapses and a sparse one shatters.
    A graph is clustered as it is given. `cluster(texts, "majorclust")` builds one that suits the method.
    """
    order = np.random.default_rng(seed).permutation(graph.vertex_count)
    return Clustering.from_labels(graph.items, propagate_labels(*graph.arrays, order))


@kernel
def propagate_labels(indptr: np.ndarray, neighbors: np.ndarray, weights: np.ndarray, order: np.ndarray) -> np.ndarray:
    cluster = np.empty(len(order), np.uint32)
    for vertex in range(len(order)):
        cluster[vertex] = vertex
    pull = np.zeros(len(order))
    # How far a vertex's own cluster leads the next. Until its neighbours' moves use that up, it cannot gain.
    lead = np.zeros(len(order))
    moved = True
    while moved:
        moved = False
        for vertex in order:
            if lead[vertex] > 0:
                continue
            edges = range(np.uint64(indptr[vertex]), np.uint64(indptr[vertex + 1]))
            for edge in edges:
                pull[cluster[np.uint32(neighbors[edge])]] += weights[edge]

            own = best = cluster[vertex]
            strongest, runner_up = float(pull[own]), 0.0
            pull[own] = 0
            for edge in edges:
                other = cluster[np.uint32(neighbors[edge])]
                runner_up = max(runner_up, min(float(pull[other]), strongest))
                if pull[other] > strongest:
                    best, strongest = other, float(pull[other])
                pull[other] = 0
            lead[vertex] = strongest * (1 - 1e-9) - runner_up  # Less a margin for rounding.

            if best != own:
                cluster[vertex], moved = best, True
                for edge in edges:
                    neighbor = np.uint32(neighbors[edge])
                    lead[neighbor] -= weights[edge] * ((cluster[neighbor] != best) + (cluster[neighbor] == own))
    return cluster
