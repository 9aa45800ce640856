"""BestStar."""

from graphclust.algorithms.links import Links, threshold_algorithm
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph
from graphclust.model.ragged import best_in_each


@threshold_algorithm("best-star")
def best_star(graph: Graph, *, threshold: float | None = None, order: str = "degree") -> Clustering:
    """As Stars, but each item ends with the centre that is most similar to it.

    Of equally similar centres the earlier wins.
    """
    links = Links.of(graph, threshold, order)
    vertex, star, strength = links.full_stars()
    closest = best_in_each(vertex, strength, graph.vertex_count)
    return links.clustering(vertex[closest], star[closest], strength[closest])
