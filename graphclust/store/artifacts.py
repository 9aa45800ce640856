"""A database as the place where a Corpus looks for earlier work."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from graphclust.model.errors import StoreBusy
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.runtime import progress
from graphclust.store.boilerplate import load_boilerplate
from graphclust.store.connection import Store
from graphclust.store.embeddings import load_embeddings
from graphclust.store.graphs import find_graph, load_graph
from graphclust.store.tables import Connection
from graphclust.store.vocabularies import load_counts
from graphclust.text.boilerplate import Boilerplate
from graphclust.text.counts import TermCounts

Found = TypeVar("Found")


class StoreShelf:
    def __init__(self, store: Store):
        self._store = store
        self._is_filled = store.version() > 0
        self._embedded: dict[str, dict[str, np.ndarray]] = {}

    def counts(self, content_key: str, language: str | None) -> TermCounts | None:
        return self._look_up(lambda connection: load_counts(connection, content_key, language))

    def boilerplate(self, content_key: str, counts: TermCounts) -> Boilerplate | None:
        return self._look_up(lambda connection: load_boilerplate(connection, content_key, counts))

    def embeddings(self, model: str, text_keys: Sequence[str]) -> dict[str, np.ndarray]:
        """Vectors by the keys of their texts. Those that the caller adds are found again before they are stored."""
        known = self._embedded.setdefault(model, {})
        if lacking := [key for key in text_keys if key not in known]:
            known.update(self._look_up(lambda connection: load_embeddings(connection, model, lacking)) or {})
        return known

    def graph(self, key: str, items: Items) -> Graph | None:
        def load(connection: Connection) -> Graph | None:
            graph_id = find_graph(connection, key)
            if graph_id is None:
                return None
            with progress.step(f"Reading stored graph {graph_id}"):
                return load_graph(connection, graph_id, items)

        return self._look_up(load)

    def _look_up(self, load: Callable[[Connection], Found | None]) -> Found | None:
        """A file that stays held counts as empty from then on, so that a run under way is not lost."""
        if self._is_filled:
            try:
                with self._store.reading() as connection:
                    return load(connection)
            except StoreBusy:
                self._is_filled = False
        return None
