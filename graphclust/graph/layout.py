"""A map of a graph: two coordinates for each vertex, with neighbours close together.

A multilevel force-directed layout. The graph is coarsened again and again, the smallest starts at random, and each
layout starts the next finer one. Attraction is by edge sampling and repulsion by negative sampling, as in LargeVis
and UMAP, so an epoch takes linear time. Updates are synchronous: an epoch reads only the coordinates of the one
before, so the number of threads cannot change the map.
"""

from functools import partial

import numpy as np
from scipy import sparse

from graphclust.model.graph import Graph
from graphclust.model.ragged import best_in_each
from graphclust.runtime import progress
from graphclust.runtime.kernels import in_parallel, kernel

# Raise this when the same graph would give another map, so that stored ones are not reused.
LAYOUT_VERSION = 1

_SLOTS = 32  # Each vertex's neighbours share this many slots, by weight.
_EDGE_SAMPLES = 8  # for each vertex in an epoch
_NEGATIVE_SAMPLES = 4  # for each edge sample
_RANK_OFFSET = 5.0  # A vertex's r-th strongest edge weighs 1 / (r + this)^2.
_LEARNING_RATE = 1.5  # of the first epoch; it falls to 0
_GRAVITY = 0.0003  # Keeps small components from drifting off and leaving the rest a dot.
_EPOCHS = 120
_MIN_VERTICES = 12  # Coarsening stops at this many vertices.
_BLOCK = 8192  # vertices in a thread's task


def layout(graph: Graph, seed: int = 0) -> np.ndarray:
    """(x, y) for each vertex, centred and wider than high. Vertices with no edge stand in rows under the rest."""
    linked = np.diff(graph.adjacency.indptr) > 0
    xy = np.zeros((graph.vertex_count, 2), np.float32)
    if linked.any():
        with progress.step("Laying out the map"):
            adjacency = graph.adjacency if linked.all() else graph.adjacency[linked][:, linked]
            xy[linked] = _upright(_multilevel(_by_rank(adjacency), np.random.default_rng(seed)))
    xy[~linked] = _rows_under(xy[linked], int((~linked).sum()))
    return xy


