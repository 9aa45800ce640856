"""Short-lived connections to one database file.

Between processes only readers can share a DuckDB file, and a clash fails at once. So a connection is held for
one operation, nothing is computed while it is open, and a locked file is tried again until a deadline.
"""

import glob
import os
import random
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from graphclust.core import progress
from graphclust.core.errors import StoreError
from graphclust.store import schema
from graphclust.store.tables import Connection

DEFAULT_PATH = "graphclust.duckdb"
DEFAULT_WAIT_SECONDS = 60.0

_SETTINGS = {
    "storage_compatibility_version": "v1.4.0",  # So that DuckDB 1.x clients can open the file too.
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,  # Or a query could read our variables as tables.
}

# Within a process, one file cannot be open both for reading and for writing.
_locks: dict[Path, threading.Lock] = {}


class Store:
    def __init__(self, path: str | os.PathLike[str] | None = None, wait: float = DEFAULT_WAIT_SECONDS):
        self.path = Path(path or os.environ.get("GRAPHCLUST_DB") or DEFAULT_PATH).expanduser().resolve()
        self.wait = wait
        self._lock = _locks.setdefault(self.path, threading.Lock())

    def version(self) -> int:
        """The file's format, or 0 if there is none yet. Refuses a file that is not ours to change."""
        if not self.path.parent.is_dir():
            raise StoreError(f"The folder {self.path.parent} does not exist, so the database cannot be there.")
        if not self.path.exists():
            return 0
        with self._open(read_only=True) as connection:
            return schema.version(connection, self.path)

    def waiting_files(self) -> list[Path]:
        """Small databases of runs that finished while another program held this one."""
        found = self.path.parent.glob(f"{glob.escape(self.path.name)}.waiting-*.duckdb")
        return sorted(found)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        if self.path.exists():
            with self._open(read_only=True) as connection:
                version = schema.version(connection, self.path)
                if version == schema.latest_version():
                    yield connection
                    return
            if version:
                with self.writing() as connection:
                    pass  # Opening for writing migrates it.
                with self._open(read_only=True) as connection:
                    yield connection
                    return
        raise StoreError(f"There is no database at {self.path} yet; a run makes one.")

    @contextmanager
    def writing(self, measures: Iterable[str] = ()) -> Iterator[Connection]:
        """One transaction: all of it is stored, or none. `run_scores` gets a column for each of `measures`."""
        self.version()  # Checked read-only first, since merely opening a file for writing can change it.
        with self._open(read_only=False) as connection:
            connection.begin()
            schema.migrate(connection, schema.version(connection, self.path))
            schema.define(connection, measures)
            yield connection
            connection.commit()  # Closing without this rolls back.

    @contextmanager
    def _open(self, read_only: bool) -> Iterator[Connection]:
        with self._lock:
            try:
                with self._connect(read_only) as connection:
                    yield connection
            except duckdb.Error as error:
                action = "read" if read_only else "written"
                raise StoreError(f"The database {self.path} cannot be {action}: {first_line(error)}") from error

    def _connect(self, read_only: bool) -> Connection:
        started, jitter, said = time.monotonic(), random.Random(), False
        while True:
            try:
                return duckdb.connect(self.path, read_only=read_only, config=dict(_SETTINGS))  # type: ignore[arg-type]
            except duckdb.IOException as error:
                waited = time.monotonic() - started
                if "lock" not in str(error).replace(str(self.path), "").lower().split() or waited > self.wait:
                    raise
                if waited > 1 and not said:
                    said = True
                    progress.remark(f"Waiting for another program to let go of {self.path.name}.")
                time.sleep(jitter.uniform(0.01, 0.1))


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
