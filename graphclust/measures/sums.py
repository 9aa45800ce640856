"""Sums over each cluster, from which most internal measures follow in linear time.

The sum of the cosines between a vector and the members of a cluster is its product with the cluster's sum.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.groups import Groups
from graphclust.measures.points import Matrix, Points, Products, flat, row_squares, scaled_rows
from graphclust.model.graph import Graph
from graphclust.runtime.group_sums import group_sums
from graphclust.runtime.kernels import kernel


@dataclass(frozen=True, eq=False)
class Centroids:
    matrix: Matrix  # a row for each group
    squares: np.ndarray
    own: np.ndarray  # for each membership, the product of its vector and its group's centroid


@dataclass(frozen=True, eq=False)
class Similarities:
    """Summed similarities, a vertex's with itself left out."""

    inside: np.ndarray  # for each membership, with the rest of the group
    degree: np.ndarray  # for each vertex, with all others


@memoized
def centroids(points: Points, groups: Groups, context: ScoringContext) -> Centroids:
    shrink = 1 / np.maximum(groups.sizes, 1)
    if sparse.issparse(points.matrix):
        sums, own = group_sums(points.matrix, groups.starts, groups.member)
    else:
        sums = groups.matrix @ points.matrix
        own = np.einsum("ij,ij->i", points.matrix[groups.member], sums[groups.group])
    means = scaled_rows(sums, shrink)
    return Centroids(means, row_squares(means), own * shrink[groups.group])


@memoized
def centroid_products(points: Points, groups: Groups, context: ScoringContext) -> Products:
    return Products(centroids(points, groups, context).matrix)


@memoized
def similarities(evidence: Graph | Points, groups: Groups, context: ScoringContext) -> Similarities:
    """On a graph, its weights; between vectors, every cosine."""
    if isinstance(evidence, Graph):
        inside, degree = np.zeros(len(groups.member)), np.zeros(evidence.vertex_count)
        _weigh_edges(*flat(evidence.adjacency), groups.starts, groups.member, np.zeros(len(degree)), inside, degree)
        return Similarities(inside, degree)
    unit = evidence.unit
    inside = centroids(unit, groups, context).own * groups.sizes[groups.group] - unit.squares[groups.member]
    return Similarities(inside, unit.summed_products - unit.squares)


@kernel
def _weigh_edges(
    indptr: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    members: np.ndarray,
    is_member: np.ndarray,
    inside: np.ndarray,
    degree: np.ndarray,
) -> None:
    for group in range(len(starts) - 1):
        memberships = range(starts[group], starts[group + 1])
        for at in memberships:
            is_member[members[at]] = 1
        for at in memberships:
            within = whole = 0.0
            for edge in range(np.uint64(indptr[members[at]]), np.uint64(indptr[members[at] + 1])):
                within += weights[edge] * is_member[neighbors[edge]]
                whole += weights[edge]
            inside[at], degree[members[at]] = within, whole
        for at in memberships:
            is_member[members[at]] = 0
