"""The silhouette (Rousseeuw, 1987) under cosine distance, exact and without the distances between pairs."""

import numpy as np

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.points import ROUNDING, Points
from graphclust.measures.sums import centroid_products, similarities


@memoized
def _widths(points: Points, context: ScoringContext) -> np.ndarray:
    unit, groups = points.unit, context.groups.partition
    groups.need_two()
    size, widths = groups.sizes[groups.labels], np.zeros(len(groups.labels))
    rows, empty = np.flatnonzero(size > 1), groups.sizes == 0
    if not len(rows):
        return widths
    products = centroid_products(unit, groups, context)
    context.afford(products.steps(unit.matrix) * len(rows) / len(size), unit.matrix.size)

    def to_nearest_other(some: np.ndarray, mean_cosines: np.ndarray) -> np.ndarray:
        mean_cosines[np.arange(len(some)), groups.labels[some]] = mean_cosines[:, empty] = -np.inf
        return 1 - mean_cosines.max(axis=1)

    a = 1 - groups.by_member(similarities(unit, groups, context).inside)[rows] / (size[rows] - 1)
    b = np.concatenate(products.each_block(unit.matrix, rows, to_nearest_other))
    larger = np.maximum(a, b)
    widths[rows] = np.clip((b - a) / np.where(larger > ROUNDING, larger, np.inf), -1, 1)
    return widths


@contextual_measure(
    "silhouette",
    needs="vectors",
    baseline="0 for all singletons, and just below for random clusters",
    per_cluster=lambda points, context: context.groups.partition.cluster_means(_widths(points, context)),
    per_document=lambda points, context: _widths(points, context)[context.clustering.items.vertex],
)
def silhouette(vectors: Points, context: ScoringContext) -> float:
    """How much nearer a document is to its own cluster than to the next, by cosine distance, from -1 to 1."""
    return _widths(vectors, context).mean()
