"""Stars."""

from graphclust.algorithms import algorithm
from graphclust.algorithms.links import ALL_LINKS, ORDER, Links
from graphclust.graph.build import THRESHOLD
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph
from graphclust.model.ragged import best_in_each


@algorithm("stars", THRESHOLD, ORDER, own_graph=ALL_LINKS)
def stars(graph: Graph, *, threshold: float | None = None, order: str = "degree") -> Clustering:
    """Each item that is in no cluster yet starts one, and takes the unassigned items linked to it.

    Two items are linked when their similarity is at least `threshold`, which is derived if not given.
    """
    links = Links.of(graph, threshold, order)
    vertex, star, strength = links.full_stars()
    earliest = best_in_each(vertex, -star, graph.vertex_count)
    return links.clustering(vertex[earliest], star[earliest], strength[earliest])
