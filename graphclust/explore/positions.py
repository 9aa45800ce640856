"""Where each document stands on the map, and which of them are drawn."""

from contextlib import suppress

import numpy as np

from graphclust.graph.layout import layout
from graphclust.model.errors import StoreError
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.ragged import offsets_of
from graphclust.store import layouts
from graphclust.store.connection import Store

_GOLDEN = (np.sqrt(5) - 1) / 2
_WAIT_TO_STORE = 2.0


def document_places(graph: Graph, store: Store | None) -> np.ndarray:
    """(x, y) for each row."""
    return _with_copies_apart(_stored_layout(graph, store) if store else layout(graph), graph.items)


def _stored_layout(graph: Graph, store: Store) -> np.ndarray:
    with store.reading() as connection:
        places = layouts.load_layout(connection, graph.key)
    if places is None:
        places = layout(graph)
        # A file that is read-only or busy costs only the time to lay the same map out again.
        with suppress(StoreError), Store(store.path, _WAIT_TO_STORE).writing() as connection:
            layouts.save_layout(connection, graph.key, places)
    return places


def _with_copies_apart(places: np.ndarray, items: Items) -> np.ndarray:
    """Copies share a vertex, so they stand round it like the seeds of a sunflower."""
    turn = _place_in_group(items.vertex, items.rows_by_vertex)
    spacing = 0.2 * np.ptp(places) / np.sqrt(len(places))
    radius, angle = spacing * np.sqrt(turn / np.maximum(items.copies[items.vertex] / 25, 1)), 2 * np.pi * _GOLDEN * turn
    return (places[items.vertex] + (radius * [np.cos(angle), np.sin(angle)]).T).astype(np.float32)


def _place_in_group(groups: np.ndarray, order: np.ndarray) -> np.ndarray:
    place = np.empty(len(groups), np.int64)
    place[order] = np.arange(len(groups)) - offsets_of(np.bincount(groups))[groups[order]]
    return place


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


def inside(places: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """The rows inside a polygon: those from which a ray to the left crosses it an odd number of times."""
    rows = np.flatnonzero(((places >= outline.min(axis=0)) & (places <= outline.max(axis=0))).all(axis=1))
    (x, y), odd = places[rows].T.copy(), np.zeros(len(rows), bool)
    for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x > x0 + (y - y0) * ((x1 - x0) / (y1 - y0)))
    return rows[odd]
