"""A result as a file: a table of memberships with the user's own columns, or its graph."""

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from graphclust.export import tables as formats
from graphclust.export.destination import check_destination, write_whole
from graphclust.export.graphs import GRAPH_SUFFIXES, write_graph
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief

if TYPE_CHECKING:
    from graphclust.result import Result


def export_table(result: "Result") -> pa.Table:
    """`result.to_arrow()`, then each document's text and the user's own columns."""
    table, documents = result.to_arrow(), result.documents
    strength = table["strength"].cast(pa.string()).cast(pa.float64())  # 0.3, not 0.30000001192
    table = table.set_column(table.column_names.index("strength"), "strength", strength)
    lines = np.bincount(result.clustering.row, minlength=len(documents)).clip(min=1)
    return with_own_columns(table, documents, np.repeat(np.arange(len(documents)), lines))


def with_own_columns(table: pa.Table, documents: Documents, rows: Iterable[int]) -> pa.Table:
    """Our columns keep their names, so that scripts can rely on them; the user's `cluster` becomes `cluster_1`."""
    names, columns, taken = table.column_names, table.columns, pa.array(rows, pa.int64())
    if name := _name_for_text(documents):
        names.append(name)
        columns.append(pa.array([documents.texts[row] for row in taken.to_pylist()], pa.large_string()))
    if documents.columns is not None:
        names += documents.columns.column_names
        columns += documents.columns.take(taken).columns
    return pa.table(columns, names=formats.distinct_names(names))


def _name_for_text(documents: Documents) -> str | None:
    """The name of the column that it came from. None if there is no text, or the other columns hold all of it."""
    parts, others = (documents.roles or {}).get("text", []), documents.columns
    kept = [others[part] for part in parts if part in others.column_names] if others is not None else []
    if len(parts) == 1 and not kept:
        return parts[0]
    if kept and len(kept) == len(parts):
        lacking = np.flatnonzero(np.all([column.is_null() for column in kept], axis=0)).tolist()
        return "text" if any(documents.texts[row] for row in lacking) else None
    return "text" if documents.graph is None else None


def table_bytes(table: pa.Table, format: str) -> bytes:
    """The table in one of TABLE_FORMATS."""
    return _TABLE_WRITERS[_known(format, TABLE_FORMATS)](table)


def export_bytes(result: "Result", format: str) -> bytes:
    format = _known(format, FORMATS)
    return table_bytes(export_table(result), format) if format in TABLE_FORMATS else _WRITERS[format](result)


def export_file(result: "Result", path: str | os.PathLike[str]) -> Path:
    path = Path(path).expanduser()
    check_destination(path, FORMATS, result.documents.files, result.store)
    write_whole(path, export_bytes(result, path.suffix))
    return path


def _known(format: str, allowed: Iterable[str]) -> str:
    name = str(format).lower().removeprefix(".")
    if name not in allowed:
        raise InputError(f"There is no format {brief(format)}; choose from {', '.join(allowed)}.")
    return name


def _rows(table: pa.Table) -> list[tuple[Any, ...]]:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def _delimited(table: pa.Table, delimiter: str) -> bytes:
    text = formats.as_csv(table.column_names, _rows(table), delimiter)
    # Excel garbles accents unless a byte-order mark says that this is UTF-8.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _parquet(table: pa.Table) -> bytes:
    import pyarrow.parquet

    sink = pa.BufferOutputStream()
    try:
        pyarrow.parquet.write_table(table, sink)
    except pa.ArrowException as error:
        raise InputError(f"These columns cannot be written as Parquet: {error}") from None
    return sink.getvalue().to_pybytes()


def _graph_writer(suffix: str) -> Callable[["Result"], bytes]:
    def write(result: "Result") -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"graph{suffix}")
            write_graph(result, path)
            return path.read_bytes()

    return write


def _page(result: "Result") -> bytes:
    from graphclust.export.page import page_bytes

    return page_bytes(result)


_TABLE_WRITERS: Mapping[str, Callable[[pa.Table], bytes]] = {
    "csv": lambda table: _delimited(table, ","),
    "tsv": lambda table: _delimited(table, "\t"),
    "xlsx": lambda table: formats.as_excel(table.column_names, _rows(table)),
    "parquet": _parquet,
    "json": lambda table: formats.as_json(table.column_names, _rows(table)).encode(),
    "jsonl": lambda table: formats.as_json_lines(table.column_names, _rows(table)).encode(),
}
# Formats that are more than a table. A new one needs only a line here.
_WRITERS: Mapping[str, Callable[["Result"], bytes]] = {
    **{suffix[1:]: _graph_writer(suffix) for suffix in GRAPH_SUFFIXES},
    "html": _page,
}

TABLE_FORMATS = tuple(_TABLE_WRITERS)
FORMATS = (*TABLE_FORMATS, *_WRITERS)
