"""Graphs as edge tables."""

import json
from typing import Any

from scipy import sparse

from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.keys import key_of, key_of_arrays
from graphclust.store.numbering import StoredCollection
from graphclust.store.tables import Connection, batches, insert, insert_row, record, single, take_ids


def find_graph(connection: Connection, key: str | None) -> int | None:
    return single(connection, "SELECT graph_id FROM graphs WHERE key = ?", key)


def save_graph(connection: Connection, stored: StoredCollection, graph: Graph) -> int:
    key = graph.key or key_of(stored.content_id, key_of_arrays(*graph.edges))
    graph_id = find_graph(connection, key)
    if graph_id is None:
        graph_id = take_ids(connection, "graph")
        insert_row(
            connection,
            "graphs",
            graph_id=graph_id,
            key=key,
            content_id=stored.content_id,
            parameters=json.dumps(dict(graph.parameters)),
            vertex_count=graph.vertex_count,
            edge_count=graph.edge_count,
            complete_from=graph.complete_from,
        )
        for batch in batches(graph.vertex_count):
            edges = sparse.triu(graph.adjacency[batch], batch.start + 1, "coo")
            first = stored.first_vertex_id
            rows = {"source": edges.row + first + batch.start, "target": edges.col + first, "weight": edges.data}
            insert(connection, "edges", rows, graph_id=graph_id)
    return graph_id


def load_graph(connection: Connection, graph_id: int, items: Items) -> Graph:
    about: Any = record(
        connection,
        "SELECT graphs.*, first_vertex_id FROM graphs JOIN contents USING (content_id) WHERE graph_id = ?",
        graph_id,
    )
    edges = connection.execute("SELECT source, target, weight FROM edges WHERE graph_id = ?", [graph_id]).fetchnumpy()
    first = about["first_vertex_id"]
    return Graph.from_edges(
        items,
        edges["source"] - first,
        edges["target"] - first,
        edges["weight"],
        parameters=json.loads(about["parameters"]),
        complete_from=about["complete_from"],
        key=about["key"],
    )


def key_and_parameters(connection: Connection, graph_id: int) -> tuple[str, dict[str, Any]]:
    about: Any = record(connection, "SELECT key, parameters FROM graphs WHERE graph_id = ?", graph_id)
    return about["key"], json.loads(about["parameters"])


def collection_of_graph(connection: Connection, graph_id: int) -> int | None:
    """The first collection with this graph's content. Its ids name the vertices."""
    return single(
        connection,
        "SELECT min(collection_id) FROM collections JOIN graphs USING (content_id) WHERE graph_id = ?",
        graph_id,
    )
