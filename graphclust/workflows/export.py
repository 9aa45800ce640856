"""Write a result's memberships to a file."""

import os
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from graphclust.core.errors import InputError


def check_destination(path: Path, protected: Iterable[Path]) -> None:
    """Refuse, before any work is done, a file that cannot or must not be written."""
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"The output {path.name} must end in .csv or .parquet.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    for other in protected:
        if path.resolve() == other.resolve() or (path.exists() and other.exists() and os.path.samefile(path, other)):
            raise InputError(f"The output {path} would overwrite an input or the database.")


def write_table(table: pa.Table, path: Path) -> None:
    import pyarrow.csv
    import pyarrow.parquet

    (pyarrow.csv.write_csv if path.suffix.lower() == ".csv" else pyarrow.parquet.write_table)(table, path)
