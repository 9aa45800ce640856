"""The terms that set a cluster apart, and the documents that are most typical of it."""

import numpy as np
from scipy import sparse

from graphclust.runtime.group_sums import leave_one_out_products
from graphclust.runtime.kernels import kernel
from graphclust.runtime.top_k import insert

_MIN_CONTRAST = 0.01  # So that a cluster with nothing to set it apart is described by its commonest terms.
_MAX_RATIO = 10  # Beyond this, being rarer elsewhere adds little: being common in the cluster matters more.


def keyword_worth(members: sparse.csr_array, usage: sparse.csr_array, total: np.ndarray) -> sparse.csr_array:
    """Clusters by terms: the pointwise Kullback-Leibler divergence p ln(p / q).

    p is the term's mean usage inside, and q, with Laplace smoothing, outside.
    `usage` is vertices by terms, and `total` its column sums.
    """
    # In the types of `usage`, or SciPy would convert all of that instead.
    rows = (np.ones(members.nnz, usage.dtype), members.indices.astype(np.int32), members.indptr.astype(np.int32))
    inside = sparse.csr_array(rows, members.shape) @ usage
    sizes = np.repeat(np.diff(members.indptr), np.diff(inside.indptr))
    mean = inside.data / sizes
    mean_outside = (np.maximum(total[inside.indices] - inside.data, 0) + 1) / (usage.shape[0] - sizes + 2)
    inside.data = mean * np.maximum(np.log(mean / (mean_outside + mean / _MAX_RATIO)), _MIN_CONTRAST)
    return inside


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
