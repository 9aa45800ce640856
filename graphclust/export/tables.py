"""Rows as the bytes of a file. In a spreadsheet or a terminal, users' text stays text."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa

from graphclust.model.columns import distinct_names
from graphclust.model.errors import InputError, brief
from graphclust.runtime import progress

Rows = Iterable[Sequence[Any]]

_FORMULA = re.compile(r"\s*[-=+@－＝＋＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CONTROL_THAT_JSON_ALLOWS = re.compile("[\x7f-\x9f]")

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL_LENGTH = 1_048_576, 16_384, 32_767
_EXCEL_DIGITS = 15


def as_csv(header: Sequence[str], rows: Rows, delimiter: str = ",") -> str:
    """Text that a spreadsheet would run gets an apostrophe in front, and control characters are spelt out."""
    sink = io.StringIO()
    writer = csv.writer(sink, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(inert, header))
    writer.writerows([_csv_cell(value) for value in row] for row in rows)
    return sink.getvalue()


def _csv_cell(value: Any) -> Any:
    return value if value is None or isinstance(value, int | float | Decimal) else inert(_as_text(value))


def inert(text: str) -> str:
    """The text as a CSV file of ours holds it."""
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = f"'{text}"
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text.replace("\r\n", "\n").replace("\r", "\n"))


def as_json(header: Sequence[str], rows: Rows) -> str:
    """An array of objects, one to a line."""
    return "[" + ",\n".join(_json_objects(header, rows)) + "]\n"


def as_json_lines(header: Sequence[str], rows: Rows) -> str:
    return "".join(line + "\n" for line in _json_objects(header, rows))


def _json_objects(header: Sequence[str], rows: Rows) -> Iterable[str]:
    keys = distinct_names(header)
    for row in rows:
        line = _to_json(dict(zip(keys, row, strict=True)))
        yield line if line.isprintable() else _CONTROL_THAT_JSON_ALLOWS.sub(lambda c: f"\\u{ord(c[0]):04x}", line)


def _to_json(value: Any) -> str:
    return json.dumps(_json_value(value), ensure_ascii=False)


def _json_value(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None  # JSON has no NaN.
    if isinstance(value, Decimal) and Decimal(repr(float(value))) == value:  # Else text, which loses no digit.
        return int(value) if value.as_tuple().exponent == 0 else _json_value(float(value))
    if isinstance(value, dict):
        return {str(key): _json_value(each) for key, each in value.items()}
    return [_json_value(each) for each in value] if isinstance(value, list | tuple) else _as_text(value)


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | dict):
        return _to_json(value)
    if isinstance(value, bytes):
        return value.hex()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def as_excel(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> bytes:
    """One sheet. Every text is written as a string cell, so none is a formula or a link."""
    import xlsxwriter

    if len(rows) >= _EXCEL_ROWS or len(header) > _EXCEL_COLUMNS:
        raise InputError(
            f"Excel holds {_EXCEL_ROWS - 1:,} rows of {_EXCEL_COLUMNS:,} columns, and this export has "
            f"{len(rows):,} of {len(header):,}; use CSV or Parquet."
        )
    sink, cut = io.BytesIO(), 0
    with xlsxwriter.Workbook(sink, {"in_memory": True}) as book:
        sheet = book.add_worksheet("clusters")
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)
        sheet.set_column(0, len(header) - 1, 20)
        bold = book.add_format({"bold": True, "quote_prefix": True})
        quoted = book.add_format({"quote_prefix": True})  # So that it is still text after the cell is edited.
        dates = {date: book.add_format({"num_format": "yyyy-mm-dd"})}
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for number, row in enumerate((header, *rows)):
            for column, value in enumerate(row):
                if value is None or value != value:
                    continue
                if isinstance(value, bool):
                    sheet.write_boolean(number, column, value)
                elif _is_excel_number(value):
                    sheet.write_number(number, column, value)
                elif _is_excel_date(value):
                    sheet.write_datetime(number, column, value, dates.get(type(value), moment))
                else:
                    text = _as_text(value)
                    fitted = _fitted_to_cell(text)
                    cut += fitted is not text
                    style = bold if not number else quoted if _FORMULA.match(text) else None
                    sheet.write_string(number, column, fitted, style)
    if cut:
        progress.remark(f"Texts cut to the {_EXCEL_CELL_LENGTH:,} characters of an Excel cell: {cut:,}.")
    return sink.getvalue()


def _is_excel_number(value: Any) -> bool:
    """Excel would round a longer whole number, and those are usually ids."""
    if isinstance(value, Decimal):
        return len(value.as_tuple().digits) <= _EXCEL_DIGITS
    return math.isfinite(value) if isinstance(value, float) else type(value) is int and abs(value) < 10**_EXCEL_DIGITS


def _is_excel_date(value: Any) -> bool:
    return isinstance(value, date) and value.year > 1900 and not (isinstance(value, datetime) and value.tzinfo)


def _fitted_to_cell(text: str) -> str:
    """Excel counts in UTF-16 units."""
    if 2 * len(text) <= _EXCEL_CELL_LENGTH or len(units := text.encode("utf-16-le")) <= 2 * _EXCEL_CELL_LENGTH:
        return text
    ending = "… [cut to fit the cell]"
    return units[: 2 * (_EXCEL_CELL_LENGTH - len(ending))].decode("utf-16-le", "ignore") + ending


def table_bytes(table: pa.Table, format: str) -> bytes:
    """The table in one of TABLE_FORMATS."""
    return _TABLE_WRITERS[known_format(format, TABLE_FORMATS)](table)


def known_format(format: str, allowed: Iterable[str]) -> str:
    name = str(format).lower().removeprefix(".")
    if name not in allowed:
        raise InputError(f"There is no format {brief(format)}; choose from {', '.join(allowed)}.")
    return name


def _rows(table: pa.Table) -> list[tuple[Any, ...]]:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def _delimited(table: pa.Table, delimiter: str) -> bytes:
    text = as_csv(table.column_names, _rows(table), delimiter)
    # Excel garbles accents unless a byte-order mark says that this is UTF-8.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _parquet(table: pa.Table) -> bytes:
    import pyarrow.parquet

    sink = pa.BufferOutputStream()
    try:
        pyarrow.parquet.write_table(table, sink)
    except pa.ArrowException as error:
        raise InputError(f"These columns cannot be written as Parquet: {error}") from None
    return sink.getvalue().to_pybytes()


_TABLE_WRITERS: Mapping[str, Callable[[pa.Table], bytes]] = {
    "csv": lambda table: _delimited(table, ","),
    "tsv": lambda table: _delimited(table, "\t"),
    "xlsx": lambda table: as_excel(table.column_names, _rows(table)),
    "parquet": _parquet,
    "json": lambda table: as_json(table.column_names, _rows(table)).encode(),
    "jsonl": lambda table: as_json_lines(table.column_names, _rows(table)).encode(),
}
TABLE_FORMATS = tuple(_TABLE_WRITERS)
