"""From files, frames and lists to Documents."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from graphclust.core.documents import Documents
from graphclust.core.errors import InputError, brief
from graphclust.readers.columns import documents_from
from graphclust.readers.files import read_path
from graphclust.readers.frames import table_from

# A path; a list or Series of texts; a pandas, Polars or Arrow table; or Documents.
Source = Any
READING_OPTIONS = ("text", "id", "label")  # the keywords of read_documents


def read_documents(
    source: Source, *, text: str | Sequence[str] | None = None, id: str | None = None, label: Any = None
) -> Documents:
    """`text` and `id` name columns. `label` names one too, or holds a class for each document."""
    if isinstance(source, Documents):
        return source
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        table, roles = read_path(path)
        return documents_from(
            table, path.name, text or roles.get("text"), id or roles.get("id"), label or roles.get("label")
        )
    if isinstance(source, bytes) or not (isinstance(source, Iterable) or hasattr(source, "__arrow_c_stream__")):
        raise InputError(f"Expected a path, a list of texts or a table, not {brief(source)}.")
    return documents_from(table_from(source), "documents", text, id, label)
