"""Data that is already in memory."""

from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

import pyarrow as pa

from graphclust.model.errors import InputError, brief
from graphclust.readers import names
from graphclust.readers.cells import COLLECTION_TYPES, column_of, is_missing, table_of_columns, table_of_rows
from graphclust.readers.limits import too_deep
from graphclust.readers.records import Records

NAME = "documents"


def read_frame(source: Any) -> Records:
    try:
        return Records(_as_table(source), NAME)
    except RecursionError:
        raise too_deep(NAME) from None
    except pa.ArrowException as error:
        raise InputError(f"The table cannot be read: {error}.") from None


def plain_table(table: pa.Table) -> pa.Table:
    """With usable column names, and without dictionary and string-view types, which few Arrow functions take."""

    def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if pa.types.is_dictionary(column.type):
            values = column.type.value_type
            values = pa.large_string() if pa.types.is_string_view(values) else values
            return column.cast(pa.dictionary(column.type.index_type, values)).cast(values)
        if pa.types.is_float16(column.type):  # DuckDB has no such type.
            return column.cast(pa.float32())
        return column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column

    return pa.table(list(map(plain, table.columns)), names=names.distinct(table.column_names))


def as_list(values: Any) -> list[Any]:
    """By position, whatever index a Series has."""
    for to_list in ("to_pylist", "tolist", "to_list"):
        if hasattr(values, to_list):
            return getattr(values, to_list)()
    return list(values)


def _as_table(source: Any) -> pa.Table:
    if hasattr(source, "collect_schema") and hasattr(source, "collect"):  # a Polars LazyFrame
        source = source.collect()
    if hasattr(source, "iloc") and source.ndim == 2:
        return _of_pandas(source)
    if hasattr(source, "__arrow_c_stream__") and (
        hasattr(source, "columns") or isinstance(source, pa.RecordBatchReader)
    ):
        return plain_table(
            source if isinstance(source, pa.Table) else pa.RecordBatchReader.from_stream(source).read_all()
        )
    if isinstance(source, Mapping):
        return _of_mapping(source)
    if isinstance(source, str | bytes | set | frozenset) or not isinstance(source, Iterable):
        raise InputError(f"Expected a path, a list of texts or a table, not {brief(source)}.")
    values = as_list(source)
    if values and all(isinstance(value, Mapping) for value in values):
        return table_of_rows(values, NAME)
    if values and all(isinstance(value, tuple) for value in values):  # rows, as from a database cursor
        fields = getattr(values[0], "_fields", None) or names.distinct([""] * max(map(len, values)))
        return table_of_rows((dict(zip(fields, row, strict=False)) for row in values), NAME)
    for value in values:
        if not (isinstance(value, (str, bytes, Number, *COLLECTION_TYPES)) or is_missing(value)):
            raise InputError(f"Expected texts, but one of the documents is {brief(value)}.")
    return table_of_columns({"text": values})


def _of_pandas(frame: Any) -> pa.Table:
    """Column by column, since Arrow refuses a whole frame for one number among its texts."""
    levels = [frame.index.get_level_values(name) for name in frame.index.names if name and name not in frame.columns]
    series = [*levels, *(frame.iloc[:, index] for index in range(frame.shape[1]))]
    return plain_table(pa.table(list(map(_of_series, series)), names=[str(each.name) for each in series]))


def _of_series(series: Any) -> pa.Array:
    is_plain = series.dtype.kind in "biufmM" or series.dtype.name in ("str", "string")
    return pa.array(series) if is_plain else column_of(series.tolist())


def _of_mapping(source: Mapping[Any, Any]) -> pa.Table:
    if all(isinstance(value, str) or not isinstance(value, Iterable) for value in source.values()):
        return table_of_columns({"id": list(source), "text": list(source.values())})
    if all(isinstance(value, Mapping) for value in source.values()):
        return table_of_rows(({"id": key, **row} for key, row in source.items()), NAME)
    columns = {
        name: [held] if isinstance(held, str) or not isinstance(held, Iterable) else as_list(held)
        for name, held in source.items()
    }
    if len(lengths := set(map(len, columns.values()))) > 1:
        raise InputError(f"The columns differ in length, from {min(lengths):,} to {max(lengths):,} values.")
    return table_of_columns(columns)
