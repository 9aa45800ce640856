"""Top-k selection by insertion into sorted lists of a fixed length.

The sparse search alone keeps binary heaps instead (`neighbors/tiles.py`): many of its offers are accepted, and with
insertion it takes a quarter longer for 30 neighbours and twice as long for 200.
"""

import numpy as np

from graphclust.runtime.kernels import kernel


@kernel
def insert(index: np.ndarray, scores: np.ndarray, row: int, candidate: int, score: float) -> int:
    """Enter the candidate in one row's list and drop the last. Returns its rank, or -1 if it is too low.

    A list falls by score, and ties go to the lower index. It starts as index -1, with the score to be exceeded.
    """
    rank = index.shape[1] - 1
    if not (scores[row, rank], candidate) < (score, index[row, rank]):
        return -1
    while rank:
        above = np.uint64(rank - 1)  # Unsigned, to spare Numba a sign check.
        if scores[row, above] > score or (scores[row, above] == score and index[row, above] < candidate):
            break
        index[row, np.uint64(rank)], scores[row, np.uint64(rank)] = index[row, above], scores[row, above]
        rank -= 1
    index[row, rank], scores[row, rank] = candidate, score
    return rank
