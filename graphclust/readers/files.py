"""Files and folders, as Arrow tables."""

import csv
import os
from pathlib import Path

import pyarrow as pa

from graphclust.core.errors import InputError, brief


def read_path(path: Path) -> tuple[pa.Table, dict[str, str]]:
    """The table, and the roles (text, id, label) that the format itself gives to its columns."""
    if not os.path.exists(path):
        raise InputError(f"There is no file or folder {brief(str(path), 200)}; to cluster texts, pass a list.")
    try:
        if path.is_dir():
            return _read_folder(path), {"text": "text", "id": "id", "label": "folder"}
        if path.suffix.lower() not in _READERS:
            raise InputError(f"{path.name} is not of a known kind; use {', '.join(_READERS)} or a folder.")
        return _READERS[path.suffix.lower()](path), {}
    except (OSError, UnicodeError, pa.ArrowException, csv.Error) as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from None


def _read_csv(path: Path) -> pa.Table:
    import pyarrow.csv

    with path.open(encoding="utf-8-sig", newline="") as file:
        header = next(csv.reader(file), [])
    return pyarrow.csv.read_csv(
        path,
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(header, pa.string())),
    )


def _read_parquet(path: Path) -> pa.Table:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(path).read()


def _read_json_lines(path: Path) -> pa.Table:
    import pyarrow.json

    return pyarrow.json.read_json(path)


def _read_folder(folder: Path) -> pa.Table:
    files = sorted(file.relative_to(folder) for file in folder.rglob("*.txt"))
    return pa.table(
        {
            "id": [file.as_posix() for file in files],
            "text": [(folder / file).read_text(encoding="utf-8-sig") for file in files],
            "folder": [file.parts[0] if len(file.parts) > 1 else None for file in files],
        }
    )


_READERS = {".csv": _read_csv, ".parquet": _read_parquet, ".jsonl": _read_json_lines}
