"""Some of a collection's documents, and several collections as one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from graphclust.model.documents import Documents
from graphclust.model.errors import InputError

# Makes one column of values that no Arrow type holds: a year may be a number in Parquet and text in CSV.
MixedColumn = Callable[[list[Any]], pa.Array]


def rows_of(documents: Documents, rows: Sequence[int]) -> Documents:
    def chosen(values: Any) -> Any:
        return None if values is None else [values[row] for row in rows]

    return replace(
        documents,
        texts=chosen(documents.texts),
        structures=chosen(documents.structures),
        vectors=None if documents.vectors is None else documents.vectors[list(rows)],
        ids=chosen(documents.ids),
        classes=chosen(documents.classes),
        columns=None if documents.columns is None else documents.columns.take(pa.array(rows, pa.int64())),
    )


def refuse_mixed_kinds(old: Documents, new: Documents) -> None:
    if (old.structures is None) != (new.structures is None):
        raise InputError("Process models and other documents cannot be in one collection.")
    if old.vectors is None and new.vectors is not None:
        raise InputError("The run's documents came with no vectors, so the new ones can have none.")
    if old.vectors is not None and (new.vectors is None or new.vectors.shape[1] != old.vectors.shape[1]):
        raise InputError(f"The run's documents came with vectors of {old.vectors.shape[1]} numbers; give such vectors.")


def followed_by(old: Documents, new: Documents) -> Documents:
    """Where only one of them has ids, the other's come from the row numbers in the whole."""
    ids = None
    if old.ids or new.ids:
        # Not the bare number, which ids that count from 1 would have taken.
        made_up = (f"added-{row}" for row in range(len(old), len(old) + len(new)))
        ids = [*(old.ids or map(str, range(len(old)))), *(new.ids or made_up)]
    return replace(concatenate([old, new], ids, _as_strings), notes=new.notes)


def concatenate(parts: Sequence[Documents], ids: Sequence[str] | None, mixed_column: MixedColumn) -> Documents:
    """The rows of each part in turn, under the given ids. The name, notes and roles are the first part's."""
    classes = [each for part in parts for each in part.classes or [()] * len(part)]
    vectors = [part.vectors for part in parts if part.vectors is not None]
    columns = stack_columns([part.columns for part in parts], list(map(len, parts)), mixed_column)
    return replace(
        parts[0],
        texts=[text for part in parts for text in part.texts],
        structures=[each for part in parts for each in part.structures or ()] or None,
        vectors=np.vstack(vectors) if len(vectors) == len(parts) else None,
        ids=ids,
        classes=classes if any(classes) else None,
        columns=pa.table(columns) if columns else None,
        files=tuple(file for part in parts for file in part.files),
    )


def stack_columns(
    tables: Sequence[pa.Table | None], lengths: Sequence[int], mixed_column: MixedColumn
) -> dict[str, Any]:
    """The columns of all the tables, matched by name whatever its case, and null where a table lacks one."""
    spelling: dict[str, str] = {}
    pieces: dict[str, dict[int, pa.ChunkedArray]] = {}
    for index, table in enumerate(tables):
        own = {} if table is None else dict(zip(table.column_names, table.columns, strict=True))
        for name, column in own.items():
            first = spelling.setdefault(name.casefold(), name)
            is_distinct = name in pieces or first in own or index in pieces[first]
            pieces.setdefault(name if is_distinct else first, {})[index] = column
    return {
        name: _one_column([held.get(index, pa.nulls(length)) for index, length in enumerate(lengths)], mixed_column)
        for name, held in pieces.items()
    }


def _one_column(pieces: list[Any], mixed_column: MixedColumn) -> Any:
    try:
        return pa.concat_tables([pa.table({"c": piece}) for piece in pieces], promote_options="permissive")["c"]
    except pa.ArrowException:
        return mixed_column([cell for piece in pieces for cell in piece.to_pylist()])


def _as_strings(cells: list[Any]) -> pa.Array:
    return pa.array([None if cell is None else str(cell) for cell in cells])
