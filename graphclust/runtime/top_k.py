"""Top-k selection by insertion into sorted lists of a fixed length.

The sparse search alone keeps binary heaps instead (`neighbors/tiles.py`): many of its offers are accepted, and with
insertion it takes a quarter longer for 30 neighbours and twice as long for 200.
"""

import numpy as np

from graphclust.runtime.kernels import kernel


@kernel
def insert(index: np.ndarray, scores: np.ndarray, row: int, candidate: int, score: float) -> int:
    """Enter the candidate in one row's list and drop the last. Returns its rank, or -1 if it is too low or listed.

    A list falls by score, and ties go to the lower index. It starts as index -1, with the score to be exceeded.
    """
    length = rank = index.shape[1]
    while rank and (scores[row, rank - 1], candidate) < (score, index[row, rank - 1]):
        rank -= 1
    if rank == length or (rank and index[row, rank - 1] == candidate):
        return -1
    for later in range(length - 1, rank, -1):
        index[row, later], scores[row, later] = index[row, later - 1], scores[row, later - 1]
    index[row, rank], scores[row, rank] = candidate, score
    return rank
