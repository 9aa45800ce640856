"""Remove runs, and whatever only they needed.

No list of tables is kept here. A table whose first column is a new `<thing>_id` holds those things, and every
other row with that column belongs to one of them and goes when it goes. Users' own tables are never touched.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from graphclust.model.errors import InputError
from graphclust.store import schema
from graphclust.store.tables import Connection, select, single


@dataclass(frozen=True)
class Deletion:
    """The ids of what goes."""

    runs: list[int]
    collections: list[int]
    graphs: list[int]
    document_count: int
    studies: list[int] = field(default_factory=list)
    thinned_studies: list[int] = field(default_factory=list)  # They stay, and lose some of their runs.


def plan(connection: Connection, run_ids: Sequence[int], study_id: int | None = None) -> Deletion:
    """A study takes with it the runs that no other study has."""
    runs = select(connection, "SELECT run_id, collection_id, graph_id, score_graph_id FROM runs").to_pylist()
    chosen = set(run_ids)
    for missing in sorted(chosen - {run["run_id"] for run in runs}):
        raise InputError(f"There is no run {missing}, so nothing was deleted.")

    studies = {
        study: set(own)
        for study, own in connection.execute(
            "SELECT study_id, list(run_id) FROM studies LEFT JOIN study_runs USING (study_id) GROUP BY ALL"
        ).fetchall()
    }
    if study_id is not None:
        if study_id not in studies:
            raise InputError(f"There is no study {study_id}, so nothing was deleted.")
        chosen |= studies.pop(study_id).difference([None], *studies.values())
    touched = {study: own - chosen - {None} for study, own in sorted(studies.items()) if own & chosen}

    def only_theirs(*columns: str) -> list[int]:
        theirs = {run[column] for run in runs for column in columns if run["run_id"] in chosen}
        needed = {run[column] for run in runs for column in columns if run["run_id"] not in chosen}
        return sorted(theirs - needed - {None})

    collections = only_theirs("collection_id")
    documents = single(connection, "SELECT sum(document_count) FROM collections WHERE collection_id IN ?", collections)
    return Deletion(
        runs=sorted(chosen),
        collections=collections,
        graphs=only_theirs("graph_id", "score_graph_id"),
        document_count=documents or 0,
        studies=[study for study, left in touched.items() if not left] + ([] if study_id is None else [study_id]),
        thinned_studies=[study for study, left in touched.items() if left],
    )


def delete(connection: Connection, run_ids: Sequence[int], study_id: int | None = None) -> Deletion:
    going = plan(connection, run_ids, study_id)
    for table, column, ids in (
        ("runs", "run_id", going.runs),
        ("collections", "collection_id", going.collections),
        ("graphs", "graph_id", going.graphs),
        ("studies", "study_id", going.studies),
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
