"""Neighbours among dense vectors, by brute force in tiles or in an HNSW index."""

import numpy as np

from graphclust.neighbors.exact import Neighbors
from graphclust.neighbors.near_duplicates import NeighborLists
from graphclust.runtime import progress
from graphclust.runtime.distributed import broadcast, distributed_map
from graphclust.runtime.kernels import in_parallel, kernel
from graphclust.runtime.top_k import insert

_QUERIES_IN_A_BLOCK, _CANDIDATES_IN_A_TILE = 1024, 2048
_MIN_DUPLICATE_COSINE = 0.7
_HNSW_LINKS = 32


def nearest_points(points: np.ndarray, k: int, queries: np.ndarray | None = None) -> Neighbors:
    """The k largest positive dot products of each point with the others, or of each query with them all.

    Ties go to the lower index.
    """
    asking, k = points if queries is None else queries, max(min(k, len(points)), 1)
    blocks = [
        (asking[start : start + _QUERIES_IN_A_BLOCK], start if queries is None else len(points))
        for start in range(0, len(asking), _QUERIES_IN_A_BLOCK)
    ]
    with progress.step("Finding neighbours among the vectors") as advance:
        found = list(distributed_map(_search_block, blocks, broadcast(points), k, advance=advance))
    return Neighbors(np.vstack([each.index for each in found]), np.vstack([each.weight for each in found]))


def approximate_points(points: np.ndarray, k: int) -> Neighbors:
    """As `nearest_points`, from Faiss's HNSW index. That is built on one thread, so that the lists are repeatable."""
    import faiss  # Slow to import, and only a large collection needs it.

    filled, found = np.flatnonzero(points.any(axis=1)), Neighbors.empty(len(points), max(min(k, len(points)), 1))
    index, k = faiss.IndexHNSWFlat(points.shape[1], _HNSW_LINKS, faiss.METRIC_INNER_PRODUCT), found.index.shape[1]
    index.hnsw.efSearch = 2 * k + 2

    def build(rows: np.ndarray) -> None:
        faiss.omp_set_num_threads(1)  # For this worker thread alone.
        index.add(points[rows])

    def search(rows: np.ndarray) -> None:
        faiss.omp_set_num_threads(1)
        weight, near = index.search(points[rows], k + 1)
        weight[(near < 0) | (filled[near] == rows[:, None])] = 0
        best = np.lexsort((near, -weight))[:, :k]
        weight, near = (np.take_along_axis(each, best, axis=1) for each in (weight, filled[near]))
        found.index[rows], found.weight[rows] = np.where(weight > 0, near, -1), np.maximum(weight, 0)

    blocks = np.array_split(filled, len(filled) // _QUERIES_IN_A_BLOCK + 2)
    with progress.step("Indexing the vectors") as advance:
        in_parallel(build, blocks, advance, max_threads=1)
    with progress.step("Finding neighbours among the vectors") as advance:
        in_parallel(search, blocks, advance)
    return found


def dense_lists(points: np.ndarray, k: int, by_words: NeighborLists) -> NeighborLists:
    """The near-duplicate groups that the words revealed are kept out of these lists too, if the vectors agree."""
    cosine = np.einsum("ij,ij->i", points[by_words.duplicate], points[by_words.representative])
    agrees = cosine >= _MIN_DUPLICATE_COSINE
    if agrees.any():
        points = points.copy()
        points[by_words.duplicate[agrees]] = 0
    groups = (by_words.duplicate[agrees], by_words.representative[agrees], by_words.weight[agrees])
    found = nearest_points(points, k) if by_words.exact else approximate_points(points, k)
    return NeighborLists(found, *groups, by_words.exact)


def _search_block(block: tuple[np.ndarray, int], points: np.ndarray, k: int) -> Neighbors:
    queries, first_query = block
    found = Neighbors.empty(len(queries), k)
    for start in range(0, len(points), _CANDIDATES_IN_A_TILE):
        scores = queries @ points[start : start + _CANDIDATES_IN_A_TILE].T
        _keep_best(scores, first_query, start, found.index, found.weight)
    return found


@kernel
def _keep_best(scores: np.ndarray, first_query: int, first: int, index: np.ndarray, weight: np.ndarray) -> None:
    for query in range(len(scores)):
        bound = weight[query, -1]
        for column in range(scores.shape[1]):
            if scores[query, column] > bound and first + column != first_query + query:
                insert(index, weight, query, first + column, scores[query, column])
                bound = weight[query, -1]
