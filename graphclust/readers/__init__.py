"""From files, folders, frames and lists to Documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from graphclust.graph.foreign import is_graph
from graphclust.model.combining import stack_columns
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.readers import graphs
from graphclust.readers.cells import column_of, without_surrogates
from graphclust.readers.columns import classes_of, documents_from, refuse_long_text
from graphclust.readers.combine import combine
from graphclust.readers.formats import all_suffixes
from graphclust.readers.frames import as_list
from graphclust.readers.records import PLAIN_SUFFIXES, Reading, Records
from graphclust.readers.roles import Roles, choose_roles, inherited_roles
from graphclust.readers.sources import Source, read_records, refuse_file_names

__all__ = ["INPUT_SUFFIXES", "READING_OPTIONS", "Preview", "Source", "preview", "read_documents", "read_table"]

READING_OPTIONS = ("text", "id", "label", "encoding", "table", "input_format", "sql", "vectors")

INPUT_SUFFIXES = (*all_suffixes(), *PLAIN_SUFFIXES, ".xml", ".gz")

_PREVIEW_ROWS = 20


def read_documents(
    source: Source,
    *,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: Any = None,
    like: Mapping[str, Any] | None = None,
    **how: Any,
) -> Documents:
    """`text` and `id` name columns. `label` names one too, or holds a class for each document; "" is none.

    `like` is the `roles` of other Documents, to be used where this input has the same columns.
    `how` is `encoding`, `table` (a sheet, or a list in a JSON object) and `input_format`.
    An option that applies to none of the inputs is an error.
    """
    asked = _asked_roles(text, id, label)
    if isinstance(source, Documents):
        _refuse_options(how | {"text": text, "id": id, "label": label}, "documents that are already read")
        return source
    if is_graph(source):
        _refuse_options(how | {"text": text, "id": id}, "a graph")
        return graphs.graph_documents(source, label=label)
    if type(source) in (list, tuple) and set(map(type, source)) == {str}:
        refuse_file_names(source)
        _refuse_options(how | asked, "a list of texts")
        refuse_long_text(source, "the list")
        documents = Documents(list(map(without_surrogates, source)))
    else:
        parts = _read(source, how, *asked["text"], id, asked["label"])
        graph = parts[0].graph if len(parts) == 1 else None
        if graph is None:
            parts = _filled(parts)
            if not text and all(graphs.is_edge_list(part.table) for part in parts):
                graph = graphs.graph_from_edge_table(_one_table(parts))
        if graph is not None:
            _refuse_options({"text": text, "id": id}, f"the graph in {parts[0].name}")
            documents = graphs.graph_documents(graph, parts[0].name, label)
            return replace(documents, files=tuple(file for part in parts for file in part.files))
        each = [
            documents_from(part, choose_roles(part, **inherited_roles(part.table, like or {}, asked))) for part in parts
        ]
        documents = combine(each, f"{len(each)} inputs", ids_were_asked=bool(id))
    if label is None or isinstance(label, str):
        return documents
    return replace(documents, classes=_given_classes(label, len(documents)))


def read_table(source: Source, *, columns: Sequence[str] = (), **how: Any) -> pa.Table:
    """Any tabular file or frame. The cells of CSV files and sheets are text as typed, and null where empty.

    `columns` are names that the caller expects, which help to find the header.
    """
    return _one_table(_read(source, how, *columns))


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
    parts = _filled(_read(source, how, *asked["text"], id, asked["label"]))
    first, count = parts[0], sum(len(part.table) for part in parts)
    roles, table = choose_roles(first, **asked), first.table
    if not text and all(graphs.is_edge_list(part.table) for part in parts):
        roles = Roles((), None, None)
    shown = table.slice(0, _PREVIEW_ROWS)
    return Preview(first.name, count, tuple(table.column_names), roles.text, roles.id, roles.label, shown, first.notes)


def _read(source: Source, how: Mapping[str, Any], *columns: str | None) -> list[Records]:
    given = {name: str(value) for name, value in how.items() if _is_given(value)}
    known = {name: given[name] for name in ("encoding", "table", "input_format") if name in given}
    if "sql" in given:
        raise InputError("A query can be asked of a DuckDB file only.")
    parts = read_records(source, Reading(columns=tuple(str(name) for name in columns if name), **known))
    unused = {name: given[name] for name in given if not any(name in part.options for part in parts)}
    first = "data in memory" if parts[0].name == "documents" and not parts[0].options else parts[0].name
    _refuse_options(unused, first if len(parts) == 1 else "any of the inputs")
    return parts


def _is_given(value: Any) -> bool:
    return value is not None and not (isinstance(value, str | list | tuple) and not value)


def _refuse_options(options: Mapping[str, Any], where: str) -> None:
    for name, value in options.items():
        if _is_given(value):
            raise InputError(f"The option {name} does not apply to {where}; leave it out.")


def _refuse_graphs(parts: Sequence[Records]) -> None:
    for part in parts:
        if part.graph is not None:
            raise InputError(f"{part.name} is a graph, not a table; it can be clustered, as the only input.")


def _one_table(parts: Sequence[Records]) -> pa.Table:
    _refuse_graphs(parts)
    tables = [part.table for part in parts]
    return tables[0] if len(tables) == 1 else pa.table(stack_columns(tables, list(map(len, tables)), column_of))


def _asked_roles(text: Any, id: Any, label: Any) -> dict[str, Any]:
    if not isinstance(id, str | int | None):
        raise InputError(f"id must be the name of a column, not {brief(id)}.")
    texts = [] if text is None else text if isinstance(text, list | tuple) else [text]
    return {"text": list(map(str, texts)), "id": id, "label": label if isinstance(label, str) else None}


def _filled(parts: Sequence[Records]) -> list[Records]:
    _refuse_graphs(parts)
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
