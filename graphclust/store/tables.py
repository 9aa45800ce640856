"""Moving columns in and out of tables."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

Connection = duckdb.DuckDBPyConnection

_ROW_GROUP = 122_880


def single(connection: Connection, query: str, *parameters: Any) -> Any:
    """The first value that a query gives, or None."""
    rows = connection.execute(query, list(parameters)).fetchall()
    return rows[0][0] if rows else None


def record(connection: Connection, query: str, *parameters: Any) -> dict[str, Any] | None:
    """The first row that a query gives, by column name, or None."""
    result = connection.execute(query, list(parameters))
    names = [column[0] for column in result.description]
    rows = result.fetchall()
    return dict(zip(names, rows[0], strict=True)) if rows else None


def select(connection: Connection, query: str, *parameters: Any) -> pa.Table:
    return connection.sql(query, params=list(parameters)).to_arrow_table()


def insert(connection: Connection, table: str, columns: Mapping[str, Any] | pa.Table, **same_in_all: Any) -> None:
    """Append columns by name, each row also getting the values in `same_in_all`."""
    incoming = pa.table(columns)
    if not incoming.num_rows:
        return
    constants = "".join(f", ? AS {name}" for name in same_in_all)
    connection.register("incoming", incoming)
    connection.execute(f"INSERT INTO {table} BY NAME SELECT *{constants} FROM incoming", [*same_in_all.values()])
    connection.unregister("incoming")


def batches(count: int) -> list[slice]:
    """One of DuckDB's row groups each, for rows that are too bulky to convert all at once."""
    return [slice(start, start + _ROW_GROUP) for start in range(0, count, _ROW_GROUP)]


def insert_row(connection: Connection, table: str, **values: Any) -> None:
    slots = ", ".join("?" * len(values))
    connection.execute(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({slots})", [*values.values()])


def take_ids(connection: Connection, kind: str, count: int = 1) -> int:
    """The first of `count` new ids."""
    first = single(connection, "SELECT next_id FROM id_counters WHERE kind = ?", kind)
    connection.execute("UPDATE id_counters SET next_id = ? WHERE kind = ?", [first + count, kind])
    return first


def lists(offsets: np.ndarray, values: np.ndarray) -> pa.Array:
    return pa.LargeListArray.from_arrays(offsets.astype(np.int64), values)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
