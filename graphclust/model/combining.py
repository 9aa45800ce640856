"""Some of a collection's documents, and two collections as one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from graphclust.model.documents import Documents
from graphclust.model.errors import InputError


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
    classes = None
    if old.classes or new.classes:
        classes = [*(old.classes or [()] * len(old)), *(new.classes or [()] * len(new))]
    return replace(
        old,
        texts=[*old.texts, *new.texts],
        structures=[*(old.structures or ()), *(new.structures or ())] or None,
        vectors=None if old.vectors is None or new.vectors is None else np.vstack([old.vectors, new.vectors]),
        ids=ids,
        classes=classes,
        columns=_all_columns(old, new),
        notes=new.notes,
        files=(*old.files, *new.files),
    )


def _all_columns(*both: Documents) -> pa.Table | None:
    """A new column whose name differs from an old one's only in case goes on with it."""
    tables = [pa.table({}) if documents.columns is None else documents.columns for documents in both]
    spelling = {name.casefold(): name for name in tables[0].column_names}
    if len({name.casefold() for name in tables[1].column_names}) == tables[1].num_columns:
        tables[1] = tables[1].rename_columns([spelling.get(name.casefold(), name) for name in tables[1].column_names])
    columns = {
        name: _one_column(
            [
                table[name] if name in table.column_names else pa.nulls(len(documents))
                for table, documents in zip(tables, both, strict=True)
            ]
        )
        for name in dict.fromkeys(name for table in tables for name in table.column_names)
    }
    return pa.table(columns) if columns else None


def _one_column(parts: list[Any]) -> Any:
    """In a type that holds both parts, else as text: a year may be a number in Parquet and text in CSV."""
    try:
        return pa.concat_tables([pa.table({"c": part}) for part in parts], promote_options="permissive")["c"]
    except pa.ArrowException:
        return pa.array([None if cell is None else str(cell) for part in parts for cell in part.to_pylist()])
