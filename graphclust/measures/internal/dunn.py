"""The 18 generalised Dunn indices (Bezdek and Pal, 1998): the least separation over the greatest diameter."""

from itertools import product
from typing import Any

import numpy as np

from graphclust.measures import MEASURES, contextual_measure
from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.internal.scatter import Scatter, closest_centroids, scatter
from graphclust.measures.points import Points, Products, distances
from graphclust.measures.sums import centroid_products
from graphclust.model.coerce import ClusteringLike
from graphclust.model.parameters import Parameter
from graphclust.runtime import progress
from graphclust.runtime.kernels import in_parallel

SEPARATIONS = {
    1: "smallest distance",
    2: "largest distance",
    3: "mean distance",
    4: "centroid distance",
    5: "mean distance to the other's centroid",
    6: "Hausdorff distance",
}
DIAMETERS = {1: "largest distance", 2: "mean distance", 3: "twice the mean distance to the centroid"}
_SEPARATION = Parameter("separation", int, "How far two clusters are apart.", 1, 1, len(SEPARATIONS))
_DIAMETER = Parameter("diameter", int, "How wide a cluster is.", 1, 1, len(DIAMETERS))


def dunn(vectors: Any, clustering: ClusteringLike, separation: int = 1, diameter: int = 1) -> float:
    """The least separation of two clusters over the greatest diameter of one. The default is Dunn's own index.

    Separations 4 and 5 with diameter 3 need only the centroids. The others visit every pair of documents.
    """
    return MEASURES[f"dunn_{_SEPARATION.check(separation)}{_DIAMETER.check(diameter)}"].of(vectors, clustering)


def _declare(separation: int, diameter: int) -> None:
    def index(vectors: Points, context: ScoringContext) -> float:
        around = scatter(vectors, context)
        around.need_spread()
        widest = 2 * np.nanmax(around.radius) if diameter == 3 else _over_pairs(around, context)[1][diameter]
        if separation == 4:
            return np.nanmin(closest_centroids(around, context)[0]) / widest
        return (
            _to_other_centroids(around, context) if separation == 5 else _over_pairs(around, context)[0][separation]
        ) / widest

    index.__doc__ = f"Dunn index. Separation: {SEPARATIONS[separation]}. Diameter: {DIAMETERS[diameter]}."
    contextual_measure(f"dunn_{separation}{diameter}", needs="vectors", on_request=(separation, diameter) != (4, 3))(
        index
    )


for _numbers in product(SEPARATIONS, DIAMETERS):
    _declare(*_numbers)


@memoized
def _over_pairs(around: Scatter, context: ScoringContext) -> tuple[dict[int, float], dict[int, float]]:
    """Separations 1, 2, 3 and 6 and diameters 1 and 2, in one pass: each cluster against itself and the later ones."""
    groups, matrix, squares = around.groups, around.points.matrix, around.points.squares
    products, filled = Products(matrix[groups.member]), np.flatnonzero(groups.sizes)

    def of_cluster(index: int) -> list[float]:
        first, sizes = groups.starts[filled[index]], groups.sizes[filled[index:]]
        starts, later, size = groups.starts[filled[index:]] - first, groups.member[first:], sizes[0]
        nearest, farthest, summed = np.full(len(later), np.inf), np.zeros(len(later)), np.zeros(len(later))
        hausdorff = np.zeros(len(sizes))
        for rows in products.blocks(later[:size]):
            apart = distances(products.of(matrix, rows)[:, first:], squares[rows, None], squares[later])
            nearest, farthest = np.minimum(nearest, apart.min(axis=0)), np.maximum(farthest, apart.max(axis=0))
            summed += apart.sum(axis=0)
            hausdorff = np.maximum(hausdorff, np.minimum.reduceat(apart, starts, axis=1).max(axis=0))
        largest, total = np.maximum.reduceat(farthest, starts), np.add.reduceat(summed, starts)
        hausdorff = np.maximum(hausdorff, np.maximum.reduceat(nearest, starts))
        separations = (np.minimum.reduceat(nearest, starts), largest, total / (size * sizes), hausdorff)
        diameters = (largest[0], total[0] / max(size * (size - 1), 1))
        return [*(each[1:].min(initial=np.inf) for each in separations), *diameters]

    with progress.step("Measuring every pair") as advance:
        found = np.array(in_parallel(of_cluster, range(len(filled)), advance))
    least, greatest = found[:, :4].min(axis=0), found[:, 4:].max(axis=0)
    return dict(zip((1, 2, 3, 6), least, strict=True)), dict(zip((1, 2), greatest, strict=True))


@memoized
def _to_other_centroids(around: Scatter, context: ScoringContext) -> float:
    """Separation 5."""
    groups, points, means = around.groups, around.points, around.centroids
    to_centroids, to_points = centroid_products(points, groups, context), Products(points.matrix)

    def of_cluster(group: int) -> float:
        inward = distances(to_points.of(means.matrix, np.array([group]))[0], means.squares[group], points.squares)
        summed = np.bincount(groups.labels, inward, groups.count)
        for rows in to_centroids.blocks(groups.member[groups.starts[group] : groups.starts[group + 1]]):
            summed += distances(to_centroids.of(points.matrix, rows), points.squares[rows, None], means.squares).sum(0)
        summed[group] = summed[groups.sizes == 0] = np.inf
        return (summed / (groups.sizes[group] + groups.sizes)).min()

    return min(in_parallel(of_cluster, np.flatnonzero(groups.sizes).tolist()))
