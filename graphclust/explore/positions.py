"""Where each document stands on the map, and which of them are drawn."""

import numpy as np

from graphclust.cache import ArtifactCache
from graphclust.graph.layout import layout
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.ragged import offsets_of

_GOLDEN = (np.sqrt(5) - 1) / 2


def document_positions(graph: Graph, cache: ArtifactCache) -> np.ndarray:
    """(x, y) for each row."""
    return cache.memoize((layout, graph.key), lambda: _with_copies_apart(cache.layout(graph, layout), graph.items))


def _with_copies_apart(positions: np.ndarray, items: Items) -> np.ndarray:
    """Copies share a vertex, so they are drawn round it on a golden-angle spiral."""
    turn = _rank_in_group(items.vertex, items.rows_by_vertex)
    spacing = 0.2 * np.ptp(positions) / np.sqrt(len(positions))
    radius, angle = spacing * np.sqrt(turn / np.maximum(items.copies[items.vertex] / 25, 1)), 2 * np.pi * _GOLDEN * turn
    return (positions[items.vertex] + (radius * [np.cos(angle), np.sin(angle)]).T).astype(np.float32)


def _rank_in_group(groups: np.ndarray, order: np.ndarray) -> np.ndarray:
    rank = np.empty(len(groups), np.int64)
    rank[order] = np.arange(len(groups)) - offsets_of(np.bincount(groups))[groups[order]]
    return rank


def drawn_rows(labels: np.ndarray, most: int, favoured: int | None = None) -> np.ndarray:
    """At most `most` rows: the same share of every cluster, but more of a small one and of the favoured one."""
    if len(labels) <= most:
        return np.arange(len(labels))
    turn = np.random.default_rng(0).random(len(labels))
    sizes = np.bincount(labels + 1)
    wanted = np.full(len(sizes), min(20, most / (4 * len(sizes))))
    if favoured is not None and favoured + 1 < len(sizes):
        wanted[favoured + 1] = most / 10
    turn /= np.maximum(wanted / np.maximum(sizes, 1) * len(labels) / most, 1)[labels + 1]
    return np.sort(np.argpartition(turn, most)[:most])


def inside(positions: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """The rows inside a polygon: ray casting, with the even-odd rule."""
    rows = np.flatnonzero(((positions >= outline.min(axis=0)) & (positions <= outline.max(axis=0))).all(axis=1))
    (x, y), odd = positions[rows].T.copy(), np.zeros(len(rows), bool)
    for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x > x0 + (y - y0) * ((x1 - x0) / (y1 - y0)))
    return rows[odd]
