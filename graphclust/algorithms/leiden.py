"""The Leiden algorithm (Traag, Waltman and van Eck, 2019), as igraph implements it."""

import random
import threading

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph
from graphclust.model.parameters import SEED, Parameter

RESOLUTION = Parameter("resolution", float, "Higher values give more, smaller clusters.", minimum=0)

# igraph has one random generator for the whole process, by default Python's global one.
_generator_lock = threading.Lock()


@algorithm("leiden", RESOLUTION, SEED)
def leiden(graph: Graph, *, resolution: float = 1.0, seed: int = 0) -> Clustering:
    """Connected clusters of high modularity, at one resolution."""
    import igraph

    if not graph.edge_count:
        return Clustering.from_labels(graph.items, np.arange(graph.vertex_count))
    numbered = graph.numbered_igraph()
    with _generator_lock:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            found = numbered.community_leiden("modularity", weights="weight", resolution=resolution)
        finally:
            igraph.set_random_number_generator(random)
    return Clustering.from_labels(graph.items, np.array(found.membership))
