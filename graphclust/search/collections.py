"""The stored documents that a search goes through."""

import json
import threading
from collections import OrderedDict
from typing import Any

from graphclust.cache import ArtifactCache
from graphclust.model.errors import InputError
from graphclust.store.artifacts import StoredArtifacts
from graphclust.store.collections import load_documents
from graphclust.store.connection import Store
from graphclust.store.tables import record
from graphclust.text.settings import TextSettings

_COLLECTIONS_KEPT = 2

# A collection's key is a digest of all that it holds, so an entry can go unused but never out of date.
_recent: OrderedDict[tuple[Any, ...], ArtifactCache] = OrderedDict()
_recent_lock = threading.Lock()


def searched_collection(store: Store, run_id: int | None) -> tuple[int, ArtifactCache, TextSettings]:
    """A run's id, documents and settings. By default the latest run that is not of search results."""
    with store.reading() as connection:
        run = record(
            connection,
            "SELECT run_id, collection_id, key, name, roles, options FROM runs JOIN collections USING (collection_id) "
            "WHERE run_id = $1 OR $1 IS NULL "
            "ORDER BY is_search_result, (run_id IN (SELECT run_id FROM study_runs)) IS TRUE, run_id DESC LIMIT 1",
            run_id,
        )
    if run is None:
        raise InputError(f"There is no run {'to search' if run_id is None else run_id} in {store.path.name}.")
    with _recent_lock:
        key = (store.path, run["key"], run["name"], run["roles"])
        if key not in _recent:
            with store.reading() as connection:
                documents = load_documents(connection, run["collection_id"])
            _recent[key] = ArtifactCache(documents, StoredArtifacts(store))
        _recent.move_to_end(key)
        if len(_recent) > _COLLECTIONS_KEPT:
            _recent.popitem(last=False)
        cache = _recent[key]
    return run["run_id"], cache, TextSettings.of(json.loads(run["options"]) | {"vocabulary": None}, cache.documents)
