"""Approximate nearest neighbours, for collections on which the exact search would take too long.

Nearly all the time of the exact search goes on common terms, which say least. So sparse vectors get static index
pruning: they are searched on their most informative entries, quantised, and the best pairs are rescored in full.
A weight is never approximate: a list can only miss a neighbour.
"""

from bisect import bisect_left

import numpy as np
from scipy import sparse

from graphclust.model.ragged import blocks_of, tally
from graphclust.neighbors.exact import Neighbors, nearest_by_pruned, nearest_neighbors, shared_terms_per_pair
from graphclust.runtime import progress

_SHARED_TERMS_KEPT = 0.6  # by two texts on average, where whole abstracts share 13
_COST_POWER = 0.35  # Pruning ranks an entry by its weight over its term's document frequency to this power.
_CANDIDATES_PER_ROOT = 0.6  # Each text gets this many times the root of the number of texts.
_QUANTIZATION_STEPS = 127  # Rounding at most doubles a weight, so the product of two unit vectors stays below 2^16.
_SAMPLED_CANDIDATES = 12
_SAMPLED_ENTRIES = 2_000_000
# The exact search spends on each text in proportion to the number of texts, times the root of the terms that two
# of them share. At this product, that of 150,000 abstracts, it takes about half a minute on two cores.
_MAX_EXACT_COST = 540_000
_MAX_EXACT_POINTS = 100_000


def is_exact_affordable(document_frequency: np.ndarray, count: int, has_points: bool) -> bool:
    cost = count * np.sqrt(shared_terms_per_pair(document_frequency, count))
    return bool(cost <= _MAX_EXACT_COST and (count <= _MAX_EXACT_POINTS or not has_points))


def approximate_neighbors(vectors: sparse.csr_array, k: int) -> Neighbors:
    with progress.step("Pruning the index"), progress.reporting_to(lambda name, done: None):
        pruned = _pruned(vectors)
        thresholds = _thresholds(pruned, max(_CANDIDATES_PER_ROOT * np.sqrt(vectors.shape[0]), 10 * k))
    found = nearest_by_pruned(vectors, pruned, thresholds, k)
    # A text of nothing but common words has too few candidates, and gets the exact search.
    short = np.flatnonzero((found.index[:, -1] < 0) & (np.diff(pruned.indptr) < np.diff(vectors.indptr)))
    del pruned
    if len(short):
        found.search_again(vectors, short)
    return found


def _pruned(vectors: sparse.csr_array) -> sparse.csr_array:
    count, term_count = vectors.shape
    cost = np.maximum(tally(vectors.indices, term_count), 1) ** _COST_POWER
    stride = vectors.nnz // _SAMPLED_ENTRIES + 1
    terms = vectors.indices[::stride]
    worth = vectors.data[::stride] / cost[terms]
    order = np.argsort(-worth, kind="stable")

    def is_too_costly(taken: int) -> bool:
        return shared_terms_per_pair(np.bincount(terms[order[:taken]]) * stride, count) > _SHARED_TERMS_KEPT

    affordable = bisect_left(range(len(order)), True, key=is_too_costly)
    min_weight = cost * (worth[order[affordable]] if affordable < len(order) else 0)

    def prune(rows: slice) -> sparse.csr_array:
        block = vectors[rows].copy()
        block.data = np.round(block.data * _QUANTIZATION_STEPS) * (block.data >= min_weight[block.indices])
        block.eliminate_zeros()
        return block.copy()  # Lets go of the room that the dropped entries had.

    return sparse.vstack([prune(rows) for rows in blocks_of(vectors.indptr)], format="csr")


def _thresholds(pruned: sparse.csr_array, candidates: float) -> np.ndarray:
    """For each text, the score that about so many others reach with it, estimated from a sample of them."""
    count = pruned.shape[0]
    if count <= candidates:
        return np.zeros(count, np.float32)
    sample = np.sort(np.random.default_rng(0).permutation(count)[: round(count * _SAMPLED_CANDIDATES / candidates) + 1])
    return nearest_neighbors(pruned[sample], _SAMPLED_CANDIDATES, pruned).weight[:, -1].copy()
