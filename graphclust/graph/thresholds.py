"""The threshold that the star and clique methods use when they are given none."""

from decimal import ROUND_FLOOR, Context

import numpy as np
from scipy import sparse

from graphclust.graph.build import sampled_rows
from graphclust.runtime import progress

_WANTED_EDGES = 5_000_000
_MAX_EDGES = 20_000_000
_SAMPLED_SCORES = 4_000_000


def threshold_of_vectors(vectors: sparse.csr_array, duplicates: np.ndarray) -> float:
    """A near-duplicate group counts as its representative alone, but for the limit on the edges."""
    rows = sampled_rows(vectors, _SAMPLED_SCORES).tocsr()
    if len(duplicates):
        representatives = vectors[np.setdiff1d(np.arange(vectors.shape[0]), duplicates)]
        level = threshold_of(sampled_rows(representatives, _SAMPLED_SCORES).tocsr())
    else:
        level = threshold_of(rows)
    affordable = int(2 * _MAX_EDGES * rows.shape[0] / max(rows.shape[1], 1))
    # Step above the last affordable pair, since many others may tie with it.
    if rows.nnz > affordable and (raised := _largest(rows.data, affordable) + 1e-6) > level:
        progress.remark(
            f"The threshold is raised from {level:.3g} to {raised:.3g}, to stay within {_MAX_EDGES:,} edges."
        )
        level = raised
    return min(level, 1.0)


def threshold_of(rows: sparse.csr_array) -> float:
    """From rows of a similarity matrix, the level at which an item has 2 sqrt(n) links on average; 0 if it has fewer.

    No item counts for more than twice that, or one near-duplicate group would use up the links of all the rest.
    """
    count = max(rows.shape[1], 1)
    degree = max(min(2 * np.sqrt(count), count / 4, 2 * _WANTED_EDGES / count), 2)
    max_degree, rank = int(2 * degree), max(int(degree * rows.shape[0]), 1)
    counted = rows.data.copy()
    for row in np.flatnonzero(np.diff(rows.indptr) > max_degree).tolist():
        own = counted[rows.indptr[row] : rows.indptr[row + 1]]
        own.partition(-max_degree)
        own[:-max_degree] = 0
    if rank > len(counted):
        return 0.0
    exact = _largest(counted, rank)
    rounded = float(Context(prec=3, rounding=ROUND_FLOOR).create_decimal(repr(exact)))
    # Three digits read better, unless many similarities lie in between.
    return rounded if np.count_nonzero(counted >= rounded) <= 1.1 * rank else exact


def _largest(values: np.ndarray, rank: int) -> float:
    return float(np.partition(values, -rank)[-rank])
