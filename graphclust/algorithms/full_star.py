"""FullStar."""

from graphclust.algorithms import algorithm
from graphclust.algorithms.links import ALL_LINKS, ORDER, Links
from graphclust.graph.build import THRESHOLD
from graphclust.model.clustering import Clustering
from graphclust.model.graph import Graph


@algorithm("full-star", THRESHOLD, ORDER, own_graph=ALL_LINKS)
def full_star(graph: Graph, *, threshold: float | None = None, order: str = "degree") -> Clustering:
    """As Stars, but a centre takes all the items linked to it, so clusters overlap.

    An item's primary cluster is that of its most similar centre.
    """
    links = Links.of(graph, threshold, order)
    return links.clustering(*links.full_stars())
