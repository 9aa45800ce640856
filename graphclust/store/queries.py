"""Users' own SQL, on a read-only connection."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from graphclust.model.errors import InputError, brief
from graphclust.store.connection import Store, first_line

Answer = TypeVar("Answer")
Parameters = Sequence[Any] | Mapping[str, Any] | None

_WORD = re.compile(rb"\w*")
_WRITES_A_FILE = re.compile(rb"\bcopy\b.* to\b|\bexport database\b")


def refuse_writing(query: str) -> None:
    """Even on a read-only connection, COPY and EXPORT overwrite any file, the database and its inputs included.

    A COPY may sit inside WITH or EXPLAIN, so this goes by the keywords and not by the type of the statement.
    """
    if not isinstance(query, str) or re.search("[\ud800-\udfff]", query):
        raise InputError(f"A query must be text, not {brief(query)}.")
    text = query.encode().lower()
    starts = [start for start, kind in duckdb.tokenize(query) if kind == duckdb.token_type.keyword]
    if _WRITES_A_FILE.search(b" ".join(word[0] for start in starts if (word := _WORD.match(text, start)))):
        raise InputError("A query cannot write files; to save its answer, use `graphclust sql QUERY --out FILE`.")


def ask(store: Store, query: str, parameters: Parameters, fetch: Callable[[Any], Answer]) -> Answer:
    """Run a query, and hand its relation to `fetch` while the connection is open."""
    refuse_writing(query)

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
    refuse_writing(query)
    try:
        with duckdb.connect(
            config={"autoinstall_known_extensions": False, "python_enable_replacements": False}
        ) as connection:
            return connection.sql(query, params=parameters).to_arrow_table()
    except duckdb.Error as error:
        raise InputError(f"The query failed: {first_line(error)}") from None
