"""Exact search for similar pairs among sparse, non-negative vectors.

Candidates are taken a tile at a time, so that their scores stay in the cache. Within a tile the commonest
terms are dense rows, added with vector instructions, and the rest are posting lists. Each pair is scored once
and offered to both of its ends. A score always sums its terms in one order, so it is the same to the last
bit whatever the tiling or the number of threads.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import sparse

from graphclust.core import progress
from graphclust.core.kernels import in_parallel, inlined_kernel, kernel
from graphclust.core.spread import shared, spread, worker_count

_TILE_WITH_DENSE_TERMS = 1024
_TILE_WITHOUT = 8192
_DENSE_SHARE = 0.06  # A term in more of the documents than this is cheaper as a dense row.
_MOST_THREADS = 8  # Each keeps its own lists, so memory grows with their number.
_PARTS_PER_WORKER = 4
_TINY = np.finfo(np.float32).tiny
_LAST_INDEX = 0x7FFFFFFF

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # CSR arrays; unsigned indices spare Numba a sign check


@dataclass(frozen=True, eq=False)
class Neighbors:
    """For each query, its best candidates, the best first. Short lists end in index -1 and weight 0."""

    index: np.ndarray
    weight: np.ndarray


@dataclass(frozen=True, eq=False)
class _Search:
    candidates: Rows
    queries: Rows
    floors: np.ndarray  # for each query, a score that its k best are known to reach; then padding for a tile
    term_count: int
    dense_count: int
    tile_width: int
    symmetric: bool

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
        floors = np.full(len(asking[0]) - 1 + width, _TINY, np.float32)
        if k and count > width:
            _raise_floors(floors, asking, postings, k + symmetric)
        return cls(candidates, asking, floors, len(order), dense_count, width, symmetric)

    @property
    def tile_starts(self) -> range:
        return range(0, len(self.candidates[0]) - 1, self.tile_width)

    def tile(self, start: int) -> tuple[np.ndarray, Rows]:
        indptr, terms, weights = self.candidates
        indptr = indptr[start : start + self.tile_width + 1]
        first, last = indptr[0], indptr[-1]
        rows = (weights[first:last], terms[first:last].view(np.int32), (indptr - first).astype(np.int32))
        postings = sparse.csr_array(rows, shape=(len(indptr) - 1, self.term_count)).tocsc()
        dense = np.zeros((self.dense_count, self.tile_width), np.float32)
        lengths = np.diff(postings.indptr[: self.dense_count + 1])
        entries = slice(postings.indptr[self.dense_count])
        dense[np.repeat(np.arange(self.dense_count), lengths), postings.indices[entries]] = postings.data[entries]
        return dense, (postings.indptr.astype(np.uint32), postings.indices.astype(np.uint16), postings.data)


def shared_terms_per_pair(document_frequency: np.ndarray, count: int) -> float:
    return float(np.square(document_frequency / max(count, 1)).sum())


def _rows(postings: sparse.csc_array) -> Rows:
    rows = postings.tocsr()
    terms = rows.indices.astype(np.int32, copy=False).view(np.uint32)
    return rows.indptr.astype(np.int64), terms, rows.data.astype(np.float32, copy=False)


def _raise_floors(floors: np.ndarray, queries: Rows, postings: sparse.csc_array, rank: int) -> None:
    """To the score that `rank` candidates reach on one of the query's terms alone."""
    ranked = np.zeros(postings.shape[1], np.float32)
    for term in np.flatnonzero(np.diff(postings.indptr) >= rank).tolist():
        ranked[term] = np.partition(postings.data[postings.indptr[term] : postings.indptr[term + 1]], -rank)[-rank]
    indptr, terms, weights = queries
    filled = np.flatnonzero(np.diff(indptr))
    products = ranked[terms]
    products *= weights
    floors[filled] = np.maximum(np.maximum.reduceat(products, indptr[filled]), _TINY)


