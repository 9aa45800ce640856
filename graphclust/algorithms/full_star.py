"""FullStar."""

from graphclust.algorithms.links import Links, threshold_algorithm
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph


@threshold_algorithm("full-star")
def full_star(graph: Graph, *, threshold: float | None = None, order: str = "degree") -> Clustering:
    """As Stars, but a centre takes all the items linked to it, so clusters overlap.

    An item's primary cluster is that of its most similar centre.
    """
    links = Links.of(graph, threshold, order)
    return links.clustering(*links.full_stars())
