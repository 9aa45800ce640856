"""BestStar."""

from graphclust.algorithms import algorithm
from graphclust.algorithms.links import ALL_LINKS, ORDER, Links
from graphclust.graph.build import THRESHOLD
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph
from graphclust.model.ragged import best_in_each


@algorithm("best-star", THRESHOLD, ORDER, own_graph=ALL_LINKS)
def best_star(graph: Graph, *, threshold: float | None = None, order: str = "degree") -> Clustering:
    """As Stars, but each item ends with the centre that is most similar to it.

    Of equally similar centres the earlier wins.
    """
    links = Links.of(graph, threshold, order)
    vertex, star, strength = links.full_stars()
    closest = best_in_each(vertex, strength, graph.vertex_count)
    return links.clustering(vertex[closest], star[closest], strength[closest])