def nearest_neighbors(vectors: sparse.csr_array, k: int, queries: sparse.csr_array | None = None) -> Neighbors:
    """The k largest positive dot products of each vector with the others, or of each query with them all.

    Ties go to the lower index.
    """
    k = max(min(k, vectors.shape[0]), 1)
    search = _Search.of(vectors, queries, k)
    # Each part of a cluster's work returns a list for every query, so parts are few. Early tiles cost most.
    parts = min(_PARTS_PER_WORKER * worker_count(), len(search.tile_starts))
    with progress.step("Finding neighbours") as advance:
        if parts:
            tasks = [search.tile_starts[part::parts] for part in range(parts)]
            keys = reduce(_merged, spread(_best_in_tiles, tasks, shared(search), k, advance=advance))
        else:
            keys = _best_in_tiles(search.tile_starts, search, k, advance)
    keys.sort(axis=1)
    halves = keys.view(np.int32)[:, ::-1]  # Little-endian, so now each score comes just before its index.
    return Neighbors(
        np.where(halves[:, 0::2], _LAST_INDEX - halves[:, 1::2], -1), halves[:, 0::2].copy().view(np.float32)
    )


def _best_in_tiles(
    starts: range, search: _Search, k: int, advance: Callable[[float], None] = lambda done: None
) -> np.ndarray:
    """For each query, the keys of the best k candidates that these tiles give it, in no order."""
    shape = (len(search.queries[0]) - 1, k)
    # Threads share the floors. A stale one only lets a hopeless candidate through to a list that refuses it.
    floors = search.floors.copy()
    heaps: dict[int, np.ndarray] = {}

    def search_tile(start: int) -> None:
        if threading.get_ident() not in heaps:
            heaps[threading.get_ident()] = np.zeros(shape, np.int64)
        _keep_best(search.queries, *search.tile(start), start, search.symmetric, floors, heaps[threading.get_ident()])

    in_parallel(search_tile, starts, advance, _MOST_THREADS)
    return reduce(_merged, heaps.values()) if heaps else np.zeros(shape, np.int64)


