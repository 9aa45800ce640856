"""Documents in the database. The same input is stored once."""

import json
from collections.abc import Sequence
from numbers import Integral

import numpy as np
import pyarrow as pa

from graphclust.model.documents import Documents
from graphclust.model.items import Items
from graphclust.model.keys import key_of, key_of_arrays
from graphclust.store.embeddings import load_given_vectors, save_embeddings
from graphclust.store.graphs import find_graph, load_graph
from graphclust.store.numbering import StoredCollection
from graphclust.store.tables import Connection, batches, insert, insert_row, now, record, select, single, take_ids
from graphclust.text.embeddings import Embeddings

_NUMBERED = {"id_type": "integer"}


def find_collection(connection: Connection, collection_id: int, items: Items) -> StoredCollection:
    numbers = connection.execute(
        "SELECT content_id, first_doc_id, first_vertex_id FROM collections JOIN contents USING (content_id) "
        "WHERE collection_id = ?",
        [collection_id],
    ).fetchall()[0]
    return StoredCollection(collection_id, numbers[0], numbers[1], numbers[2], items)


def collection_id_of(connection: Connection, documents: Documents, key: str | None = None) -> int | None:
    """The collection with the same rows, under the same name and with the same roles of its columns."""
    query = "SELECT collection_id FROM collections WHERE key = ? AND name = ? AND roles::VARCHAR = ?"
    key = key or _key_of_rows(documents, _as_bytes(documents.columns))
    return single(connection, query, key, documents.name, _roles_of(documents))


def _key_of_rows(documents: Documents, columns: bytes) -> str:
    layout = key_of_arrays(documents.items.vertex, columns)
    return key_of(documents.content_key, layout, documents.ids, _classes_of(documents))


def _roles_of(documents: Documents) -> str:
    """Ids are stored as text, so a graph whose vertices are whole numbers says so here."""
    is_numbered = documents.graph and all(
        isinstance(name, Integral) and not isinstance(name, bool) for name in documents.items.names
    )
    return json.dumps(_NUMBERED if is_numbered else documents.roles)


def _classes_of(documents: Documents) -> Sequence[tuple[str, ...]] | None:
    return documents.classes if documents.classes and any(documents.classes) else None


def save_collection(connection: Connection, documents: Documents, parent_id: int | None = None) -> StoredCollection:
    items, columns = documents.items, _as_bytes(documents.columns)
    classes, key = _classes_of(documents), _key_of_rows(documents, columns)
    collection_id = collection_id_of(connection, documents, key)
    if collection_id is not None:
        return find_collection(connection, collection_id, items)

    collection_id, first_doc_id = (
        take_ids(connection, "collection"),
        take_ids(connection, "document", len(items)),
    )
    insert_row(
        connection,
        "collections",
        collection_id=collection_id,
        key=key,
        content_id=_save_content(connection, documents, first_doc_id),
        parent_id=parent_id,
        name=documents.name,
        document_count=len(items),
        first_doc_id=first_doc_id,
        roles=_roles_of(documents),
        has_ids=documents.ids is not None,
        is_search_result=documents.is_search_result,
        created_at=now(),
    )
    stored = find_collection(connection, collection_id, items)
    rows = {
        "doc_id": stored.doc_ids,
        "vertex_id": stored.first_vertex_id + items.vertex,
        "row_number": np.arange(len(items)),
        "id": documents.ids or np.arange(len(items)),
        "classes": pa.array(classes or [()] * len(items), pa.list_(pa.string())),
    }
    if documents.columns is not None:
        rows["columns"] = _as_json(connection, documents.columns)
        insert_row(connection, "collection_columns", collection_id=collection_id, arrow=columns)
    insert(connection, "collection_documents", rows, collection_id=collection_id)
    return stored


def _save_content(connection: Connection, documents: Documents, first_vertex_id: int) -> int:
    content_id = single(connection, "SELECT content_id FROM contents WHERE key = ?", documents.content_key)
    if content_id is None:
        content_id, count = take_ids(connection, "content"), documents.items.vertex_count
        insert_row(
            connection,
            "contents",
            content_id=content_id,
            key=documents.content_key,
            first_vertex_id=first_vertex_id,
            vertex_count=count,
        )
        for batch in batches(count):
            # Encoded here, or Arrow would leave a UTF-8 copy on each string that goes beyond ASCII.
            texts = pa.array(map(str.encode, documents.vertex_texts[batch]), pa.large_binary()).view(pa.large_string())
            vertices = {"vertex_id": first_vertex_id + batch.start + np.arange(len(texts)), "text": texts}
            if documents.vertex_structures is not None:
                vertices["structure"] = pa.array(documents.vertex_structures[batch], pa.large_string())
            insert(connection, "vertices", vertices, content_id=content_id)
        if documents.vectors is not None:
            given = Embeddings(documents.vectors[documents.items.first_row])
            save_embeddings(connection, content_id, first_vertex_id, given)
    return content_id


def load_documents(connection: Connection, collection_id: int) -> Documents:
    about = record(connection, "FROM collections WHERE collection_id = ?", collection_id) or {}
    rows = select(
        connection,
        "SELECT id, text, structure, classes, vertex_id FROM documents WHERE collection_id = ? ORDER BY row_number",
        collection_id,
    )
    classes = list(map(tuple, rows["classes"].to_pylist()))
    columns = single(connection, "SELECT arrow FROM collection_columns WHERE collection_id = ?", collection_id)
    ids = rows["id"].to_pylist() if about["has_ids"] else None
    # A collection that is only a graph has that graph's key.
    graph_id = find_graph(
        connection, single(connection, "SELECT key FROM contents WHERE content_id = ?", about["content_id"])
    )
    graph, roles = None, json.loads(about["roles"])
    if graph_id is not None and ids:
        vertex = rows["vertex_id"].to_numpy()
        names = list(map(int, ids)) if roles == _NUMBERED else ids
        graph = load_graph(connection, graph_id, Items(names, vertex - vertex.min(), int(np.ptp(vertex)) + 1))
    return Documents(
        texts=rows["text"].to_pylist(),
        structures=None if rows["structure"].null_count else rows["structure"].to_pylist(),
        vectors=load_given_vectors(connection, about["content_id"], rows["vertex_id"].to_numpy()),
        ids=ids,
        graph=graph,
        classes=classes if any(classes) else None,
        columns=None if columns is None else pa.ipc.open_stream(columns).read_all(),
        name=about["name"],
        roles=None if graph else roles,
        is_search_result=about["is_search_result"],
    )


def _as_bytes(columns: pa.Table | None) -> bytes:
    if columns is None:
        return b""
    columns = columns.replace_schema_metadata().combine_chunks()
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, columns.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(columns)
    return sink.getvalue().to_pybytes()


def _as_json(connection: Connection, columns: pa.Table) -> pa.ChunkedArray:
    # The user's column names travel as parameters, never as SQL.
    aliases = [f"c{index}" for index in range(columns.num_columns)]
    connection.register("own_columns", columns.rename_columns(aliases))
    pairs = ", ".join(f"?, {alias}" for alias in aliases)
    encoded = select(connection, f"SELECT json_object({pairs})::VARCHAR FROM own_columns", *columns.column_names)
    connection.unregister("own_columns")
    return encoded.column(0)
