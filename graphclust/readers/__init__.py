"""From files, folders, frames and lists to Documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from graphclust.graph.foreign import is_graph
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.readers import graphs
from graphclust.readers.cells import whole_characters
from graphclust.readers.columns import classes_of, documents_from, refuse_long_text
from graphclust.readers.combine import combine, stacked
from graphclust.readers.files import FORMAT_OF, PLAIN_SUFFIXES
from graphclust.readers.frames import as_list
from graphclust.readers.records import Reading, Records
from graphclust.readers.roles import choose_roles, named_as_before
from graphclust.readers.sources import Source, inputs_of, read_records, refuse_file_names

__all__ = ["INPUT_SUFFIXES", "READING_OPTIONS", "Preview", "Source", "preview", "read_documents", "read_table"]

READING_OPTIONS = ("text", "id", "label", "encoding", "table", "input_format", "sql", "like", "vectors")

INPUT_SUFFIXES = (*FORMAT_OF, *PLAIN_SUFFIXES, ".xml", ".gz", ".graphml")

_ROWS_PREVIEWED = 20


def read_documents(
    source: Source,
    *,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: Any = None,
    like: Mapping[str, Any] | None = None,
    **how: Any,
) -> Documents:
    """`text` and `id` name columns. `label` names one too, or holds a class for each document.

    `like` is the `roles` of other Documents, to be used where this input has the same columns.
    `how` is `encoding`, `table` (a sheet, or a list in a JSON object) and `input_format`.
    """
    if isinstance(source, Documents):
        return source
    if graph := _as_graph(source, label):
        return graph
    asked = _asked_roles(text, id, label)
    if type(source) in (list, tuple) and set(map(type, source)) == {str} and not any(asked.values()):
        refuse_file_names(source)
        refuse_long_text(source, "the list")
        documents = Documents(list(map(whole_characters, source)))
    else:
        parts = _filled(read_records(source, _reading(how, *asked["text"], id, asked["label"])))
        if not text and all(graphs.is_edge_list(part.table) for part in parts):
            graph = graphs.graph_documents(graphs.graph_from_edge_table(_one_table(parts)), parts[0].name, label)
            return replace(graph, files=tuple(file for part in parts for file in part.files))
        each = [
            documents_from(part, choose_roles(part, **named_as_before(part.table, like or {}, asked))) for part in parts
        ]
        documents = combine(each, f"{len(each)} inputs", ids_were_asked=bool(id))
    if label is None or isinstance(label, str):
        return documents
    return replace(documents, classes=_given_classes(label, len(documents)))


def read_table(source: Source, *, columns: Sequence[str] = (), **how: Any) -> pa.Table:
    """Any tabular file or frame. The cells of CSV files and sheets are text as typed, and null where empty.

    `columns` are names that the caller expects, which help to find the header.
    """
    return _one_table(read_records(source, _reading(how, *columns)))


@dataclass(frozen=True, eq=False)
class Preview:
    """What an input holds, and the roles that its columns would be given."""

    name: str
    document_count: int
    columns: tuple[str, ...]
    text: tuple[str, ...]  # empty if the user has to say
    id: str | None
    label: str | None
    rows: pa.Table  # the first few
    notes: tuple[str, ...]


def preview(
    source: Source, *, text: str | Sequence[str] | None = None, id: str | None = None, label: Any = None, **how: Any
) -> Preview:
    """Of several inputs, this counts all and shows the first."""
    asked = _asked_roles(text, id, label)
    parts = _filled(read_records(source, _reading(how, *asked["text"], id, asked["label"])))
    first, count = parts[0], sum(len(part.table) for part in parts)
    roles, table = choose_roles(first, **asked), first.table
    shown = table.slice(0, _ROWS_PREVIEWED)
    return Preview(first.name, count, tuple(table.column_names), roles.text, roles.id, roles.label, shown, first.notes)


def _as_graph(source: Source, label: Any) -> Documents | None:
    paths = inputs_of(source) or []
    if len(paths) == 1 and isinstance(path := paths[0], Path) and path.suffix.lower() == ".graphml":
        return replace(graphs.graph_documents(graphs.read_graphml(path), path.name, label), files=(path.absolute(),))
    return graphs.graph_documents(source, label=label) if is_graph(source) else None


def _one_table(parts: Sequence[Records]) -> pa.Table:
    tables = [part.table for part in parts]
    return tables[0] if len(tables) == 1 else pa.table(stacked(tables, list(map(len, tables))))


def _asked_roles(text: Any, id: Any, label: Any) -> dict[str, Any]:
    if not isinstance(id, str | int | None):
        raise InputError(f"id must be the name of a column, not {brief(id)}.")
    texts = [] if text is None else text if isinstance(text, list | tuple) else [text]
    return {"text": list(map(str, texts)), "id": id, "label": label if isinstance(label, str) else None}


def _reading(how: Mapping[str, Any], *columns: str | None) -> Reading:
    given = {name: str(value) for name, value in how.items() if value is not None}
    if "sql" in given:
        raise InputError("A query can be asked of a DuckDB file only.")
    return Reading(columns=tuple(str(name) for name in columns if name), **given)


def _filled(parts: Sequence[Records]) -> list[Records]:
    filled = [part for part in parts if len(part.table)]
    if not filled:
        raise InputError(f"There are no documents in {'the input' if parts[0].name == 'documents' else parts[0].name}.")
    empty = tuple(f"There are no documents in {part.name}." for part in parts if not len(part.table))
    return [replace(filled[0], notes=filled[0].notes + empty), *filled[1:]]


def _given_classes(label: Any, count: int) -> list[tuple[str, ...]]:
    if not isinstance(label, Iterable) or isinstance(label, Mapping):
        raise InputError(f"label must be the name of a column or a list of classes, not {brief(label)}.")
    labels = as_list(label)
    if len(labels) != count:
        raise InputError(f"There are {len(labels):,} labels for {count:,} documents.")
    return classes_of(labels)
