"""Clusters' names and summaries: the one part of a stored run that can change."""

from collections.abc import Mapping

from graphclust.model.names import USER, Name, Place
from graphclust.store.tables import Connection


def load_names(connection: Connection, run_id: int) -> dict[Place, Name]:
    query = "SELECT level, cluster_id, name, summary, named_by FROM level_clusters WHERE run_id = ?"
    return {(level, number): Name(*rest) for level, number, *rest in connection.execute(query, [run_id]).fetchall()}


def save_names(connection: Connection, run_id: int, names: Mapping[Place, Name]) -> None:
    """Only a user's name replaces a user's name, even one that was given while a namer was at work."""
    if not names:
        return
    rows = [{"level": level, "cluster_id": number, **name._asdict()} for (level, number), name in names.items()]
    connection.execute(
        "UPDATE level_clusters AS old SET name = given.name, summary = given.summary, named_by = given.named_by "
        "FROM (SELECT unnest($rows, recursive := true)) AS given "
        "WHERE old.run_id = $run AND old.level = given.level AND old.cluster_id = given.cluster_id "
        "AND (given.named_by = $user OR old.named_by IS DISTINCT FROM $user)",
        {"rows": rows, "run": run_id, "user": USER},
    )
