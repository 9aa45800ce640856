"""Groups of high modularity, by the Leiden method (Traag, Waltman and van Eck, 2019).

It can start from any partition, so a search over many resolutions pays for little more than one. The refinement
is the greedy one: a lone vertex joins the best part, not one drawn at random.
"""

import numpy as np

from graphclust.graph.normalized import NormalizedGraph
from graphclust.runtime.kernels import kernel

_STRICTLY = 1e-9  # of a vertex's volume. Rounding alone must never move it, or the moves might not end.
_RUN, _MIN_RUNS = 16, 500


def communities(
    flow: NormalizedGraph, resolution: float, start: np.ndarray | None, random: np.random.Generator
) -> np.ndarray:
    """One pass of Leiden from `start`, or from singletons. Each group is connected; they are numbered from 0."""
    price = resolution / (flow.volume.sum() or 1)
    place = np.arange(len(flow.volume), dtype=np.int32)  # Each vertex's place in the contracted graph.
    labels = place.copy() if start is None else start.astype(np.int32)
    while True:
        size = len(labels)
        order = _shuffled(size, random)
        _move_vertices(flow, labels, price, order.copy(), may_empty=True)
        parts, pull = np.arange(size, dtype=np.int32), np.zeros(size)
        _refine(*flow, labels, price, order, parts, flow.volume.copy(), pull, np.empty(size + 1, np.int32))
        count = renumber(parts)
        if count == size:
            return place
        renumber(labels)
        contracted = np.empty(count, np.int32)
        contracted[parts] = labels
        flow, labels, place = flow.contracted(parts, count), contracted, parts[place]


def settled(flow: NormalizedGraph, resolution: float, labels: np.ndarray) -> np.ndarray:
    """The same number of groups, after single vertices have moved to where they gain most."""
    labels = labels.astype(np.int32)
    price = resolution / (flow.volume.sum() or 1)
    _move_vertices(flow, labels, price, np.arange(len(labels), dtype=np.int32), may_empty=False)
    return labels


def modularity(flow: NormalizedGraph, resolution: float, labels: np.ndarray) -> float:
    """For a contracted flow, less a constant: the share of the edges inside its vertices."""
    whole = flow.volume.sum() or 1
    return flow.kept(labels).sum() / whole - resolution * np.square(np.bincount(labels, flow.volume) / whole).sum()


def renumber(labels: np.ndarray) -> int:
    """Number the groups from 0, in place and in order of appearance. Returns how many there are."""
    return _renumber(labels, np.full(len(labels), -1, np.int32))


def _shuffled(size: int, random: np.random.Generator) -> np.ndarray:
    """A large graph is visited in short runs of vertices, whose edges lie together in memory."""
    if size < _RUN * _MIN_RUNS:
        return random.permutation(size).astype(np.int32)
    order = (random.permutation(size // _RUN + 1)[:, None] * _RUN + np.arange(_RUN)).ravel()
    return order[order < size].astype(np.int32)


def _move_vertices(flow: NormalizedGraph, labels: np.ndarray, price: float, queue: np.ndarray, may_empty: bool) -> None:
    size = len(labels)
    spare = np.bincount(labels, minlength=size) - (0 if may_empty else 1)
    scratch = (np.ones(size, bool), np.zeros(size), np.empty(size + 1, np.int32))
    _move(*flow, labels, price, queue, np.bincount(labels, flow.volume, size).astype(float), spare, *scratch)


@kernel
def _move(
    indptr: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    volume: np.ndarray,
    labels: np.ndarray,
    price: float,
    queue: np.ndarray,
    group_volume: np.ndarray,
    spare: np.ndarray,
    is_queued: np.ndarray,
    pull: np.ndarray,
    met: np.ndarray,
) -> None:
    """Move each queued vertex to its best group; when it moves, queue the neighbours that it left."""
    size = waiting = len(queue)
    head = 0
    while waiting:
        vertex = queue[head]
        head, waiting, is_queued[vertex] = (head + 1) % size, waiting - 1, False
        own = best = labels[vertex]
        if spare[own] == 0:
            continue
        met_count = 0
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            group = labels[neighbors[edge]]
            met[met_count] = group
            met_count += pull[group] == 0
            pull[group] += weights[edge]
        group_volume[own] -= volume[vertex]
        cost = price * volume[vertex]
        best_gain = pull[own] - cost * group_volume[own] + _STRICTLY * volume[vertex]
        for slot in range(met_count):
            group = met[slot]
            gain, pull[group] = pull[group] - cost * group_volume[group], 0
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
    price: float,
    order: np.ndarray,
    parts: np.ndarray,
    part_volume: np.ndarray,
    pull: np.ndarray,
    met: np.ndarray,
) -> None:
    """Grow connected parts inside each group: each vertex that is still alone joins its best one."""
    for vertex in order:
        if part_volume[vertex] != volume[vertex]:
            continue
        met_count = 0
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            if labels[neighbors[edge]] == labels[vertex]:
                part = parts[neighbors[edge]]
                met[met_count] = part
                met_count += pull[part] == 0
                pull[part] += weights[edge]
        best, best_gain = vertex, 0.0
        for slot in range(met_count):
            part = met[slot]
            gain, pull[part] = pull[part] - price * volume[vertex] * part_volume[part], 0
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
