"""From a table whose columns have their roles to Documents."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.readers import names
from graphclust.readers.cells import COLLECTION_TYPES, as_text
from graphclust.readers.limits import refuse_long_document
from graphclust.readers.records import Records
from graphclust.readers.roles import Roles

# What databases write in place of an abstract. As text it would draw those records into one cluster.
_NO_ABSTRACT = "[No abstract available]"


def documents_from(records: Records, roles: Roles) -> Documents:
    table = records.table
    if not roles.text:
        raise InputError(
            f"Say which column of {records.name} holds the text, with --text or text=: "
            f"it has {names.listing(table.column_names)}."
        )
    parts = [_texts(table[name]) for name in roles.text]
    texts = parts[0]
    if len(parts) > 1:
        texts = ["\n\n".join(part for part in row if part and part != _NO_ABSTRACT) for row in zip(*parts, strict=True)]
    refuse_long_text(texts, records.name)

    # Columns that were joined stay columns too, and so does an id that has a name of its own.
    used = (roles.text[0] if len(parts) == 1 else None, roles.id if names.plain(roles.id or "") == "id" else None)
    others = [name for name in table.column_names if name not in used]
    taken = f"Text: {' + '.join(roles.text)}. Id: {roles.id or 'the row number'}."
    return Documents(
        texts=texts,
        ids=None if roles.id is None else _ids(table[roles.id], roles.id, records.name),
        classes=None if roles.label is None else classes_of(table[roles.label].to_pylist()),
        columns=table.select(others) if others else None,
        name=records.name,
        notes=(taken + (f" Classes: {roles.label}." if roles.label else ""), *records.notes),
        structures=records.structures,
        files=records.files,
        roles={"text": list(roles.text), "id": roles.id, "label": roles.label},
    )


def refuse_long_text(texts: Sequence[str], name: str) -> None:
    refuse_long_document(max(map(len, texts), default=0), f"A text in {name}")


def classes_of(labels: Sequence[Any]) -> list[tuple[str, ...]]:
    def classes(label: Any) -> tuple[str, ...]:
        if isinstance(label, COLLECTION_TYPES):
            return tuple(sorted({name for each in label for name in classes(each)}))
        name = as_text(label).strip()
        return (name,) if name else ()

    return list(map(classes, labels))


def _texts(column: pa.ChunkedArray) -> list[str]:
    try:
        values = column.to_pylist()
    except UnicodeError:
        raise InputError("A column that is declared as text holds bytes that are not UTF-8.") from None
    is_text = column.type in (pa.string(), pa.large_string()) and not column.null_count
    return values if is_text else list(map(as_text, values))


def _ids(column: pa.ChunkedArray, column_name: str, name: str) -> list[str]:
    ids = _texts(column)
    if len(set(ids)) == len(ids) and "" not in ids:
        return ids
    remedy = "name another column with --id, or number the rows with --id ''"
    first_row: dict[str, int] = {}
    for row, id in enumerate(ids, 1):
        if not id:
            raise InputError(f"Data row {row:,} of {name} has nothing in the column {brief(column_name)}; {remedy}.")
        if first_row.setdefault(id, row) != row:
            raise InputError(
                f"The id {brief(id)} is repeated in data rows {first_row[id]:,} and {row:,} of {name}; {remedy}."
            )
    return ids
