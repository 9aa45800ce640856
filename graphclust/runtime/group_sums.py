"""The sum of each group's sparse rows, and each member's dot product with it.

For unit rows that product is the sum of the member's cosines with the group, found in linear time.
Group g is the rows `members[starts[g] : starts[g + 1]]`.
"""

import numpy as np
from scipy import sparse

from graphclust.runtime.kernels import kernel


def group_sums(rows: sparse.csr_array, starts: np.ndarray, members: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """The sums, a row for each group, and the product for each membership."""
    entries = np.diff(np.append(0, np.cumsum(np.diff(rows.indptr)[members]))[starts])
    room = int(np.minimum(entries, rows.shape[1]).sum())
    products, sums, terms, ends = _sum_groups(*_arrays(rows, starts, members), rows.shape[1], room, False)
    return sparse.csr_array((sums, terms, ends), shape=(len(starts) - 1, rows.shape[1])), products


def leave_one_out_products(rows: sparse.csr_array, starts: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each membership, the product with the sum of the other members."""
    return _sum_groups(*_arrays(rows, starts, members), rows.shape[1], rows.shape[1], True)[0]


def _arrays(rows: sparse.csr_array, starts: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, ...]:
    """In one set of types, so that the kernel is compiled once. Unsigned indices spare Numba a sign check."""
    terms = rows.indices.astype(np.int32, copy=False).view(np.uint32)
    return rows.indptr.astype(np.uint64), terms, rows.data, starts.astype(np.int64), members.astype(np.int64)


@kernel
def _sum_groups(
    indptr: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    members: np.ndarray,
    term_count: int,
    room: int,
    leave_one_out: bool,
) -> tuple:
    """A sparse accumulator (Gustavson, 1978). With `leave_one_out` no sums are kept, so one group's room is enough."""
    total, seen_in = np.zeros(term_count), np.full(term_count, -1, np.int32)
    sums, summed_terms, ends = np.empty(room + 1), np.empty(room + 1, np.int32), np.zeros(len(starts), np.int32)
    products = np.empty(len(members))
    for group in range(len(starts) - 1):
        memberships, filled = range(starts[group], starts[group + 1]), np.int64(ends[group])
        for at in memberships:
            for entry in range(indptr[members[at]], indptr[members[at] + 1]):
                term = terms[entry]
                total[term] += weights[entry]
                summed_terms[filled] = term  # Branchless append: overwritten unless it is new.
                filled += seen_in[term] != group
                seen_in[term] = group
        for at in memberships:
            product = 0.0
            for entry in range(indptr[members[at]], indptr[members[at] + 1]):
                product += weights[entry] * (total[terms[entry]] - (weights[entry] if leave_one_out else 0.0))
            products[at] = product
        for slot in range(ends[group], filled):
            sums[slot], total[summed_terms[slot]] = total[summed_terms[slot]], 0
        ends[group + 1] = 0 if leave_one_out else filled
    return products, sums[: ends[-1]], summed_terms[: ends[-1]], ends
