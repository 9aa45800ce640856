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
        sums, own = _sparse_sums(points.matrix, groups)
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


def _sparse_sums(matrix: sparse.csr_array, groups: Groups) -> tuple[sparse.csr_array, np.ndarray]:
    room = int(np.minimum(groups.totals(np.diff(matrix.indptr)[groups.member]), matrix.shape[1]).sum())
    ends, terms, sums = np.zeros(groups.count + 1, np.int64), np.empty(room + 1, np.int32), np.empty(room + 1)
    own, total, seen = np.empty(len(groups.member)), np.zeros(matrix.shape[1]), np.full(matrix.shape[1], -1, np.int32)
    _sum_rows(*flat(matrix), groups.starts, groups.member, total, seen, ends, terms, sums, own)
    entries = (sums[: ends[-1]], terms[: ends[-1]], ends.astype(np.int32))
    return sparse.csr_array(entries, shape=(groups.count, matrix.shape[1])), own


@kernel
def _sum_rows(
    indptr: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    members: np.ndarray,
    total: np.ndarray,
    seen_in: np.ndarray,
    ends: np.ndarray,
    summed_terms: np.ndarray,
    sums: np.ndarray,
    own: np.ndarray,
) -> None:
    filled = 0
    for group in range(len(starts) - 1):
        places = range(starts[group], starts[group + 1])
        for place in places:
            for entry in range(np.uint64(indptr[members[place]]), np.uint64(indptr[members[place] + 1])):
                term = terms[entry]
                total[term] += weights[entry]
                summed_terms[filled] = term  # Overwritten unless it is new, which saves a branch.
                filled += seen_in[term] != group
                seen_in[term] = group
        for place in places:
            product = 0.0
            for entry in range(np.uint64(indptr[members[place]]), np.uint64(indptr[members[place] + 1])):
                product += weights[entry] * total[terms[entry]]
            own[place] = product
        for slot in range(ends[group], filled):
            sums[slot], total[summed_terms[slot]] = total[summed_terms[slot]], 0
        ends[group + 1] = filled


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
        places = range(starts[group], starts[group + 1])
        for place in places:
            is_member[members[place]] = 1
        for place in places:
            within = whole = 0.0
            for edge in range(np.uint64(indptr[members[place]]), np.uint64(indptr[members[place] + 1])):
                within += weights[edge] * is_member[neighbors[edge]]
                whole += weights[edge]
            inside[place], degree[members[place]] = within, whole
        for place in places:
            is_member[members[place]] = 0
