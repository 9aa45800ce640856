"""Short-lived connections to one database file.

Between processes only readers can share a DuckDB file, and a clash fails at once. So a connection is held for
one operation, nothing is computed while it is open, and a locked file is tried again until a deadline.
"""

import atexit
import glob
import os
import random
import re
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import duckdb

from graphclust.model.errors import InputError, StoreBusy, StoreError, brief
from graphclust.runtime import progress
from graphclust.store import schema
from graphclust.store.tables import Connection

DEFAULT_PATH = "graphclust.duckdb"
DEFAULT_WAIT_SECONDS = 60.0

_MIN_WAIT_FOR_A_THREAD = 60.0  # Our own threads always let go.
# As DuckDB words it on Unix and on Windows.
_LOCKED = re.compile(
    r"(?:Could not set lock on file|File is already open in)(?:.*?(?:held in |\n)(?P<holder>[^\n]*?\(PID \d+\)))?"
)

_SETTINGS = {
    "storage_compatibility_version": "v1.4.0",  # So that DuckDB 1.x clients can open the file too.
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,  # Or a query could read our variables as tables.
}

# Within a process, one file cannot be open both for reading and for writing.
_locks: dict[Path, threading.Lock] = {}
_copies: dict[tuple[Path, int], tempfile.TemporaryDirectory[str]] = {}  # Removed when the process ends.


class NoDatabase(StoreError):
    """The file is missing, or nothing has been written to it yet."""


class Store:
    def __init__(self, path: str | os.PathLike[str] | None = None, wait: float | None = None):
        self.path = Path(path or os.environ.get("GRAPHCLUST_DB") or DEFAULT_PATH).expanduser().resolve()
        self.wait = _seconds_to_wait(wait)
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

    def new_waiting_store(self) -> "Store":
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
        return Store(f"{self.path}.waiting-{stamp}.duckdb", self.wait)

    def inspecting(self) -> AbstractContextManager[Connection]:
        """A read-only connection to any DuckDB file, ours or not."""
        return self._open(read_only=True)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        if self.path.exists():
            with self._open(read_only=True) as connection:
                version = schema.version(connection, self.path)
                if version == schema.latest_version():
                    yield connection
                    return
            if version and not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
                with self._migrated_copy().reading() as connection:
                    yield connection
                    return
            if version:
                with self.writing() as connection:
                    pass  # Opening for writing migrates it.
                with self._open(read_only=True) as connection:
                    yield connection
                    return
        raise NoDatabase(f"There is no database at {self.path} yet; a run makes one.")

    @contextmanager
    def writing(self, measures: Iterable[str] = ()) -> Iterator[Connection]:
        """One transaction: all of it is stored, or none. `run_scores` gets a column for each of `measures`."""
        self.version()  # Checked read-only first, since merely opening a file for writing can change it.
        with self._open(read_only=False) as connection:
            # Left alone, DuckDB keeps all that it writes in memory too.
            connection.execute(f"SET threads = {min(os.cpu_count() or 1, 4)}; SET memory_limit = '1200MB'")
            connection.begin()
            schema.migrate(connection, schema.version(connection, self.path))
            schema.define(connection, measures)
            yield connection
            connection.commit()  # Closing without this rolls back.

    def _migrated_copy(self) -> "Store":
        """A temporary copy to read in place of an old file that cannot be written, and so cannot be migrated."""
        key = self.path, self.path.stat().st_mtime_ns
        with self._lock:
            if key not in _copies:
                folder = tempfile.TemporaryDirectory(prefix="graphclust-")
                for file in filter(Path.exists, (self.path, Path(f"{self.path}.wal"))):
                    shutil.copyfile(file, Path(folder.name, file.name))
                atexit.register(folder.cleanup)
                _copies[key] = folder
        return Store(Path(_copies[key].name, self.path.name), self.wait)

    def _create(self) -> None:
        """Make the empty file under another name, because DuckDB cannot open one whose header was cut short."""
        if self.path.exists() or Path(f"{self.path}.wal").exists():  # DuckDB must clear a stray log itself.
            return
        draft = self.path.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            # It fails if another program was first, or where there are no hard links; either way, just open it.
            with suppress(OSError):
                duckdb.connect(draft, config=dict(_SETTINGS)).close()  # type: ignore[arg-type]
                os.link(draft, self.path)
        finally:
            with suppress(OSError):
                draft.unlink()

    @contextmanager
    def _open(self, read_only: bool) -> Iterator[Connection]:
        if not self._lock.acquire(timeout=min(max(self.wait, _MIN_WAIT_FOR_A_THREAD), threading.TIMEOUT_MAX)):
            raise StoreBusy(f"The database {self.path} is held by another thread of this program.")
        try:
            if not read_only:
                self._create()
            with self._connect(read_only) as connection, _interruptible(connection):
                yield connection
        except duckdb.Error as error:
            if "in-memory database in read-only mode" in str(error):  # DuckDB took it for a CSV or Parquet file.
                raise StoreError(f"{self.path} is a data file, not a DuckDB database.") from error
            action = "read" if read_only else "written"
            raise StoreError(f"The database {self.path} cannot be {action}: {first_line(error)}") from error
        finally:
            self._lock.release()

    def _connect(self, read_only: bool) -> Connection:
        started, jitter, said = time.monotonic(), random.Random(), False
        while True:
            try:
                return duckdb.connect(self.path, read_only=read_only, config=dict(_SETTINGS))  # type: ignore[arg-type]
            except duckdb.Error as error:
                holder, waited = _holder(error), time.monotonic() - started
                if holder is None:
                    raise
                if waited >= self.wait:
                    raise StoreBusy(f"The database {self.path} is held by {holder}.") from error
                if waited > 1 and not said:
                    said = True
                    progress.remark(f"Waiting up to {self.wait:g} s for {holder} to let go of {self.path.name}.")
                time.sleep(jitter.uniform(0.01, 0.1))


@contextmanager
def _interruptible(connection: Connection) -> Iterator[None]:
    """DuckDB turns Ctrl-C into a RuntimeError, and would let the statement run on."""
    try:
        yield
    except (RuntimeError, duckdb.InvalidInputException) as error:
        # The second is its wording for Ctrl-C while it reads an Arrow table of ours.
        if str(error) != "Query interrupted" and "Arrow data failed: KeyboardInterrupt" not in str(error):
            raise
        connection.interrupt()
        raise KeyboardInterrupt from None


def _holder(error: duckdb.Error) -> str | None:
    """Who has the file, if that is why it could not be opened."""
    if isinstance(error, duckdb.ConnectionException | duckdb.ResourceInUseException):
        return "a DuckDB connection that is still open in this program"
    found = _LOCKED.search(str(error))
    return found and (found["holder"] or "another program")


def _seconds_to_wait(wait: float | None) -> float:
    asked = wait if wait is not None else os.environ.get("GRAPHCLUST_WAIT") or DEFAULT_WAIT_SECONDS
    with suppress(TypeError, ValueError):
        if float(asked) >= 0:
            return float(asked)
    raise InputError(f"The time to wait for the database must be a number of seconds, not {brief(asked)}.")


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
