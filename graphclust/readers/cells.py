"""Python values as text and as Arrow columns, with nothing lost."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, time
from typing import Any

import numpy as np
import pyarrow as pa

from graphclust.readers import names
from graphclust.readers.decoding import decode
from graphclust.readers.limits import MAX_NESTING, too_deep

COLLECTION_TYPES = (list, tuple, set, frozenset, np.ndarray)
_NUMERIC = ({int}, {float}, {int, float}, {bool})


def is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")  # pandas' missing values


def as_text(value: Any) -> str:
    """A cell as its user would write it: 7 for the 7.0 of a spreadsheet, and a line for each item of a list."""
    if isinstance(value, str):
        return str(value)
    if is_missing(value):
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return str(value.date())
    if isinstance(value, bytes):
        return decode(value, "a cell")[0]
    if isinstance(value, COLLECTION_TYPES):
        parts = list(map(as_text, value))
        return "\n".join(sorted(parts) if isinstance(value, set | frozenset) else parts)
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict) else str(value)


def without_surrogates(text: str) -> str:
    """Half of a surrogate pair, as a text cut inside an emoji has, cannot be stored: it becomes U+FFFD."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def column_of(values: Sequence[Any]) -> pa.Array:
    """Values of one type keep it. A mixture becomes text, or lists of text if some are lists."""
    kinds = set(map(type, values)) - {type(None)}
    if any(issubclass(kind, COLLECTION_TYPES) for kind in kinds):
        if kinds == {list} and {type(each) for value in values for each in value or ()} - {type(None)} in _NUMERIC:
            with suppress(pa.ArrowException, OverflowError):
                return pa.array(values)
        return pa.array([_as_texts(value) for value in values], pa.list_(pa.large_string()))
    if len(kinds) == 1 or kinds == {int, float}:
        try:
            return pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass
    texts = [None if is_missing(value) else without_surrogates(as_text(value)) for value in values]
    return pa.array(texts, pa.large_string())


def _as_texts(value: Any) -> list[str] | None:
    if isinstance(value, COLLECTION_TYPES):
        return [without_surrogates(as_text(each)) for each in value if not is_missing(each)]
    return None if is_missing(value) else _as_texts([value])


def table_of_columns(columns: Mapping[Any, Sequence[Any]]) -> pa.Table:
    return pa.table([column_of(values) for values in columns.values()], names=names.distinct(columns))


def table_of_rows(rows: Iterable[Mapping[Any, Any]], name: str) -> pa.Table:
    """A column for every key that any row has. Nested objects give columns such as `fields.summary`."""
    flat = [_flattened(row, name) for row in rows]
    keys = dict.fromkeys(key for row in flat for key in row)
    columns: dict[Any, list[Any]] = {}
    spelling: dict[str, Any] = {}
    for key in keys:
        values = [row.get(key) for row in flat]
        first = spelling.setdefault(str(key).strip().casefold(), key)
        # Keys that differ only in case are one column, unless some row has both.
        if first in columns and not any(first in row and key in row for row in flat):
            columns[first] = [old if new is None else new for old, new in zip(columns[first], values, strict=True)]
        else:
            columns[key] = values
    return table_of_columns(columns)


def _flattened(row: Mapping[Any, Any], name: str, depth: int = 0) -> Mapping[Any, Any]:
    if depth > MAX_NESTING:
        raise too_deep(name)
    if dict not in map(type, row.values()):
        return row
    flat = {key: value for key, value in row.items() if type(value) is not dict}
    for key in (key for key in row if type(row[key]) is dict):
        for inner, value in _flattened(row[key], name, depth + 1).items():
            path = f"{key}.{inner}"
            while path in flat:
                path += "_"
            flat[path] = value
    return flat
