"""NN-descent (Dong, Charikar and Li, 2011): improve neighbour lists by trying the neighbours of neighbours.

Unlike in the paper, only the candidates with the taken weight on their paths are scored. Updates are synchronous:
a round reads only the lists of the round before, so threads cannot change the outcome.
"""

from collections.abc import Iterable

import numpy as np

from graphclust.neighbors.exact import Neighbors
from graphclust.runtime import progress
from graphclust.runtime.distributed import broadcast, distributed_map
from graphclust.runtime.kernels import kernel
from graphclust.runtime.top_k import insert

# Each vertex's neighbours, the best first; their weights; and whether the last round brought them.
Lists = tuple[np.ndarray, np.ndarray, np.ndarray]

_MIN_LENGTH = 40  # Longer lists than were asked for give more paths to follow.
_CANDIDATES_PER_ENTRY = 5
_MAX_ROUNDS = 8
_MIN_CHANGE = 0.03  # Early termination: a round that changes less than this share of the entries is the last.
_BLOCK = 4096


def nn_descent(points: np.ndarray, k: int, candidates: np.ndarray) -> Neighbors:
    """The best k neighbours that can be reached from the first candidates, whose rows may end in -1s."""
    count, points = len(candidates), broadcast(np.ascontiguousarray(points))
    starts, length = range(0, count, _BLOCK), max(k, _MIN_LENGTH)
    with progress.step("Scoring candidates") as advance:
        tasks = [(start, candidates[start : start + _BLOCK]) for start in starts]
        lists = _joined(distributed_map(_first_block, tasks, points, length, advance=advance))
    del tasks, candidates
    for _ in range(_MAX_ROUNDS):
        with progress.step("Trying the neighbours of neighbours") as advance:
            both_ways = broadcast((lists, _reversed(*lists)))
            lists = _joined(distributed_map(_next_block, starts, points, both_ways, advance=advance))
        del both_ways
        if lists[2][:, :k].mean() < _MIN_CHANGE:
            break
    return Neighbors(lists[0][:, :k].copy(), lists[1][:, :k].copy())


def _first_block(task: tuple[int, np.ndarray], points: np.ndarray, length: int) -> Lists:
    start, candidates = task
    shape = (len(candidates), length)
    block = (np.full(shape, -1, np.int32), np.zeros(shape, np.float32), np.zeros(shape, bool))
    _update(points, start, candidates, block)
    return block


def _next_block(start: int, points: np.ndarray, both_ways: tuple[Lists, Lists]) -> Lists:
    index, weight = (column[start : start + _BLOCK].copy() for column in both_ways[0][:2])
    candidates = np.full((len(index), _CANDIDATES_PER_ENTRY * index.shape[1]), -1, np.int32)
    _two_hop_candidates(*both_ways, start, candidates)
    block = (index, weight, np.zeros(index.shape, bool))
    _update(points, start, candidates, block)
    return block


def _joined(blocks: Iterable[Lists]) -> Lists:
    index, weight, is_new = map(np.vstack, zip(*blocks, strict=True))
    return index, weight, is_new


@kernel
def _reversed(index: np.ndarray, weight: np.ndarray, is_new: np.ndarray) -> tuple:
    """Reverse neighbour lists, of the same length. A hub keeps the ones that rank it highest."""
    others, weights, news = np.full_like(index, -1), np.zeros_like(weight), np.zeros_like(is_new)
    filled = np.zeros(len(index), np.int32)
    for rank in range(index.shape[1]):
        for vertex in range(len(index)):
            listed = index[vertex, rank]
            if listed >= 0 and filled[listed] < index.shape[1]:
                slot = filled[listed]
                others[listed, slot], weights[listed, slot] = vertex, weight[vertex, rank]
                news[listed, slot] = is_new[vertex, rank]
                filled[listed] += 1
    return others, weights, news


@kernel
def _two_hop_candidates(lists: tuple, listed_by: tuple, start: int, candidates: np.ndarray) -> None:
    """The unlisted vertices with the taken weight on paths of two steps, of which one step or both are new."""
    index, weight, is_new = lists
    length = index.shape[1]
    path_weight = np.zeros(len(index), np.float32)
    reached = np.empty(2 * length * (length + 1), np.int32)
    for row in range(len(candidates)):
        vertex, count = start + row, 0
        path_weight[vertex] = -np.inf
        for other in index[vertex]:
            path_weight[other if other >= 0 else vertex] = -np.inf
        for side, (middles, first_weights, first_is_new) in enumerate((lists, listed_by)):
            for step in range(length):
                middle = middles[vertex, step]
                if middle < 0 or (side == 1 and path_weight[middle] < 0):
                    continue
                reached[count] = middle
                count += path_weight[middle] == 0
                path_weight[middle] += 1
                for rank in range(length):
                    other = index[middle, rank]
                    if other >= 0 and (first_is_new[vertex, step] or is_new[middle, rank]):
                        reached[count] = other
                        count += path_weight[other] == 0
                        path_weight[other] += first_weights[vertex, step] * weight[middle, rank] + 1e-9
        taken = min(count, candidates.shape[1])
        if taken:
            candidates[row, :taken] = reached[np.argpartition(-path_weight[reached[:count]], taken - 1)[:taken]]
        path_weight[reached[:count]] = 0
        path_weight[index[vertex]] = 0
        path_weight[vertex] = 0


@kernel
def _update(points: np.ndarray, start: int, candidates: np.ndarray, lists: tuple) -> None:
    """Score each row's candidates, and flag as new those that enter its list."""
    index, weight, is_new = lists
    for row in range(len(candidates)):
        scores = np.empty(np.count_nonzero(candidates[row] >= 0), np.float32)
        for turn in range(len(scores)):  # In a loop of their own, so that the cache misses overlap.
            scores[turn] = points[start + row] @ points[candidates[row, turn]]
        for turn in range(len(scores)):
            other, score = candidates[row, turn], scores[turn]
            if score >= weight[row, -1] and other not in index[row]:
                rank = insert(index, weight, row, other, score)
                if rank >= 0:
                    for later in range(index.shape[1] - 1, rank, -1):
                        is_new[row, later] = is_new[row, later - 1]
                    is_new[row, rank] = True
