"""A result as a file: a table of memberships with the user's own columns, or its graph."""

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from graphclust.analysis import Analysis
from graphclust.export.destination import check_destination, write_whole
from graphclust.export.graphs import GRAPH_SUFFIXES, write_graph
from graphclust.export.memberships import export_table
from graphclust.export.tables import TABLE_FORMATS, known_format, table_bytes


def export_bytes(result: Analysis, format: str) -> bytes:
    format = known_format(format, FORMATS)
    return (
        table_bytes(export_table(result.hierarchy, result.documents), format)
        if format in TABLE_FORMATS
        else _WRITERS[format](result)
    )


def export_file(result: Analysis, path: str | os.PathLike[str]) -> Path:
    path = Path(path).expanduser()
    check_destination(path, FORMATS, result.documents.files, result.store)
    write_whole(path, export_bytes(result, path.suffix))
    return path


def _graph_writer(suffix: str) -> Callable[[Analysis], bytes]:
    def write(result: Analysis) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"graph{suffix}")
            write_graph(result, path)
            return path.read_bytes()

    return write


def _page(result: Analysis) -> bytes:
    from graphclust.export.page import page_bytes  # pandas and Plotly are slow to import.

    return page_bytes(result)


# Formats that are more than a table. A new one needs only a line here.
_WRITERS: Mapping[str, Callable[[Analysis], bytes]] = {
    **{suffix[1:]: _graph_writer(suffix) for suffix in GRAPH_SUFFIXES},
    "html": _page,
}

FORMATS = (*TABLE_FORMATS, *_WRITERS)
