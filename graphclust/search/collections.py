"""The stored documents that a search goes through."""

import json
import threading
from collections import OrderedDict
from typing import Any

from graphclust.corpus import Corpus
from graphclust.model.errors import InputError
from graphclust.store.artifacts import StoreShelf
from graphclust.store.collections import load_documents
from graphclust.store.connection import Store
from graphclust.store.tables import record

_COLLECTIONS_KEPT = 2

# A collection's key is a digest of all that it holds, so an entry can go unused but never out of date.
_recent: OrderedDict[tuple[Any, ...], Corpus] = OrderedDict()
_recent_lock = threading.Lock()


def searched_corpus(store: Store, run_id: int | None) -> tuple[int, Corpus]:
    """A run's id, and its documents under its options. By default the latest run that is not of search results."""
    with store.reading() as connection:
        run = record(
            connection,
            "SELECT run_id, collection_id, key, options FROM runs JOIN collections USING (collection_id) "
            "WHERE run_id = $1 OR $1 IS NULL "
            "ORDER BY is_search_result, (run_id IN (SELECT run_id FROM study_runs)) IS TRUE, run_id DESC LIMIT 1",
            run_id,
        )
    if run is None:
        raise InputError(f"There is no run {'to search' if run_id is None else run_id} in {store.path.name}.")
    with _recent_lock:
        key = (store.path, run["key"])
        if key not in _recent:
            with store.reading() as connection:
                documents = load_documents(connection, run["collection_id"])
            _recent[key] = Corpus(documents, shelf=StoreShelf(store))
        _recent.move_to_end(key)
        if len(_recent) > _COLLECTIONS_KEPT:
            _recent.popitem(last=False)
        return run["run_id"], _recent[key].variant(**json.loads(run["options"]) | {"vocabulary": None})
