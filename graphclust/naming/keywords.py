"""The terms that set a cluster apart, and the documents that are most typical of it."""

import numpy as np
from scipy import sparse

from graphclust.runtime.group_sums import leave_one_out_products
from graphclust.runtime.kernels import kernel
from graphclust.runtime.top_k import insert

_MIN_CONTRAST = 0.01  # So that a cluster with nothing to set it apart is described by its commonest terms.
_MAX_RATIO = 10  # Beyond this, being rarer elsewhere adds little: being common in the cluster matters more.
_SIBLING_SHARE = 0.25  # of what a cluster is contrasted with


def best_terms(
    members: sparse.csr_array, vectors: sparse.csr_array, count: int, parents: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's best terms, then -1; and their worth, the pointwise Kullback-Leibler divergence p ln(p / q).

    p is the term's mean weight inside, and q outside. The clusters with the same parent have an extra share in q.
    """
    shape = (members.shape[0], count)
    terms, worth = np.full(shape, -1, np.int64), np.zeros(shape)
    parents = np.arange(shape[0]) if parents is None else parents
    rows, sums = (vectors.indptr, vectors.indices, vectors.data), np.zeros((3, vectors.shape[1]))
    _rank_terms((members.indptr, members.indices), rows, parents, parents.argsort(), sums, terms, worth)
    return terms, worth


@kernel
def _rank_terms(
    members: tuple,
    vectors: tuple,
    parents: np.ndarray,
    order: np.ndarray,
    sums: np.ndarray,
    terms: np.ndarray,
    worth: np.ndarray,
) -> None:
    starts, vertices = members
    indptr, indices, weights = vectors
    total, in_family, inside = sums[0], sums[1], sums[2]
    for entry in range(len(indices)):
        total[indices[entry]] += weights[entry]
    vertex_count = len(indptr) - 1
    prior = total.sum() / max(len(indices) * vertex_count, 1)  # Additive smoothing: one more document with the term
    family_size = 0
    for at, cluster in enumerate(order):
        if at == 0 or parents[cluster] != parents[order[at - 1]]:
            in_family[:], family_size = 0, 0
            for sibling in order[at:]:
                if parents[sibling] != parents[cluster]:
                    break
                _add_rows(vertices[starts[sibling] : starts[sibling + 1]], vectors, in_family)
                family_size += starts[sibling + 1] - starts[sibling]
        own = vertices[starts[cluster] : starts[cluster + 1]]
        _add_rows(own, vectors, inside)
        for term in range(len(inside)):
            if inside[term] > 0:
                p = inside[term] / len(own)
                q = max(total[term] - inside[term], 0) / max(vertex_count - len(own), 1)
                if family_size > len(own):
                    q += _SIBLING_SHARE * ((in_family[term] - inside[term]) / (family_size - len(own)) - q)
                value = p * max(np.log(p / (q + prior + p / _MAX_RATIO)), _MIN_CONTRAST)
                if value > worth[cluster, -1]:
                    insert(terms, worth, cluster, term, value)
                inside[term] = 0


@kernel
def _add_rows(rows: np.ndarray, vectors: tuple, sums: np.ndarray) -> None:
    indptr, indices, weights = vectors
    for row in rows:
        for entry in range(indptr[row], indptr[row + 1]):
            sums[indices[entry]] += weights[entry]


@kernel
def largest_in_rows(indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The indices of each row's largest values, the largest first and the lower index on a tie; then -1."""
    shape = (len(indptr) - 1, count)
    best, best_values = np.full(shape, -1, np.int64), np.full(shape, -np.inf)
    for row in range(len(best)):
        for entry in range(indptr[row], indptr[row + 1]):
            if values[entry] >= best_values[row, -1]:
                insert(best, best_values, row, indices[entry], values[entry])
    return best


def typicality(members: sparse.csr_array, unit_vectors: sparse.csr_array) -> np.ndarray:
    """For each membership, in the order of `members.indices`, the summed cosine with its fellow members."""
    return leave_one_out_products(unit_vectors, members.indptr, members.indices)
