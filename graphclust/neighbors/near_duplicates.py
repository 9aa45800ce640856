"""Keep a crowd of near-copies from filling each other's neighbour lists.

Left alone, they would link only among themselves and drop out of their topic. So one of them leads: it takes
part in the search like any other vertex, and the rest hang from it by light edges.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.neighbors.approximate import approximate_neighbors
from graphclust.neighbors.exact import Neighbors, nearest_neighbors
from graphclust.runtime.kernels import inlined_kernel, kernel

# Near-copies are judged on unweighted terms: idf would let one serial number outweigh a whole shared template.
_MIN_OVERLAP = 0.8
_MIN_SHARED_TERMS = 4


@dataclass(frozen=True, eq=False)
class NeighborLists:
    """Neighbours among the leaders. A follower's list is empty, and it is in no other's."""

    neighbors: Neighbors
    follower: np.ndarray
    leader: np.ndarray  # of each follower
    weight: np.ndarray  # their cosine, divided by the size of the crowd
    exact: bool


def neighbor_lists(vectors: sparse.csr_array, k: int, exact: bool = True) -> NeighborLists:
    """The k nearest neighbours of unit vectors, but for crowds that would take half of a list or more."""
    found = (nearest_neighbors if exact else approximate_neighbors)(vectors, k)
    everyone = np.arange(vectors.shape[0], dtype=np.int32)
    leader_of, least_followers = everyone.copy(), max(k // 2, 3)
    if least_followers <= found.index.shape[1]:
        crowded = everyone[_is_crowded(vectors.indptr, vectors.indices, found.index[:, least_followers - 1].copy())]
        if len(crowded):
            listed = found.index >= 0
            links = sparse.csr_array(
                (listed[listed], (np.nonzero(listed)[0], found.index[listed])), (len(everyone),) * 2
            )
            links = (links + links.T).tocsr()
            most_central_first = crowded[np.argsort(-found.weight[crowded].sum(axis=1), kind="stable")]
            terms = (vectors.indptr, vectors.indices)
            _gather(*terms, links.indptr, links.indices, most_central_first, least_followers, leader_of)
    follower = np.flatnonzero(leader_of != everyone)
    leader = leader_of[follower]
    if not len(follower):
        return NeighborLists(found, follower, leader, np.empty(0, np.float32), exact)
    cosine = vectors[follower].multiply(vectors[leader]).sum(axis=1)
    weight = (np.minimum(cosine, 1) / np.bincount(leader_of)[leader]).astype(np.float32)
    return NeighborLists(_without_followers(found, vectors, leader_of == everyone), follower, leader, weight, exact)


def _without_followers(found: Neighbors, vectors: sparse.csr_array, leads: np.ndarray) -> Neighbors:
    """Search again for just those vertices that had a follower in their list."""
    spoilt = np.flatnonzero(leads & (~leads[found.index] & (found.index >= 0)).any(axis=1))
    found.search_again(vectors, spoilt, among=np.flatnonzero(leads))
    found.index[~leads], found.weight[~leads] = -1, 0
    return found


@inlined_kernel
def _are_near_copies(indptr: np.ndarray, terms: np.ndarray, one: int, other: int) -> bool:
    a, b, shared = indptr[one], indptr[other], 0
    while a < indptr[one + 1] and b < indptr[other + 1]:
        shared += terms[a] == terms[b]
        a, b = a + (terms[a] <= terms[b]), b + (terms[b] <= terms[a])
    longer = max(indptr[one + 1] - indptr[one], indptr[other + 1] - indptr[other])
    return shared >= max(_MIN_OVERLAP * longer, _MIN_SHARED_TERMS)


@kernel
def _is_crowded(indptr: np.ndarray, terms: np.ndarray, midway: np.ndarray) -> np.ndarray:
    crowded = np.zeros(len(midway), np.bool_)
    for vertex in range(len(midway)):
        crowded[vertex] = midway[vertex] >= 0 and _are_near_copies(indptr, terms, vertex, midway[vertex])
    return crowded


@kernel
def _gather(
    indptr: np.ndarray,
    terms: np.ndarray,
    link_indptr: np.ndarray,
    links: np.ndarray,
    candidates: np.ndarray,
    least_followers: int,
    leader_of: np.ndarray,
) -> None:
    """Spread from each leader along the links. Each follower is near the leader itself, so crowds never chain."""
    taken = np.zeros(len(leader_of), np.bool_)
    crowd = np.empty(len(leader_of), np.int32)
    for leader in candidates:
        if taken[leader]:
            continue
        taken[leader], crowd[0] = True, leader
        size, visited = 1, 0
        while visited < size:
            for link in range(link_indptr[crowd[visited]], link_indptr[crowd[visited] + 1]):
                other = links[link]
                if not taken[other] and _are_near_copies(indptr, terms, leader, other):
                    taken[other], crowd[size] = True, other
                    size += 1
            visited += 1
        for member in crowd[:size]:
            if size > least_followers:
                leader_of[member] = leader
            else:
                taken[member] = False
