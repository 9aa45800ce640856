"""Earlier work in a database: counts, embeddings, graphs and maps."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np

from graphclust.model.errors import StoreBusy, StoreError
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.runtime import progress
from graphclust.store import layouts
from graphclust.store.connection import NoDatabase, Store
from graphclust.store.embeddings import load_embeddings
from graphclust.store.graphs import find_graph, load_graph
from graphclust.store.tables import Connection
from graphclust.store.vocabularies import load_counts
from graphclust.text.corpus import CorpusCounts

Found = TypeVar("Found")

_SECONDS_TO_WAIT_FOR_A_LAYOUT = 2.0


class StoredArtifacts:
    def __init__(self, store: Store):
        self._store = store
        self._is_usable = True

    def counts(self, content_key: str, language: str | None) -> CorpusCounts | None:
        return self._look_up(lambda connection: load_counts(connection, content_key, language))

    def embeddings(self, model: str, text_keys: Sequence[str]) -> dict[str, np.ndarray]:
        return self._look_up(lambda connection: load_embeddings(connection, model, text_keys)) or {}

    def graph(self, key: str, items: Items) -> Graph | None:
        def load(connection: Connection) -> Graph | None:
            graph_id = find_graph(connection, key)
            if graph_id is None:
                return None
            with progress.step(f"Reading stored graph {graph_id}"):
                return load_graph(connection, graph_id, items)

        return self._look_up(load)

    def layout(self, graph_key: str | None) -> np.ndarray | None:
        return self._look_up(lambda connection: layouts.load_layout(connection, graph_key))

    def save_layout(self, graph_key: str | None, positions: np.ndarray) -> None:
        """A file that is read-only or busy costs only the time to lay the same map out again."""
        if self._store.path.exists():
            with suppress(StoreError), Store(self._store.path, _SECONDS_TO_WAIT_FOR_A_LAYOUT).writing() as connection:
                layouts.save_layout(connection, graph_key, positions)

    def _look_up(self, load: Callable[[Connection], Found | None]) -> Found | None:
        """A file that stays held counts as empty from then on, so that a run under way is not lost."""
        if self._is_usable:
            try:
                with self._store.reading() as connection:
                    return load(connection)
            except StoreBusy:
                self._is_usable = False
            except NoDatabase:
                pass
        return None
