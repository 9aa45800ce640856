"""Groups of high modularity, by the Leiden method (Traag, Waltman and van Eck, 2019).

It can start from any partition, so a search over many resolutions pays for little more than one. The refinement
is the greedy one: a lone vertex joins the best part, not one drawn at random.
"""

import numpy as np

from graphclust.graph.normalized import NormalizedGraph
from graphclust.runtime.kernels import kernel

_MIN_GAIN = 1e-9  # of a vertex's volume. Rounding alone must never move it, or the moves might not end.
_RUN, _MIN_RUNS = 16, 500


def communities(
    graph: NormalizedGraph, resolution: float, start: np.ndarray | None, random: np.random.Generator
) -> np.ndarray:
    """One pass of Leiden (local moving, refinement, aggregation) from `start`, or from singletons.

    Each group is connected; they are numbered from 0.
    """
    penalty = resolution / (graph.volume.sum() or 1)
    index = np.arange(len(graph.volume), dtype=np.int32)  # Each vertex's index in the aggregate graph.
    labels = index.copy() if start is None else start.astype(np.int32)
    while True:
        size = len(labels)
        order = _shuffled(size, random)
        _local_moving(graph, labels, penalty, order.copy(), may_empty=True)
        parts, weight_to = np.arange(size, dtype=np.int32), np.zeros(size)
        _refine(*graph, labels, penalty, order, parts, graph.volume.copy(), weight_to, np.empty(size + 1, np.int32))
        count = renumber(parts)
        if count == size:
            return index
        renumber(labels)
        contracted = np.empty(count, np.int32)
        contracted[parts] = labels
        graph, labels, index = graph.contracted(parts, count), contracted, parts[index]


def local_moving(graph: NormalizedGraph, resolution: float, labels: np.ndarray) -> np.ndarray:
    """The local moving phase alone, with no group left empty."""
    labels = labels.astype(np.int32)
    penalty = resolution / (graph.volume.sum() or 1)
    _local_moving(graph, labels, penalty, np.arange(len(labels), dtype=np.int32), may_empty=False)
    return labels


def modularity(graph: NormalizedGraph, resolution: float, labels: np.ndarray) -> float:
    """For a contracted graph, less a constant: the share of the edges inside its vertices."""
    whole = graph.volume.sum() or 1
    return (
        graph.internal_degrees(labels).sum() / whole
        - resolution * np.square(np.bincount(labels, graph.volume) / whole).sum()
    )


def renumber(labels: np.ndarray) -> int:
    """Number the groups from 0, in index and in order of appearance. Returns how many there are."""
    return _renumber(labels, np.full(len(labels), -1, np.int32))


def _shuffled(size: int, random: np.random.Generator) -> np.ndarray:
    """A large graph is visited in short runs of vertices, whose edges lie together in memory."""
    if size < _RUN * _MIN_RUNS:
        return random.permutation(size).astype(np.int32)
    order = (random.permutation(size // _RUN + 1)[:, None] * _RUN + np.arange(_RUN)).ravel()
    return order[order < size].astype(np.int32)


def _local_moving(
    graph: NormalizedGraph, labels: np.ndarray, penalty: float, queue: np.ndarray, may_empty: bool
) -> None:
    size = len(labels)
    spare = np.bincount(labels, minlength=size) - (0 if may_empty else 1)
    scratch = (np.ones(size, bool), np.zeros(size), np.empty(size + 1, np.int32))
    _move(*graph, labels, penalty, queue, np.bincount(labels, graph.volume, size).astype(float), spare, *scratch)


@kernel
def _move(
    indptr: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    volume: np.ndarray,
    labels: np.ndarray,
    penalty: float,
    queue: np.ndarray,
    group_volume: np.ndarray,
    spare: np.ndarray,
    is_queued: np.ndarray,
    weight_to: np.ndarray,
    adjacent: np.ndarray,
) -> None:
    """Fast local moving: move each queued vertex to its best group, then queue the neighbours that it left."""
    size = waiting = len(queue)
    head = 0
    while waiting:
        vertex = queue[head]
        head, waiting, is_queued[vertex] = (head + 1) % size, waiting - 1, False
        own = best = labels[vertex]
        if spare[own] == 0:
            continue
        adjacent_count = 0
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            group = labels[neighbors[edge]]
            adjacent[adjacent_count] = group
            adjacent_count += weight_to[group] == 0
            weight_to[group] += weights[edge]
        group_volume[own] -= volume[vertex]
        cost = penalty * volume[vertex]
        best_gain = weight_to[own] - cost * group_volume[own] + _MIN_GAIN * volume[vertex]
        for slot in range(adjacent_count):
            group = adjacent[slot]
            gain, weight_to[group] = weight_to[group] - cost * group_volume[group], 0
            if gain > best_gain:
                best, best_gain = group, gain
        group_volume[best] += volume[vertex]
        if best != own:
            labels[vertex] = best
            spare[own] -= 1
            spare[best] += 1
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                other = neighbors[edge]
                if not is_queued[other] and labels[other] != best:
                    queue[(head + waiting) % size], is_queued[other] = other, True
                    waiting += 1


@kernel
def _refine(
    indptr: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    volume: np.ndarray,
    labels: np.ndarray,
    penalty: float,
    order: np.ndarray,
    parts: np.ndarray,
    part_volume: np.ndarray,
    weight_to: np.ndarray,
    adjacent: np.ndarray,
) -> None:
    """Refinement: grow connected parts inside each group. Each vertex that is still a singleton joins its best one."""
    for vertex in order:
        if part_volume[vertex] != volume[vertex]:
            continue
        adjacent_count = 0
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            if labels[neighbors[edge]] == labels[vertex]:
                part = parts[neighbors[edge]]
                adjacent[adjacent_count] = part
                adjacent_count += weight_to[part] == 0
                weight_to[part] += weights[edge]
        best, best_gain = vertex, 0.0
        for slot in range(adjacent_count):
            part = adjacent[slot]
            gain, weight_to[part] = weight_to[part] - penalty * volume[vertex] * part_volume[part], 0
            if gain > best_gain:
                best, best_gain = part, gain
        parts[vertex] = best
        part_volume[best] += volume[vertex] * (best != vertex)


@kernel
def _renumber(labels: np.ndarray, number: np.ndarray) -> int:
    count = 0
    for vertex in range(len(labels)):
        if number[labels[vertex]] < 0:
            number[labels[vertex]] = count
            count += 1
        labels[vertex] = number[labels[vertex]]
    return count