def _merged(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The largest half of each row of the two. Against a falling row, a rising one wins exactly where it should."""
    keys, others = (np.require(each, requirements="W") for each in (keys, others))
    keys.sort(axis=1)
    others.sort(axis=1)
    return np.maximum(keys, others[:, ::-1], out=keys)


def pairs_at_least(vectors: sparse.csr_array, threshold: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(source, target, weight) of every pair whose dot product is positive and reaches the threshold."""
    search = _Search.of(vectors)
    with progress.step("Finding similar pairs") as advance:
        tiles = spread(_pairs_in_tile, search.tile_starts, shared(search), threshold, advance=advance)
        found = np.concatenate([np.empty(0, np.int32), *tiles])
    return found[0::3], found[1::3], found[2::3].view(np.float32)


def _pairs_in_tile(start: int, search: _Search, threshold: float) -> np.ndarray:
    floors = np.full(search.tile_width, max(threshold, _TINY), np.float32)
    return _keep_all(search.queries, *search.tile(start), start, floors)


@inlined_kernel
def _score(
    queries: Rows,
    query: int,
    dense: np.ndarray,
    postings: Rows,
    own_floor: float,
    floors: np.ndarray,
    scores: np.ndarray,
    flags: np.ndarray,
    hits: np.ndarray,
    hit_scores: np.ndarray,
) -> int:
    """List the tile's candidates whose score reaches their floor or the query's. Leaves `scores` zero."""
    indptr, terms, weights = queries
    starts, slots, values = postings
    width = len(scores)
    first, stop = indptr[query], indptr[query + 1]
    rare = first
    while rare < stop and terms[rare] < len(dense):
        rare += 1
    for entry in range(first, rare - 3, 4):  # Four rows a pass, to read and write the scores less often.
        a, b, c, d = terms[entry], terms[entry + 1], terms[entry + 2], terms[entry + 3]
        wa, wb, wc, wd = weights[entry], weights[entry + 1], weights[entry + 2], weights[entry + 3]
        for j in range(width):
            scores[j] = scores[j] + wa * dense[a, j] + wb * dense[b, j] + wc * dense[c, j] + wd * dense[d, j]
    for entry in range(rare - (rare - first) % 4, rare):
        a, wa = terms[entry], weights[entry]
        for j in range(width):
            scores[j] += wa * dense[a, j]
    touched = 0 if rare == first else width
    for entry in range(rare, stop):
        term, weight = terms[entry], weights[entry]
        touched += starts[term + 1] - starts[term]
        for posting in range(starts[term], starts[term + 1]):
            scores[slots[posting]] += weight * values[posting]

    found = 0
    if touched * 12 < width:  # Few were touched: walk their postings again rather than scan every score.
        for entry in range(rare, stop):
            for posting in range(starts[terms[entry]], starts[terms[entry] + 1]):
                slot = slots[posting]
                hits[found], hit_scores[found] = slot, scores[slot]
                found += scores[slot] >= min(own_floor, floors[slot])
                scores[slot] = 0
        return found
    for j in range(width):
        flags[j] = (scores[j] >= own_floor) | (scores[j] >= floors[j])
    eights = flags.view(np.uint64)
    for eight in range(len(eights)):
        if eights[eight]:
            for j in range(8 * eight, 8 * eight + 8):
                hits[found], hit_scores[found] = j, scores[j]
                found += flags[j]
    for j in range(width):
        scores[j] = 0
    return found


@inlined_kernel
def _offer(heaps: np.ndarray, floor_bits: np.ndarray, owner: int, candidate: int, score_bits: int) -> None:
    """Keep the candidate if it beats the owner's worst. One integer orders by score, then by lower index."""
    key = (np.int64(score_bits) << 32) | (_LAST_INDEX - candidate)
    if score_bits >= floor_bits[owner] and key > heaps[owner, 0]:
        size, place, child = heaps.shape[1], 0, 1
        while child < size:
            child += heaps[owner, min(child + 1, size - 1)] < heaps[owner, child]
            if heaps[owner, child] >= key:
                break
            heaps[owner, place] = heaps[owner, child]
            place, child = child, 2 * child + 1
        heaps[owner, place] = key
        floor_bits[owner] = max(floor_bits[owner], heaps[owner, 0] >> 32)


@kernel
def _keep_best(
    queries: Rows,
    dense: np.ndarray,
    postings: Rows,
    start: int,
    symmetric: bool,
    floors: np.ndarray,
    heaps: np.ndarray,
) -> None:
    width = dense.shape[1]
    scores, flags = np.zeros(width, np.float32), np.zeros(width, np.uint8)
    hits, hit_scores = np.zeros(width + 1, np.int32), np.zeros(width + 1, np.float32)
    # Positive floats order as their bits do.
    hit_bits, floor_bits = hit_scores.view(np.int32), floors.view(np.int32)
    tile_floors = floors[start : start + width] if symmetric else np.full(width, np.inf, np.float32)
    for query in range(start if symmetric else 0, len(heaps)):
        found = _score(queries, query, dense, postings, floors[query], tile_floors, scores, flags, hits, hit_scores)
        for hit in range(found):
            candidate = start + hits[hit]
            if candidate < query or not symmetric:
                _offer(heaps, floor_bits, query, candidate, hit_bits[hit])
            if candidate < query and symmetric:
                _offer(heaps, floor_bits, candidate, query, hit_bits[hit])


@kernel
def _keep_all(queries: Rows, dense: np.ndarray, postings: Rows, start: int, floors: np.ndarray) -> np.ndarray:
    width = dense.shape[1]
    scores, flags = np.zeros(width, np.float32), np.zeros(width, np.uint8)
    hits, hit_scores = np.zeros(width + 1, np.int32), np.zeros(width + 1, np.float32)
    hit_bits = hit_scores.view(np.int32)
    triples, filled = np.empty(3 * width, np.int32), 0
    for query in range(start, len(queries[0]) - 1):
        found = _score(queries, query, dense, postings, floors[0], floors, scores, flags, hits, hit_scores)
        if filled + 3 * found > len(triples):
            triples = np.concatenate((triples, triples))
        for hit in range(found):
            if start + hits[hit] < query:
                triples[filled], triples[filled + 1], triples[filled + 2] = (
                    start + hits[hit],
                    query,
                    hit_bits[hit],
                )
                filled += 3
    return triples[:filled]
