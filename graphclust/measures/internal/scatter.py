"""Euclidean measures around the centroids: the sums of squares, and the index of Davies and Bouldin (1979)."""

from dataclasses import dataclass

import numpy as np

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.groups import Groups, ratio
from graphclust.measures.points import Points, distances
from graphclust.measures.sums import Centroids, centroid_products, centroids
from graphclust.model.errors import UndefinedMeasure


@dataclass(frozen=True, eq=False)
class Scatter:
    points: Points
    groups: Groups
    centroids: Centroids
    to_centroid: np.ndarray  # each vertex's distance from its own
    radius: np.ndarray  # its mean in each group; NaN for an empty one

    def need_spread(self) -> None:
        self.groups.need_two()
        if not self.to_centroid.any():
            raise UndefinedMeasure("No cluster has two members that differ.")


@memoized
def scatter(points: Points, context: ScoringContext) -> Scatter:
    points, groups = points.centred, context.groups.partition
    means = centroids(points, groups, context)
    away = distances(means.own, points.squares[groups.member], means.squares[groups.group])
    return Scatter(points, groups, means, groups.by_member(away), ratio(groups.totals(away), groups.sizes))


@memoized
def closest_centroids(around: Scatter, context: ScoringContext) -> tuple[np.ndarray, np.ndarray]:
    """For each group that has members, the least d(c_i, c_j) and the greatest (s_i + s_j) / d(c_i, c_j)."""
    around.need_spread()
    means, filled = around.centroids, around.groups.sizes > 0
    products, radius = centroid_products(around.points, around.groups, context), np.nan_to_num(around.radius)
    context.afford(products.steps(means.matrix) + 8 * len(filled) ** 2, around.points.matrix.size)

    def extremes(some: np.ndarray, table: np.ndarray) -> np.ndarray:
        apart = distances(table, means.squares[some, None], means.squares)
        apart[np.arange(len(some)), some] = apart[:, ~filled] = np.inf
        with np.errstate(divide="ignore", invalid="ignore"):  # fmax passes over the 0 / 0 of two equal singletons.
            return np.array([apart.min(axis=1), np.fmax.reduce((radius[some, None] + radius) / apart, axis=1)])

    found = np.full((2, len(filled)), np.nan)
    found[:, filled] = np.hstack(products.each_block(means.matrix, np.flatnonzero(filled), extremes))
    return found[0], found[1]


def _within(points: Points, context: ScoringContext) -> np.ndarray:
    around = scatter(points, context)
    return np.bincount(around.groups.labels, around.to_centroid**2, around.groups.count)


def _between(points: Points, context: ScoringContext) -> np.ndarray:
    around = scatter(points, context)
    groups, with_mean = around.groups, around.points.summed_products / len(around.to_centroid)
    products = groups.totals(with_mean[groups.member]) / np.maximum(groups.sizes, 1)
    return groups.sizes * distances(products, around.centroids.squares, with_mean.mean()) ** 2


@contextual_measure(
    "ssw",
    needs="vectors",
    better="lower",
    baseline="ssb + ssw for one cluster, 0 for all singletons",
    per_cluster=lambda points, context: _within(points, context)[: context.clustering.cluster_count],
    per_document=lambda points, context: scatter(points, context).to_centroid[context.clustering.items.vertex] ** 2,
)
def ssw(vectors: Points, context: ScoringContext) -> float:
    """The sum of squares within clusters: of each document's distance from its centroid."""
    return _within(vectors, context).sum()


@contextual_measure(
    "ssb",
    needs="vectors",
    baseline="0 for one cluster, ssb + ssw for all singletons",
    per_cluster=lambda points, context: _between(points, context)[: context.clustering.cluster_count],
)
def ssb(vectors: Points, context: ScoringContext) -> float:
    """The sum of squares between clusters: of each centroid's distance from the mean, weighted by size."""
    return _between(vectors, context).sum()


@contextual_measure(
    "davies_bouldin",
    needs="vectors",
    better="lower",
    per_cluster=lambda points, context: closest_centroids(scatter(points, context), context)[1][
        : context.clustering.cluster_count
    ],
)
def davies_bouldin(vectors: Points, context: ScoringContext) -> float:
    """The mean over the clusters of the worst ratio of two clusters' spread to the distance between them."""
    worst = closest_centroids(scatter(vectors, context), context)[1]
    if np.isinf(worst).any():
        raise UndefinedMeasure("Two clusters have the same centroid.")
    return float(np.nanmean(worst))
