"""Approximate nearest neighbours, for collections on which the exact search would take too long.

Sparse vectors get their first candidates from an exact search over their heaviest entries alone, and dense ones
from the neighbours by words. Descent does the rest. Every candidate is scored in full, so a weight is never
approximate: a list can only miss a neighbour.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from scipy import sparse

from graphclust.core.kernels import kernel
from graphclust.core.parameters import Parameter
from graphclust.core.ragged import tally
from graphclust.graph.descent import descend, list_length
from graphclust.graph.search import Neighbors, nearest_neighbors, shared_terms_per_pair

EXACT = Parameter("exact", bool, "Search for neighbours exactly, or approximately; by default, whichever is faster.")

_TERMS_PER_VECTOR = 40
_VECTORS_PER_TERM = 8000
_FIRST_CANDIDATES_PER_ENTRY = 2
_SCATTERED_CANDIDATES = 20
# The exact search spends on each text in proportion to the number of texts, times the root of the terms that two
# of them share. This is the product at which the two searches take the same time: 200,000 abstracts.
_BREAK_EVEN = 720_000
_BREAK_EVEN_FOR_POINTS = 100_000


def is_exact_faster(document_frequency: np.ndarray, count: int, has_points: bool) -> bool:
    cost = count * np.sqrt(shared_terms_per_pair(document_frequency, count))
    return bool(cost <= _BREAK_EVEN and (count <= _BREAK_EVEN_FOR_POINTS or not has_points))


def approximate_neighbors(vectors: sparse.csr_array, k: int) -> Neighbors:
    first = _FIRST_CANDIDATES_PER_ENTRY * list_length(k)
    return descend(vectors, _score_sparse, k, nearest_neighbors(_heaviest_entries(vectors), first).index)


def approximate_points(points: np.ndarray, k: int, by_words: Neighbors) -> Neighbors:
    """A few scattered candidates reach the texts that share no word, such as those in another language."""
    count = len(points)
    steps = np.random.default_rng(0).integers(1, max(count, 2), (count, _SCATTERED_CANDIDATES if count > 1 else 0))
    scattered = ((np.arange(count)[:, None] + steps) % count).astype(np.int32)
    return descend(points, _score_dense, k, np.hstack([scattered, by_words.index]))


def _heaviest_entries(vectors: sparse.csr_array) -> sparse.csr_array:
    is_shared = tally(vectors.indices, vectors.shape[1]) > 1
    rows = _heaviest(vectors.indptr, vectors.indices, vectors.data, is_shared, _TERMS_PER_VECTOR)
    by_term = sparse.csr_array(rows, shape=vectors.shape).tocsc()
    everyone = np.ones(vectors.shape[0], bool)
    columns = _heaviest(by_term.indptr, by_term.indices, by_term.data, everyone, _VECTORS_PER_TERM)
    return sparse.csc_array(columns, shape=vectors.shape).tocsr()


@kernel
def _heaviest(indptr: np.ndarray, indices: np.ndarray, weights: np.ndarray, usable: np.ndarray, most: int) -> tuple:
    """The heaviest usable entries of each row, as (weights, indices, indptr). Ties go to the lower index."""
    kept_indptr, kept_indices, kept_weights = np.zeros_like(indptr), np.empty_like(indices), np.empty_like(weights)
    filled = 0
    for row in range(len(indptr) - 1):
        first, stop = indptr[row], indptr[row + 1]
        row_weights = weights[first:stop] * usable[indices[first:stop]]
        least = np.partition(row_weights, stop - first - most)[-most] if stop - first > most else 0
        ties = most - np.count_nonzero(row_weights > least)
        for entry, weight in enumerate(row_weights):
            ties -= weight == least
            if weight > least or (weight == least > 0 and ties >= 0):
                kept_indices[filled], kept_weights[filled] = indices[first + entry], weight
                filled += 1
        kept_indptr[row + 1] = filled
    return kept_weights[:filled], kept_indices[:filled], kept_indptr


def _score_sparse(vectors: sparse.csr_array, start: int, candidates: np.ndarray) -> np.ndarray:
    terms = vectors.indices.astype(np.int32, copy=False).view(np.uint32)
    return _sparse_products(
        vectors.indptr, terms, vectors.data, np.zeros(vectors.shape[1], np.float32), start, candidates
    )


def _score_dense(points: np.ndarray, start: int, candidates: np.ndarray) -> np.ndarray:
    return _dense_products(np.ascontiguousarray(points), start, candidates)


@intrinsic
def _prefetch(_: Any, array: Any, position: Any) -> Any:
    """Ask the processor to start loading array[position]."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        read, keep_in_all_caches, is_data = map(cgutils.int32_t, (0, 3, 1))
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, read, keep_in_all_caches, is_data])

    return types.void(array, position), generate


@kernel
def _sparse_products(
    indptr: np.ndarray, terms: np.ndarray, weights: np.ndarray, query: np.ndarray, start: int, candidates: np.ndarray
) -> np.ndarray:
    scores = np.zeros(candidates.shape, np.float32)
    firsts, stops = np.empty((2, candidates.shape[1] + 2), np.uint64)
    for row in range(len(candidates)):
        vertex, count = start + row, np.count_nonzero(candidates[row] >= 0)
        for entry in range(indptr[vertex], indptr[vertex + 1]):
            query[terms[entry]] = weights[entry]
        for turn in range(count + 2):
            other = candidates[row, turn] if turn < count else vertex
            firsts[turn], stops[turn] = indptr[other], indptr[other + 1]
        for turn in range(count):
            # The rows lie all over memory, and waiting for one takes longer than scoring it.
            for ahead in range(np.int64(firsts[turn + 2]), np.int64(stops[turn + 2]), 16):
                _prefetch(terms, ahead)
                _prefetch(weights, ahead)
            score = np.float32(0)
            for entry in range(firsts[turn], stops[turn]):
                score += query[terms[entry]] * weights[entry]
            scores[row, turn] = score
        for entry in range(indptr[vertex], indptr[vertex + 1]):
            query[terms[entry]] = 0
    return scores


@kernel
def _dense_products(points: np.ndarray, start: int, candidates: np.ndarray) -> np.ndarray:
    scores = np.zeros(candidates.shape, np.float32)
    for row in range(len(candidates)):
        for turn in range(np.count_nonzero(candidates[row] >= 0)):
            scores[row, turn] = points[start + row] @ points[candidates[row, turn]]
    return scores
