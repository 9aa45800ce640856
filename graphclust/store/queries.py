"""Users' own SQL, on a read-only connection."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from graphclust.core.errors import InputError
from graphclust.store.connection import Store, first_line

Answer = TypeVar("Answer")
Parameters = Sequence[Any] | Mapping[str, Any] | None


def ask(store: Store, query: str, parameters: Parameters, fetch: Callable[[Any], Answer]) -> Answer:
    """Run a query, and hand its relation to `fetch` while the connection is open."""

    def answer() -> Answer:
        relation = connection.sql(query, params=parameters)
        return fetch(connection.sql("SELECT true AS done") if relation is None else relation)

    # On another thread, since the one that runs a long query often does not notice Ctrl-C.
    with store.reading() as connection, ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(answer).result()
        except KeyboardInterrupt:
            connection.interrupt()
            raise
        except duckdb.Error as error:
            raise InputError(f"The query failed: {first_line(error)}") from None


def ask_files(query: str, parameters: Parameters) -> pa.Table:
    """Run a query that needs no database, such as one over a Parquet file."""
    try:
        with duckdb.connect(
            config={"autoinstall_known_extensions": False, "python_enable_replacements": False}
        ) as connection:
            return connection.sql(query, params=parameters).to_arrow_table()
    except duckdb.Error as error:
        raise InputError(f"The query failed: {first_line(error)}") from None
