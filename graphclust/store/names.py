"""Clusters' names: the one part of a stored run that can change."""

from graphclust.store.tables import Connection, single


def load_names(connection: Connection, run_id: int) -> list[list[str]]:
    """For each level, the names in order of cluster."""
    level_count = single(connection, "SELECT level_count FROM runs WHERE run_id = ?", run_id)
    query = "SELECT level, list(name ORDER BY cluster_id) FROM level_clusters WHERE run_id = ? GROUP BY level"
    names = dict(connection.execute(query, [run_id]).fetchall())
    return [names.get(level, []) for level in range(level_count)]


def save_name(connection: Connection, run_id: int, level: int, cluster: int, name: str) -> None:
    connection.execute(
        "UPDATE level_clusters SET name = ? WHERE run_id = ? AND level = ? AND cluster_id = ?",
        [name, run_id, level, cluster],
    )
