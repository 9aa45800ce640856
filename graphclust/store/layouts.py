"""Maps in the database, one for each graph."""

import numpy as np

from graphclust.graph.layout import LAYOUT_VERSION
from graphclust.store.graphs import find_graph
from graphclust.store.tables import Connection, insert, single


def load_layout(connection: Connection, graph_key: str | None) -> np.ndarray | None:
    found = connection.execute(
        "SELECT x, y FROM layouts WHERE graph_id = ? AND version = ? ORDER BY vertex_id",
        [find_graph(connection, graph_key), LAYOUT_VERSION],
    ).fetchnumpy()
    return np.column_stack([found["x"], found["y"]]) if len(found["x"]) else None


def save_layout(connection: Connection, graph_key: str | None, positions: np.ndarray) -> None:
    """Replaces any that the graph has. A graph that is not stored gets none."""
    graph_id = find_graph(connection, graph_key)
    if graph_id is None:
        return
    query = "SELECT first_vertex_id FROM graphs JOIN contents USING (content_id) WHERE graph_id = ?"
    vertex_ids = single(connection, query, graph_id) + np.arange(len(positions))
    connection.execute("DELETE FROM layouts WHERE graph_id = ?", [graph_id])
    rows = {"vertex_id": vertex_ids, "x": positions[:, 0], "y": positions[:, 1]}
    insert(connection, "layouts", rows, graph_id=graph_id, version=LAYOUT_VERSION)
