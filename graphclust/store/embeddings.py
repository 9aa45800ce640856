"""Dense vectors in the database. A model's are found again by their text, in whichever collection it was."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from graphclust.store.tables import Connection, insert, lists, select, single
from graphclust.text.embeddings import Embeddings


def save_embeddings(connection: Connection, content_id: int, first_vertex_id: int, embeddings: Embeddings) -> None:
    count, width = embeddings.vectors.shape
    vertex = np.arange(count)
    keys = pa.array(embeddings.text_keys) if embeddings.model else pa.nulls(count, pa.string())
    query = "SELECT list(text_key) FROM embeddings WHERE content_id = ? AND model = ?"
    if stored := single(connection, query, content_id, embeddings.model):
        vertex = np.flatnonzero(~np.isin(embeddings.text_keys, stored))
    rows = {
        "vertex_id": first_vertex_id + vertex,
        "text_key": keys.take(vertex),
        "vector": lists(np.arange(len(vertex) + 1) * width, embeddings.vectors[vertex].ravel()),
    }
    insert(connection, "embeddings", rows, content_id=content_id, model=embeddings.model)


def load_embeddings(connection: Connection, model: str, text_keys: Sequence[str]) -> dict[str, np.ndarray]:
    connection.register("wanted", pa.table({"text_key": text_keys}))
    query = "SELECT text_key, vector FROM embeddings SEMI JOIN wanted USING (text_key) WHERE model = ?"
    rows = select(connection, query, model)
    connection.unregister("wanted")
    return dict(zip(rows["text_key"].to_pylist(), _matrix(rows), strict=True)) if rows.num_rows else {}


def load_given_vectors(connection: Connection, content_id: int, vertex_ids: np.ndarray) -> np.ndarray | None:
    """The vectors that came with the documents, if any did, for these vertices."""
    query = "SELECT vertex_id, vector FROM embeddings WHERE content_id = ? AND model IS NULL ORDER BY vertex_id"
    rows = select(connection, query, content_id)
    return _matrix(rows)[vertex_ids - rows["vertex_id"][0].as_py()] if rows.num_rows else None


def _matrix(rows: pa.Table) -> np.ndarray:
    return np.concatenate([np.array(chunk.flatten()) for chunk in rows["vector"].chunks]).reshape(rows.num_rows, -1)
