"""The silhouette (Rousseeuw, 1987) under cosine distance, exact and without the distances between pairs."""

import numpy as np

from graphclust.measures import measure
from graphclust.measures.groups import vertex_groups
from graphclust.measures.points import ROUNDING, Points
from graphclust.measures.sharing import afford, shared
from graphclust.measures.sums import centroid_products, similarities
from graphclust.model.clustering import Clustering


@shared
def _widths(points: Points, clustering: Clustering) -> np.ndarray:
    unit, groups = points.unit, vertex_groups(clustering).partition
    groups.need_two()
    size, widths = groups.sizes[groups.labels], np.zeros(len(groups.labels))
    rows, empty = np.flatnonzero(size > 1), groups.sizes == 0
    if not len(rows):
        return widths
    products = centroid_products(unit, groups)
    afford(products.steps(unit.matrix) * len(rows) / len(size), unit.matrix.size)

    def to_nearest_other(some: np.ndarray, mean_cosines: np.ndarray) -> np.ndarray:
        mean_cosines[np.arange(len(some)), groups.labels[some]] = mean_cosines[:, empty] = -np.inf
        return 1 - mean_cosines.max(axis=1)

    a = 1 - groups.by_member(similarities(unit, groups).inside)[rows] / (size[rows] - 1)
    b = np.concatenate(products.each_block(unit.matrix, rows, to_nearest_other))
    larger = np.maximum(a, b)
    widths[rows] = np.clip((b - a) / np.where(larger > ROUNDING, larger, np.inf), -1, 1)
    return widths


@measure(
    "silhouette",
    needs="vectors",
    baseline="0 for all singletons, and just below for random clusters",
    per_cluster=lambda points, found: vertex_groups(found).partition.cluster_means(_widths(points, found)),
    per_document=lambda points, found: _widths(points, found)[found.items.vertex],
)
def silhouette(vectors: Points, clustering: Clustering) -> float:
    """How much nearer a document is to its own cluster than to the next, by cosine distance, from -1 to 1."""
    return _widths(vectors, clustering).mean()