def _by_rank(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Weights from ranks, so that dense and sparse regions, and any scale of weights, are treated alike."""
    weights = _rank_weights(adjacency.indptr.astype(np.int64), adjacency.data)
    directed = sparse.csr_array((weights, adjacency.indices, adjacency.indptr), adjacency.shape)
    return directed + directed.T


def _multilevel(weights: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
    count = weights.shape[0]
    group = _groups(weights)
    group_count = int(group.max()) + 1
    if count <= _MIN_VERTICES or group_count > 0.9 * count:
        start = random.normal(size=(count, 2))
    else:
        joined = sparse.csr_array((np.ones(count, np.float32), (np.arange(count), group)))
        coarse = joined.T.tocsr() @ weights @ joined
        coarse = sparse.triu(coarse, 1, "csr") + sparse.tril(coarse, -1, "csr")
        start = _multilevel(coarse, random)[group] + random.normal(scale=0.1, size=(count, 2))
    return _optimize(start.astype(np.float32), weights, random)


def _groups(weights: sparse.csr_array) -> np.ndarray:
    """Heavy-edge coarsening: each vertex joins its heaviest neighbour, relative to that neighbour's degree."""
    count = weights.shape[0]
    source = np.repeat(np.arange(count), np.diff(weights.indptr))
    best = best_in_each(source, weights.data / weights.sum(axis=1)[weights.indices], count)
    best = best[best >= 0]
    chosen = sparse.csr_array((np.ones(len(best)), (source[best], weights.indices[best])), weights.shape)
    from scipy.sparse.csgraph import connected_components  # Slow to import.

    return connected_components(chosen, directed=False)[1]


def _optimize(xy: np.ndarray, weights: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
    count = len(xy)
    slots = _fill_slots(weights.indptr.astype(np.int64), weights.indices.astype(np.int32), weights.data)
    shuffled = np.resize(random.permutation(count), count + _EDGE_SAMPLES * _NEGATIVE_SAMPLES)
    for epoch in range(_EPOCHS):
        moved, rate = np.empty_like(xy), _LEARNING_RATE * (1 - epoch / _EPOCHS) ** 2
        work = partial(_epoch, xy, xy.take(shuffled, 0), moved, slots, epoch, int(random.integers(count)), rate)
        in_parallel(work, range(0, count, _BLOCK))
        xy = moved
    return xy


def _upright(xy: np.ndarray) -> np.ndarray:
    """Rotated so that the first principal axis lies across the screen."""
    x, y = (xy - xy.mean(axis=0, dtype=np.float64)).T
    angle = 0.5 * np.arctan2(2 * np.mean(x * y), np.mean(x * x) - np.mean(y * y))
    return np.column_stack([x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)])


def _rows_under(others: np.ndarray, count: int) -> np.ndarray:
    (left, bottom), right = (others.min(axis=0), others[:, 0].max()) if len(others) else ((0, 0), 1)
    across = max(20, int(4 * np.sqrt(count))) if len(others) else int(np.sqrt(count)) + 1
    step = max(right - left, 1) / across
    down, along = np.divmod(np.arange(count), across)
    return np.column_stack([left + step * along, bottom - 0.05 * (right - left) - step * down])


@kernel
def _rank_weights(indptr: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Equal weights share a rank, and so do all beyond the strongest few, which weigh next to nothing."""
    ranked, strongest = np.empty(len(weights), np.float32), np.empty(2 * _SLOTS)
    for vertex in range(len(indptr) - 1):
        strongest[:] = 0
        for weight in weights[indptr[vertex] : indptr[vertex + 1]]:
            for rank in range(len(strongest)):
                weight, strongest[rank] = min(weight, strongest[rank]), max(weight, strongest[rank])
        for edge in range(indptr[vertex], indptr[vertex + 1]):
            rank = 0
            for weight in strongest:
                rank += weight > weights[edge]
            ranked[edge] = (rank + _RANK_OFFSET) ** -2 / (1 + 100 * (rank == len(strongest)))
    return ranked


@kernel
def _fill_slots(indptr: np.ndarray, neighbors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Systematic sampling: a neighbour gets its share of the slots, give or take one."""
    slots = np.empty((len(indptr) - 1, _SLOTS), np.int32)
    for vertex in range(len(slots)):
        edge, end = indptr[vertex], indptr[vertex + 1]
        total = passed = 0.0
        for each in range(edge, end):
            total += weights[each]
        for slot in range(_SLOTS):
            while edge < end - 1 and passed + weights[edge] < total * (slot + 0.5) / _SLOTS:
                passed += weights[edge]
                edge += 1
            slots[vertex, slot] = neighbors[edge] if edge < end else vertex
    return slots


@kernel
def _epoch(
    xy: np.ndarray,
    shuffled: np.ndarray,
    moved: np.ndarray,
    slots: np.ndarray,
    epoch: int,
    shift: int,
    rate: float,
    first: int,
) -> None:
    """Negative samples are a stretch of `shuffled`, which memory delivers much faster than scattered vertices."""
    count = len(xy)
    for vertex in range(first, min(first + _BLOCK, count)):
        x, y = xy[vertex, 0], xy[vertex, 1]
        negative = (vertex * 7919 + shift) % count
        for sample in range(_EDGE_SAMPLES):
            neighbor = slots[vertex, (epoch * _EDGE_SAMPLES + sample) * 13 % _SLOTS]
            dx, dy = xy[neighbor, 0] - x, xy[neighbor, 1] - y
            force = 1 / (1 + dx * dx + dy * dy)
            step_x, step_y = force * dx - _GRAVITY * x, force * dy - _GRAVITY * y
            for _ in range(_NEGATIVE_SAMPLES):
                dx, dy = x - shuffled[negative, 0], y - shuffled[negative, 1]
                squared = dx * dx + dy * dy
                force = 1 / ((0.05 + squared) * (1 + squared))
                step_x += force * dx
                step_y += force * dy
                negative += 1
            x += rate * step_x
            y += rate * step_y
        moved[vertex, 0], moved[vertex, 1] = x, y
