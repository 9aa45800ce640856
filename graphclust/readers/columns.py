"""Which columns of a table are the text, the id and the class."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from graphclust.core.documents import Documents
from graphclust.core.errors import InputError, brief


def documents_from(
    table: pa.Table, name: str, text: str | Sequence[str] | None, id: str | None, label: Any
) -> Documents:
    if not table.num_rows:
        raise InputError(f"There are no documents in {name}.")
    label_column = label if isinstance(label, str) else None
    text_columns = [text] if isinstance(text, str) else list(text or [_guess_text(table, (id, label_column))])
    if label_column in text_columns:
        raise InputError(f"The column {brief(label)} cannot be both the text and the reference class.")
    if id is None and "id" in table.column_names and "id" not in text_columns:
        id = "id"
    parts = zip(*(_values(table, column) for column in text_columns), strict=True)
    labels = _values(table, label_column) if label_column else label
    if labels is not None and len(labels) != table.num_rows:
        raise InputError(f"There are {len(labels):,} labels for {table.num_rows:,} documents.")
    others = [column for column in table.column_names if column not in (*text_columns, id)]
    return Documents(
        texts=["\n\n".join(str(part) for part in row if part is not None) for row in parts],
        ids=None if id is None else [str(value) for value in _values(table, id)],
        classes=None if labels is None else [_classes(value) for value in labels],
        columns=table.select(others) if others else None,
        name=name,
    )


def _guess_text(table: pa.Table, taken: tuple[str | None, ...]) -> str:
    free = [column for column in table.column_names if column not in taken]
    if "text" in free:
        return "text"
    if len(free) == 1:
        return free[0]
    raise InputError(f"Say which column holds the text: one of {', '.join(free)}.")


def _values(table: pa.Table, column: str) -> list[Any]:
    if column not in table.column_names:
        raise InputError(f"There is no column {brief(column)}; the columns are {', '.join(table.column_names)}.")
    return table[column].to_pylist()


def _classes(value: Any) -> tuple[str, ...]:
    held = value if isinstance(value, list | tuple | set) else [value]
    return tuple(sorted({str(each) for each in held if each is not None and each == each and each != ""}))
