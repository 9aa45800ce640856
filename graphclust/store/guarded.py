"""SQL that cannot write, touch other files, reach the network or run for ever.

A read-only connection is not enough, since it still reads any file and allows COPY TO. So the query runs in a child
process, on a connection whose settings are locked, and the child is killed at a deadline. Run as a module, this
file is that child.
"""

import json
import os
import subprocess
import sys
import threading
from dataclasses import dataclass

import duckdb
import pyarrow as pa

from graphclust.model.errors import GraphclustError, InputError
from graphclust.store.connection import Store, first_line
from graphclust.store.tables import Connection

DEFAULT_SECONDS = 10.0
DEFAULT_ROWS = 100_000

_MAX_BYTES = 100 * 2**20  # of an answer
_GUARDS = (
    "SET memory_limit = '2GB'",
    "SET temp_directory = ''",  # A query that outgrows its memory fails, and does not fill the disk.
    "SET autoload_known_extensions = false",
    "SET enable_external_access = false",
    "SET lock_configuration = true",
)
_QUESTIONS = ("SELECT", "EXPLAIN", "MULTI")  # A PIVOT is a MULTI.
_REFUSED = 3  # The child's exit status when it has written a message instead of a table.


@dataclass(frozen=True)
class Answer:
    table: pa.Table
    is_complete: bool  # False if rows were left out


def ask_guarded(store: Store, query: str, seconds: float, rows: int) -> Answer:
    with store.reading():  # Waiting for the file, or migrating it, is not the query's time.
        pass
    request = json.dumps({"path": str(store.path), "query": query, "seconds": seconds, "rows": rows})
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__], input=request.encode(), capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"The query was stopped at the time limit of {seconds:g} s.") from None
    if child.returncode == _REFUSED:
        raise InputError(json.loads(child.stdout))
    if child.returncode:
        raise InputError("The query ended with no answer; it may have needed too much memory.")
    table = pa.ipc.open_stream(child.stdout).read_all()
    return Answer(table.replace_schema_metadata(), b"cut" not in (table.schema.metadata or {}))


def _answer(connection: Connection, query: str, rows: int) -> pa.Table:
    for guard in _GUARDS:
        connection.execute(guard)
    try:
        statements = connection.extract_statements(query)
        if len(statements) != 1:
            raise InputError(f"Give one statement at a time; this text has {len(statements)}.")
        if statements[0].type.name not in _QUESTIONS:
            raise InputError("Only queries that read, such as SELECT, can run here.")
        reader = connection.sql(query).to_arrow_reader(1000)
        batches, count, size = [], 0, 0
        for batch in reader:
            count, size = count + batch.num_rows, size + batch.nbytes
            if size > _MAX_BYTES:
                raise InputError(f"The answer is larger than {_MAX_BYTES // 2**20} MB; ask for less.")
            batches.append(batch)
            if count > rows:
                break
    except (duckdb.Error, pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"The query failed: {first_line(error)}") from None
    table = pa.Table.from_batches(batches, reader.schema)
    return table.slice(0, rows).replace_schema_metadata({"cut": "yes"} if count > rows else None)


def _serve(path: str, query: str, seconds: float, rows: int) -> None:
    # If the parent dies, nobody else would stop this process from holding the file.
    watchdog = threading.Timer(seconds + 1, os._exit, [1])
    watchdog.daemon = True
    watchdog.start()
    try:
        with Store(path).reading() as connection:
            table = _answer(connection, query, rows)
    except GraphclustError as error:
        print(json.dumps(str(error)))
        sys.exit(_REFUSED)
    with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as writer:
        writer.write_table(table)


if __name__ == "__main__":
    _serve(**json.load(sys.stdin))
