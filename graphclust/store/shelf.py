"""A database as the place where a Corpus looks for earlier work."""

from graphclust.core import progress
from graphclust.core.items import Items
from graphclust.features.counts import TermCounts
from graphclust.graph.graph import Graph
from graphclust.store.connection import Store
from graphclust.store.graphs import find_graph, load_graph
from graphclust.store.vocabularies import load_counts


class StoreShelf:
    def __init__(self, store: Store):
        self._store = store
        self._is_filled = store.version() > 0

    def counts(self, content_key: str, language: str | None) -> TermCounts | None:
        if not self._is_filled:
            return None
        with self._store.reading() as connection:
            return load_counts(connection, content_key, language)

    def graph(self, key: str, items: Items) -> Graph | None:
        if not self._is_filled:
            return None
        with self._store.reading() as connection:
            graph_id = find_graph(connection, key)
            if graph_id is None:
                return None
            with progress.step(f"Reading stored graph {graph_id}"):
                return load_graph(connection, graph_id, items)
