"""A user's own table or query, from any DuckDB file. The file is opened read-only."""

from pathlib import Path

import duckdb
import pyarrow as pa

from graphclust.model.errors import InputError
from graphclust.readers import names
from graphclust.store.connection import Store, first_line
from graphclust.store.queries import refuse_writing
from graphclust.store.tables import Connection

_TABLES = """
    SELECT table_schema, table_name FROM information_schema.tables
    WHERE table_catalog = current_database() ORDER BY ALL
"""


def read_user_table(path: Path, table: str | None, query: str | None) -> tuple[pa.Table, str]:
    """The rows, and a name for them. A file with a single table needs neither argument."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    with Store(path).inspecting() as connection:
        name, query = ("the query", query) if query else _whole_table(connection, table, path.name)
        refuse_writing(query)
        try:
            relation = connection.sql(query)
            if relation is None:
                raise InputError("The query returns no rows; give a SELECT.")
            return relation.to_arrow_table(), name
        except duckdb.Error as error:
            raise InputError(f"The query failed: {first_line(error)}") from None


def _whole_table(connection: Connection, wanted: str | None, file: str) -> tuple[str, str]:
    tables = {
        name if schema == "main" else f"{schema}.{name}": (schema, name)
        for schema, name in connection.execute(_TABLES).fetchall()
    }
    if not tables:
        raise InputError(f"There are no tables in {file}.")
    if wanted is None and len(tables) > 1:
        raise InputError(
            f"Say which table of {file} to read, with --table or --sql: it has {names.listing(list(tables))}."
        )
    name = (
        next(iter(tables)) if wanted is None else names.find(wanted.removeprefix("main."), list(tables), file, "table")
    )
    return name, "FROM " + ".".join('"' + part.replace('"', '""') + '"' for part in tables[name])
