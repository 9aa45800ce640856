"""All-pairs similarity search among sparse, non-negative vectors, over an inverted index.

Candidates are taken a tile at a time, so that their scores stay in the cache (cache blocking). Each pair is scored
once and offered to both of its ends.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from scipy import sparse

from graphclust.neighbors.tiles import LAST_INDEX, Rows, keep_all, keep_best, keep_best_rescored
from graphclust.runtime import progress
from graphclust.runtime.distributed import broadcast, distributed_map, worker_count
from graphclust.runtime.kernels import in_parallel

_TILE_WITH_DENSE_TERMS = 1024
_TILE_WITHOUT = 8192
_DENSE_SHARE = 0.06  # A term in more of the documents than this is cheaper as a dense row.
_MAX_THREADS = 8  # Each keeps its own lists, so memory grows with their number.
_CANDIDATES_AT_ONCE = 150_000  # A search copies its candidates, and a second one must fit beside the first's lists.
_PARTS_PER_WORKER = 4
_TINY = np.finfo(np.float32).tiny


@dataclass(frozen=True, eq=False)
class Neighbors:
    """For each query, its best candidates, the best first. Short lists end in index -1 and weight 0."""

    index: np.ndarray
    weight: np.ndarray

    @classmethod
    def empty(cls, count: int, k: int) -> "Neighbors":
        return cls(np.full((count, k), -1, np.int32), np.zeros((count, k), np.float32))

    def search_again(self, vectors: sparse.csr_array, rows: np.ndarray, among: np.ndarray | None = None) -> None:
        """Replace these rows' lists by exact ones, over all the vectors or those numbered in `among`."""
        k = self.index.shape[1]
        among = np.arange(vectors.shape[0]) if among is None else among
        queries = vectors[rows]
        # Padding comes first, so that it wins every tie at 0, such as that with the row itself.
        index, weight = [np.full((len(rows), k), -1, np.int32)], [np.zeros((len(rows), k), np.float32)]
        for start in range(0, len(among), _CANDIDATES_AT_ONCE):
            some = among[start : start + _CANDIDATES_AT_ONCE]
            found = nearest_neighbors(vectors[some], k + 1, queries)
            index.append(np.append(some, -1)[found.index])
            weight.append(found.weight * (index[-1] != rows[:, None]))
        best = np.argsort(-np.hstack(weight), axis=1, kind="stable")[:, :k]
        self.index[rows], self.weight[rows] = (np.take_along_axis(np.hstack(each), best, 1) for each in (index, weight))


