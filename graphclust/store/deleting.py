"""Remove runs, and whatever only they needed.

No list of tables is kept here. A table whose first column is a new `<thing>_id` holds those things, and every
other row with that column belongs to one of them and goes when it goes. Users' own tables are never touched.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphclust.core.errors import InputError
from graphclust.store import schema
from graphclust.store.tables import Connection, select, single


@dataclass(frozen=True)
class Deletion:
    """The ids of what goes."""

    runs: list[int]
    collections: list[int]
    graphs: list[int]
    document_count: int


def plan(connection: Connection, run_ids: Sequence[int]) -> Deletion:
    runs = select(connection, "SELECT run_id, collection_id, graph_id, score_graph_id FROM runs").to_pylist()
    chosen = set(run_ids)
    for missing in sorted(chosen - {run["run_id"] for run in runs}):
        raise InputError(f"There is no run {missing}, so nothing was deleted.")

    def only_theirs(*columns: str) -> list[int]:
        theirs = {run[column] for run in runs for column in columns if run["run_id"] in chosen}
        needed = {run[column] for run in runs for column in columns if run["run_id"] not in chosen}
        return sorted(theirs - needed - {None})

    collections = only_theirs("collection_id")
    documents = single(connection, "SELECT sum(document_count) FROM collections WHERE collection_id IN ?", collections)
    return Deletion(sorted(chosen), collections, only_theirs("graph_id", "score_graph_id"), documents or 0)


def delete(connection: Connection, run_ids: Sequence[int]) -> Deletion:
    going = plan(connection, run_ids)
    for table, column, ids in (
        ("runs", "run_id", going.runs),
        ("collections", "collection_id", going.collections),
        ("graphs", "graph_id", going.graphs),
    ):
        connection.execute(f"DELETE FROM {table} WHERE {column} IN ?", [ids])
    connection.execute("UPDATE runs SET parent_id = NULL WHERE parent_id IN ?", [going.runs])
    connection.execute("UPDATE collections SET parent_id = NULL WHERE parent_id IN ?", [going.collections])
    connection.execute("DELETE FROM contents WHERE content_id NOT IN (SELECT content_id FROM collections)")
    owned = list(ownerships(connection))
    while sum(single(connection, f"DELETE {_orphans(*each)}") for each in owned):
        pass
    return going


def ownerships(connection: Connection) -> Iterator[tuple[str, str, str]]:
    """(table, column, owner) wherever the column says to which row of the owner's table a row belongs."""
    query = (
        "SELECT table_name, list(column_name ORDER BY column_index) FROM duckdb_columns() "
        "WHERE schema_name = 'main' AND NOT internal GROUP BY ALL"
    )
    columns = dict(connection.execute(query).fetchall())
    tables = [table for table in schema.table_names() if table in columns]
    owners: dict[str, str] = {}
    for table in tables:
        if columns[table][0].endswith("_id"):
            owners.setdefault(columns[table][0], table)
    for table in tables:
        yield from ((table, column, owners[column]) for column in columns[table] if owners.get(column, table) != table)


def _orphans(table: str, column: str, owner: str) -> str:
    return f"FROM {table} WHERE {column} IS NOT NULL AND {column} NOT IN (SELECT {column} FROM {owner})"
