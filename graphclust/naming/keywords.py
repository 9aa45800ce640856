"""The terms that set a cluster apart, and the documents that are most typical of it."""

import numpy as np
from scipy import sparse

from graphclust.core.kernels import kernel
from graphclust.features.counts import TermCounts

_LEAST_CONTRAST = 0.01  # So that a cluster with nothing to set it apart is described by its commonest terms.


def term_contrasts(members: sparse.csr_array, counts: TermCounts) -> tuple[sparse.csr_array, np.ndarray]:
    """For each cluster and each of its terms, the log of how much likelier the term is inside than outside.

    The second value gives, for the same entries, the share of the cluster's vertices that have the term.
    """
    matrix = counts.matrix
    present = sparse.csr_array((np.ones(matrix.nnz, np.float32), matrix.indices, matrix.indptr), matrix.shape)
    inside = members @ present
    sizes = np.repeat(np.diff(members.indptr), np.diff(inside.indptr))
    share = inside.data / sizes
    share_outside = (counts.document_frequency[inside.indices] - inside.data + 1) / (matrix.shape[0] - sizes + 2)
    inside.data = np.maximum(np.log(share / share_outside), _LEAST_CONTRAST)
    return inside, share


@kernel
def largest_in_rows(indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The indices of each row's largest values, the largest first and the lower index on a tie; then -1."""
    best = np.full((len(indptr) - 1, count + 1), -1, np.int64)
    best_values = np.empty(count + 1)
    for row in range(len(best)):
        best_values[:] = -np.inf
        for entry in range(indptr[row], indptr[row + 1]):
            value, index, place = values[entry], indices[entry], count
            while place and (best_values[place - 1], index) < (value, best[row, place - 1]):
                best[row, place], best_values[place] = best[row, place - 1], best_values[place - 1]
                place -= 1
            best[row, place], best_values[place] = index, value
    return best[:, :count]


def typicality(members: sparse.csr_array, unit_vectors: sparse.csr_array) -> np.ndarray:
    """For each membership, in the order of `members.indices`, the summed cosine with its fellow members."""
    rows = (unit_vectors.indptr, unit_vectors.indices, unit_vectors.data)
    return _summed_cosines(members.indptr, members.indices, *rows, np.zeros(unit_vectors.shape[1]))


@kernel
def _summed_cosines(
    starts: np.ndarray,
    members: np.ndarray,
    indptr: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    total: np.ndarray,
) -> np.ndarray:
    cosines = np.zeros(len(members))
    for cluster in range(len(starts) - 1):
        places = range(starts[cluster], starts[cluster + 1])
        for place in places:
            for entry in range(indptr[members[place]], indptr[members[place] + 1]):
                total[terms[entry]] += weights[entry]
        for place in places:
            for entry in range(indptr[members[place]], indptr[members[place] + 1]):
                cosines[place] += weights[entry] * (total[terms[entry]] - weights[entry])
        for place in places:
            for entry in range(indptr[members[place]], indptr[members[place] + 1]):
                total[terms[entry]] = 0
    return cosines