@dataclass(frozen=True, eq=False)
class _Search:
    candidates: Rows
    queries: Rows
    lower_bounds: np.ndarray  # for each query, a score that its k best are known to reach; then padding for a tile
    term_count: int
    dense_count: int
    tile_width: int
    symmetric: bool
    thresholds: np.ndarray | None = None  # with `whole`, for a search over pruned vectors
    whole: sparse.csr_array | None = None

    @classmethod
    def of(cls, vectors: sparse.csr_array, queries: sparse.csr_array | None = None, k: int = 0) -> "_Search":
        count, symmetric = vectors.shape[0], queries is None
        postings = vectors.tocsc()
        frequency = np.diff(postings.indptr)
        # Commonest first. A term that only one vector has cannot link two of them.
        order = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency > symmetric)]
        postings = postings[:, order]
        dense_count = int(np.count_nonzero(frequency[order] > _DENSE_SHARE * count))
        if shared_terms_per_pair(frequency, count) < 0.1:  # Short texts: most pairs score 0, and are best skipped.
            dense_count = 0
        width = min(_TILE_WITH_DENSE_TERMS if dense_count else _TILE_WITHOUT, count // 8 * 8 + 8)
        candidates = _rows(postings)
        asking = candidates if queries is None else _rows(queries.tocsc()[:, order])
        bounds = np.full(len(asking[0]) - 1 + width, _TINY, np.float32)
        if k and count > width:
            _raise_bounds(bounds, asking, postings, k + symmetric)
        return cls(candidates, asking, bounds, len(order), dense_count, width, symmetric)

    @property
    def tile_starts(self) -> range:
        return range(0, len(self.candidates[0]) - 1, self.tile_width)

    def tile(self, start: int) -> tuple[np.ndarray, Rows]:
        indptr, terms, weights = self.candidates
        indptr = indptr[start : start + self.tile_width + 1]
        first, last = indptr[0], indptr[-1]
        rows = (weights[first:last], terms[first:last].view(np.int32), (indptr - first).astype(np.int32))
        postings = sparse.csr_array(rows, shape=(len(indptr) - 1, self.term_count)).tocsc()
        dense = np.zeros((self.dense_count, self.tile_width), weights.dtype)
        lengths = np.diff(postings.indptr[: self.dense_count + 1])
        entries = slice(postings.indptr[self.dense_count])
        dense[np.repeat(np.arange(self.dense_count), lengths), postings.indices[entries]] = postings.data[entries]
        return dense, (postings.indptr.astype(np.uint32), postings.indices.astype(np.uint16), postings.data)


def shared_terms_per_pair(document_frequency: np.ndarray, count: int) -> float:
    return float(np.square(document_frequency / max(count, 1)).sum())


def _rows(matrix: sparse.sparray) -> Rows:
    rows = matrix.tocsr()
    terms = rows.indices.astype(np.int32, copy=False).view(np.uint32)
    return rows.indptr.astype(np.int64), terms, rows.data.astype(np.float32, copy=False)


def _raise_bounds(bounds: np.ndarray, queries: Rows, postings: sparse.csc_array, rank: int) -> None:
    """Threshold priming: to the score that `rank` candidates reach on one of the query's terms alone."""
    ranked = np.zeros(postings.shape[1], np.float32)
    for term in np.flatnonzero(np.diff(postings.indptr) >= rank).tolist():
        ranked[term] = np.partition(postings.data[postings.indptr[term] : postings.indptr[term + 1]], -rank)[-rank]
    indptr, terms, weights = queries
    filled = np.flatnonzero(np.diff(indptr))
    products = ranked[terms]
    products *= weights
    bounds[filled] = np.maximum(np.maximum.reduceat(products, indptr[filled]), _TINY)


def nearest_neighbors(vectors: sparse.csr_array, k: int, queries: sparse.csr_array | None = None) -> Neighbors:
    """The k largest positive dot products of each vector with the others, or of each query with them all.

    Ties go to the lower index.
    """
    k = max(min(k, vectors.shape[0]), 1)
    return _best(_Search.of(vectors, queries, k), k)


def nearest_by_pruned(whole: sparse.csr_array, pruned: sparse.csr_array, thresholds: np.ndarray, k: int) -> Neighbors:
    """As `nearest_neighbors`, among just the pairs whose `pruned` dot product reaches the threshold of either.

    The pruned weights are quantised to integers with dot products below 2^16, so twice as many scores fit in the cache.
    """
    search = _Search.of(pruned)
    indptr, terms, weights = search.queries
    small = (indptr, terms, weights.astype(np.uint16))
    search = replace(search, candidates=small, queries=small, tile_width=2 * search.tile_width)
    padded = np.append(np.maximum(thresholds, 1), np.ones(search.tile_width)).astype(np.uint16)
    del weights
    return _best(replace(search, thresholds=padded, whole=whole), max(min(k, whole.shape[0]), 1))


def _best(search: _Search, k: int) -> Neighbors:
    # Each part of a cluster's work returns a list for every query, so parts are few. Early tiles cost most.
    parts = min(_PARTS_PER_WORKER * worker_count(), len(search.tile_starts))
    with progress.step("Finding neighbours") as advance:
        if parts:
            tasks = [search.tile_starts[part::parts] for part in range(parts)]
            keys = reduce(_merged, distributed_map(_best_in_tiles, tasks, broadcast(search), k, advance=advance))
        else:
            keys = _best_in_tiles(search.tile_starts, search, k, advance)
    keys.sort(axis=1)
    halves = keys.view(np.int32)[:, ::-1]  # Little-endian, so now each score comes just before its index.
    return Neighbors(
        np.where(halves[:, 0::2], LAST_INDEX - halves[:, 1::2], -1), halves[:, 0::2].copy().view(np.float32)
    )


def _best_in_tiles(
    starts: range, search: _Search, k: int, advance: Callable[[float], None] = lambda done: None
) -> np.ndarray:
    """For each query, the keys of the best k candidates that these tiles give it, in no order."""
    shape = (len(search.queries[0]) - 1, k)
    # Threads share the bounds with no lock. A stale one only lets a candidate through to a heap that refuses it.
    bounds = search.lower_bounds.copy()
    heaps: dict[int, np.ndarray] = {}

    def search_tile(start: int) -> None:
        if threading.get_ident() not in heaps:
            heaps[threading.get_ident()] = np.zeros(shape, np.int64)
        own, whole = heaps[threading.get_ident()], search.whole
        if whole is None:
            keep_best(search.queries, *search.tile(start), start, search.symmetric, bounds, own)
        else:
            by_term = np.zeros(whole.shape[1], np.float32)
            keep_best_rescored(
                search.queries, *search.tile(start), start, search.thresholds, _rows(whole), by_term, bounds, own
            )

    in_parallel(search_tile, starts, advance, _MAX_THREADS)
    return reduce(_merged, heaps.values()) if heaps else np.zeros(shape, np.int64)


def _merged(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The largest half of each row of the two, by the first step of a bitonic merge."""
    keys, others = (np.require(each, requirements="W") for each in (keys, others))
    keys.sort(axis=1)
    others.sort(axis=1)
    return np.maximum(keys, others[:, ::-1], out=keys)


def pairs_at_least(vectors: sparse.csr_array, threshold: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(source, target, weight) of every pair whose dot product is positive and reaches the threshold."""
    search = _Search.of(vectors)
    with progress.step("Finding similar pairs") as advance:
        tiles = distributed_map(_pairs_in_tile, search.tile_starts, broadcast(search), threshold, advance=advance)
        found = np.concatenate([np.empty(0, np.int32), *tiles])
    return found[0::3], found[1::3], found[2::3].view(np.float32)


def _pairs_in_tile(start: int, search: _Search, threshold: float) -> np.ndarray:
    bounds = np.full(search.tile_width, max(threshold, _TINY), np.float32)
    return keep_all(search.queries, *search.tile(start), start, bounds)
