"""Reading a user's input: what the readers take, and tables or queries in DuckDB files."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

import graphclust.readers as readers
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError
from graphclust.readers import READING_OPTIONS, Preview, Source
from graphclust.readers.files import format_by_name
from graphclust.readers.frames import plain_table
from graphclust.readers.records import Records
from graphclust.readers.sources import inputs_of
from graphclust.runtime import progress
from graphclust.store.inputs import files_named_in
from graphclust.store.queries import ask_files
from graphclust.store.user_tables import read_user_table
from graphclust.text.embeddings import given_vectors

_DATABASE_SUFFIXES = (".duckdb", ".ddb", ".db")


def read_input(source: Source, options: Mapping[str, Any], like: Mapping[str, Any] | None = None) -> Documents:
    """Options that are not about reading are passed over. `like` is the roles of other documents' columns."""
    with progress.step("Reading documents"):
        given = {name: options[name] for name in READING_OPTIONS if name in options}
        source, reading = _with_databases_read(source, given)
        vectors = reading.pop("vectors", None)
        documents = readers.read_documents(source, like=like, **reading)
    del source
    pa.default_memory_pool().release_unused()  # Or Arrow holds on to the room that the file took.
    if vectors is None:
        return documents
    if documents.graph:
        raise InputError("vectors go with texts, and the input is only a graph.")
    return replace(documents, vectors=given_vectors(vectors, len(documents)))


def read_table(source: Source, **reading: Any) -> pa.Table:
    """Any input as an Arrow table. The cells of CSV files and sheets are text as typed, and null where empty."""
    source, reading = _with_databases_read(source, reading)
    return readers.read_table(source, **reading)


def preview(source: Source, **reading: Any) -> Preview:
    """An input's columns and first rows, and the columns that would be taken as text, id and class."""
    source, reading = _with_databases_read(source, reading)
    return readers.preview(source, **reading)


def _with_databases_read(source: Source, reading: Mapping[str, Any]) -> tuple[Source, dict[str, Any]]:
    table, query = reading.get("table"), reading.get("sql")
    rest = {name: value for name, value in reading.items() if name != "sql"}
    if table and query:
        raise InputError("Give either a table or a query, not both.")
    if source is None and query:
        return Records(plain_table(ask_files(query, None)), "the query", files=files_named_in(query)), rest
    inputs = inputs_of(source) or []
    are_databases = [_is_database(each, query) for each in inputs]
    if not any(are_databases):
        return source, dict(reading)
    return [
        _read(each, table, query) if known else each for each, known in zip(inputs, are_databases, strict=True)
    ], rest


def _is_database(given: Any, query: str | None) -> bool:
    """By name alone: merely opening a database file would drop this process's lock on it."""
    if not isinstance(given, os.PathLike):
        return False
    path = Path(given)
    return path.suffix.lower() in _DATABASE_SUFFIXES or bool(query and path.is_file() and not format_by_name(path.name))


def _read(given: os.PathLike[str], table: str | None, query: str | None) -> Records:
    path = Path(os.path.expanduser(given)).absolute()
    rows, name = read_user_table(path, table, query)
    return Records(plain_table(rows), f"{name} in {path.name}", files=(path, *files_named_in(query)))
