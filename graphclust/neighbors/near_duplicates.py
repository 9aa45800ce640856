"""Keep a group of near-duplicates from filling each other's neighbour lists.

Left alone, they would link only among themselves and drop out of their topic. So only a representative takes part
in the search, and its duplicates are attached to it by light edges.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.neighbors.approximate import approximate_neighbors
from graphclust.neighbors.exact import Neighbors, nearest_neighbors
from graphclust.runtime.kernels import inlined_kernel, kernel

# Near-duplicates are judged on unweighted terms: idf would let one serial number outweigh a whole shared template.
_MIN_OVERLAP = 0.8
_MIN_SHARED_TERMS = 4


@dataclass(frozen=True, eq=False)
class NeighborLists:
    """Neighbours among the representatives. A duplicate's list is empty, and it is in no other's."""

    neighbors: Neighbors
    duplicate: np.ndarray
    representative: np.ndarray  # of each duplicate
    weight: np.ndarray  # their cosine, divided by the size of the group
    exact: bool


def neighbor_lists(vectors: sparse.csr_array, k: int, exact: bool = True) -> NeighborLists:
    """The k nearest neighbours of unit vectors, with groups collapsed that would take half of a list or more."""
    found = (nearest_neighbors if exact else approximate_neighbors)(vectors, k)
    everyone = np.arange(vectors.shape[0], dtype=np.int32)
    representative_of, min_duplicates = everyone.copy(), max(k // 2, 3)
    if min_duplicates <= found.index.shape[1]:
        terms = (vectors.indptr, vectors.indices)
        grouped = everyone[_has_duplicates(*terms, found.index[:, min_duplicates - 1].copy())]
        if len(grouped):
            listed = found.index >= 0
            links = sparse.csr_array(
                (listed[listed], (np.nonzero(listed)[0], found.index[listed])), (len(everyone),) * 2
            )
            links = (links + links.T).tocsr()
            most_central_first = grouped[np.argsort(-found.weight[grouped].sum(axis=1), kind="stable")]
            _collect_groups(*terms, links.indptr, links.indices, most_central_first, min_duplicates, representative_of)
    duplicate = np.flatnonzero(representative_of != everyone)
    representative = representative_of[duplicate]
    if not len(duplicate):
        return NeighborLists(found, duplicate, representative, np.empty(0, np.float32), exact)
    cosine = vectors[duplicate].multiply(vectors[representative]).sum(axis=1)
    weight = (np.minimum(cosine, 1) / np.bincount(representative_of)[representative]).astype(np.float32)
    found = _without_duplicates(found, vectors, representative_of == everyone)
    return NeighborLists(found, duplicate, representative, weight, exact)


def _without_duplicates(found: Neighbors, vectors: sparse.csr_array, kept: np.ndarray) -> Neighbors:
    """Search again for just those vertices that had a duplicate in their list."""
    stale = np.flatnonzero(kept & (~kept[found.index] & (found.index >= 0)).any(axis=1))
    found.search_again(vectors, stale, among=np.flatnonzero(kept))
    found.index[~kept], found.weight[~kept] = -1, 0
    return found


@inlined_kernel
def _are_near_duplicates(indptr: np.ndarray, terms: np.ndarray, one: int, other: int) -> bool:
    a, b, shared = indptr[one], indptr[other], 0
    while a < indptr[one + 1] and b < indptr[other + 1]:
        shared += terms[a] == terms[b]
        a, b = a + (terms[a] <= terms[b]), b + (terms[b] <= terms[a])
    longer = max(indptr[one + 1] - indptr[one], indptr[other + 1] - indptr[other])
    return shared >= max(_MIN_OVERLAP * longer, _MIN_SHARED_TERMS)


@kernel
def _has_duplicates(indptr: np.ndarray, terms: np.ndarray, midway: np.ndarray) -> np.ndarray:
    """Whether each vertex is a near-duplicate of the neighbour halfway down its list."""
    found = np.zeros(len(midway), np.bool_)
    for vertex in range(len(midway)):
        found[vertex] = midway[vertex] >= 0 and _are_near_duplicates(indptr, terms, vertex, midway[vertex])
    return found


@kernel
def _collect_groups(
    indptr: np.ndarray,
    terms: np.ndarray,
    link_indptr: np.ndarray,
    links: np.ndarray,
    candidates: np.ndarray,
    min_duplicates: int,
    representative_of: np.ndarray,
) -> None:
    """Breadth-first search from each representative. Duplicates are compared with it alone, so groups never chain."""
    taken = np.zeros(len(representative_of), np.bool_)
    group = np.empty(len(representative_of), np.int32)
    for representative in candidates:
        if taken[representative]:
            continue
        taken[representative], group[0] = True, representative
        size, visited = 1, 0
        while visited < size:
            for link in range(link_indptr[group[visited]], link_indptr[group[visited] + 1]):
                other = links[link]
                if not taken[other] and _are_near_duplicates(indptr, terms, representative, other):
                    taken[other], group[size] = True, other
                    size += 1
            visited += 1
        for member in group[:size]:
            if size > min_duplicates:
                representative_of[member] = representative
            else:
                taken[member] = False
