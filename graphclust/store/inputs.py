"""The files that documents came from, remembered so that no export overwrites one."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from graphclust.store.connection import Store
from graphclust.store.tables import Connection, insert

_NAME = re.compile(r"""'((?:[^']|'')+)'|"([^"]+)"|(\w+\.\w+)""")


def save_files(connection: Connection, collection_id: int, files: Sequence[Path]) -> None:
    known = set(load_files(connection, collection_id))
    new = [file for file in dict.fromkeys(files) if file not in known]
    columns = {
        "path": pa.array([os.fsencode(file) for file in new], pa.binary()),
        "size": pa.array([file.stat().st_size if file.is_file() else None for file in new], pa.int64()),
    }
    insert(connection, "input_files", columns, collection_id=collection_id)


def load_files(connection: Connection, collection_id: int) -> tuple[Path, ...]:
    rows = connection.execute("SELECT path FROM input_files WHERE collection_id = ?", [collection_id]).fetchall()
    return tuple(Path(os.fsdecode(path)) for (path,) in rows)


def remember(store: Store, collection_id: int, files: Sequence[Path]) -> None:
    """For inputs other than the documents, such as an imported clustering."""
    if files:
        with store.writing() as connection:
            save_files(connection, collection_id, files)


def files_named_in(query: str | None) -> tuple[Path, ...]:
    """The existing files that a query's words or quoted strings name, or match as patterns."""
    names = {"".join(found).replace("''", "'") for found in _NAME.findall(query or "")}
    paths = {path for name in map(os.path.expanduser, names) for path in (name, *_matching(name))}
    return tuple(Path(path).absolute() for path in sorted(paths) if os.path.isfile(path))


def _matching(pattern: str) -> list[str]:
    return glob.glob(pattern, recursive=True) if "." in pattern else []  # A bare * is not about files.


def recorded(store: Store) -> list[tuple[Path, int | None]]:
    """Every input of the database, with the size that it had."""
    if not store.version():
        return []
    with store.reading() as connection:
        rows = connection.execute("SELECT DISTINCT path, size FROM input_files").fetchall()
    return [(Path(os.fsdecode(path)), size) for path, size in rows]
