"""The inner loops of the sparse search: every query against one tile of candidates.

Within a tile the commonest terms are dense rows, added with vector instructions, and the rest are posting lists.
A score always sums its terms in one order, so it is the same to the last bit whatever the tiling or the threads.
"""

import numpy as np

from graphclust.runtime.kernels import inlined_kernel, kernel

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # CSR arrays; unsigned indices spare Numba a sign check

LAST_INDEX = 0x7FFFFFFF


@inlined_kernel
def _score(
    queries: Rows,
    query: int,
    dense: np.ndarray,
    postings: Rows,
    own_bound: float,
    bounds: np.ndarray,
    scores: np.ndarray,
    flags: np.ndarray,
    hits: np.ndarray,
    hit_scores: np.ndarray,
) -> int:
    """Term-at-a-time scoring. Lists the candidates that reach their lower bound or the query's, and zeroes `scores`."""
    indptr, terms, weights = queries
    starts, slots, values = postings
    width = len(scores)
    first, stop = indptr[query], indptr[query + 1]
    rare = first
    while rare < stop and terms[rare] < len(dense):
        rare += 1
    for entry in range(first, rare - 3, 4):  # Unrolled by four, to read and write the scores less often.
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
        for posting in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
            scores[slots[posting]] += weight * values[posting]

    found = 0
    if touched * 12 < width:  # Few were touched: walk their postings again rather than scan every score.
        for entry in range(rare, stop):
            for posting in range(starts[terms[entry]], starts[terms[entry] + 1]):
                slot = slots[posting]
                hits[found], hit_scores[found] = slot, scores[slot]
                found += scores[slot] >= min(own_bound, bounds[slot])
                scores[slot] = 0
        return found
    for j in range(width):
        flags[j] = (scores[j] >= own_bound) | (scores[j] >= bounds[j])
    eights = flags.view(np.uint64)  # SWAR: one word tests eight flags.
    for eight in range(len(eights)):
        if eights[eight]:
            for j in range(8 * eight, 8 * eight + 8):
                hits[found], hit_scores[found] = j, scores[j]
                found += flags[j]
    for j in range(width):
        scores[j] = 0
    return found


@inlined_kernel
def _offer(heaps: np.ndarray, bound_bits: np.ndarray, owner: int, candidate: int, score_bits: int) -> None:
    """Replace the root of the owner's binary min-heap and sift down. A packed key orders by score, then lower index."""
    key = (np.int64(score_bits) << 32) | (LAST_INDEX - candidate)
    if score_bits >= bound_bits[owner] and key > heaps[owner, 0]:
        size, parent, child = heaps.shape[1], 0, 1
        while child < size:
            child += heaps[owner, min(child + 1, size - 1)] < heaps[owner, child]
            if heaps[owner, child] >= key:
                break
            heaps[owner, parent] = heaps[owner, child]
            parent, child = child, 2 * child + 1
        heaps[owner, parent] = key
        bound_bits[owner] = max(bound_bits[owner], heaps[owner, 0] >> 32)


@kernel
def keep_best(
    queries: Rows,
    dense: np.ndarray,
    postings: Rows,
    start: int,
    symmetric: bool,
    bounds: np.ndarray,
    heaps: np.ndarray,
) -> None:
    width = dense.shape[1]
    scores, flags = np.zeros(width, np.float32), np.zeros(width, np.uint8)
    hits, hit_scores = np.zeros(width + 1, np.int32), np.zeros(width + 1, np.float32)
    # Positive IEEE 754 floats order as their bits do.
    hit_bits, bound_bits = hit_scores.view(np.int32), bounds.view(np.int32)
    tile_bounds = bounds[start : start + width] if symmetric else np.full(width, np.inf, np.float32)
    for query in range(start if symmetric else 0, len(heaps)):
        found = _score(queries, query, dense, postings, bounds[query], tile_bounds, scores, flags, hits, hit_scores)
        for hit in range(found):
            candidate = start + hits[hit]
            if candidate < query or not symmetric:
                _offer(heaps, bound_bits, query, candidate, hit_bits[hit])
            if candidate < query and symmetric:
                _offer(heaps, bound_bits, candidate, query, hit_bits[hit])


@kernel
def keep_best_rescored(
    queries: Rows,
    dense: np.ndarray,
    postings: Rows,
    start: int,
    thresholds: np.ndarray,
    whole: Rows,
    by_term: np.ndarray,
    bounds: np.ndarray,
    heaps: np.ndarray,
) -> None:
    """As `keep_best`, on pruned vectors. A pair that reaches the threshold of either end is rescored in full."""
    width = dense.shape[1]
    scores, flags = np.zeros(width, np.uint16), np.zeros(width, np.uint8)
    hits, hit_scores = np.zeros(width + 1, np.int32), np.zeros(width + 1, np.float32)
    hit_bits, bound_bits = hit_scores.view(np.int32), bounds.view(np.int32)
    tile_thresholds = thresholds[start : start + width]
    indptr, terms, weights = whole
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)
    for query in range(start, len(heaps)):
        found = _score(
            queries, query, dense, postings, thresholds[query], tile_thresholds, scores, flags, hits, hit_scores
        )
        own = range(np.uint64(indptr[query]), np.uint64(indptr[query + (found > 0)]))
        for entry in own:
            by_term[terms[entry]] = weights[entry]
        for hit in range(found):
            candidate = start + hits[hit]
            if candidate >= query:
                continue
            first, stop = indptr[candidate], indptr[candidate + 1]
            a = b = c = d = np.float32(0)  # Four accumulators, so that no addition waits for the one before.
            for four in range(first, stop - 3, 4):
                at = np.uint64(four)
                a += by_term[terms[at]] * weights[at]
                b += by_term[terms[at + one]] * weights[at + one]
                c += by_term[terms[at + two]] * weights[at + two]
                d += by_term[terms[at + three]] * weights[at + three]
            for rest in range(stop - (stop - first) % 4, stop):
                a += by_term[terms[rest]] * weights[rest]
            hit_scores[hit] = (a + b) + (c + d)
            _offer(heaps, bound_bits, query, candidate, hit_bits[hit])
            _offer(heaps, bound_bits, candidate, query, hit_bits[hit])
        for entry in own:
            by_term[terms[entry]] = 0


@kernel
def keep_all(queries: Rows, dense: np.ndarray, postings: Rows, start: int, bounds: np.ndarray) -> np.ndarray:
    width = dense.shape[1]
    scores, flags = np.zeros(width, np.float32), np.zeros(width, np.uint8)
    hits, hit_scores = np.zeros(width + 1, np.int32), np.zeros(width + 1, np.float32)
    hit_bits = hit_scores.view(np.int32)
    triples, filled = np.empty(3 * width, np.int32), 0
    for query in range(start, len(queries[0]) - 1):
        found = _score(queries, query, dense, postings, bounds[0], bounds, scores, flags, hits, hit_scores)
        if filled + 3 * found > len(triples):
            triples = np.concatenate((triples, triples))
        for hit in range(found):
            if start + hits[hit] < query:
                triples[filled], triples[filled + 1] = start + hits[hit], query
                triples[filled + 2] = hit_bits[hit]
                filled += 3
    return triples[:filled]
