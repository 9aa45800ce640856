"""JSON and JSON Lines, in the shapes that APIs and pandas write."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from graphclust.model.errors import InputError, brief
from graphclust.readers import names
from graphclust.readers.cells import table_of_columns, table_of_rows
from graphclust.readers.formats import Format, register
from graphclust.readers.limits import too_deep
from graphclust.readers.records import File, Reading, Records

_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*["{\]])')
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")


def read_json(file: File) -> Records:
    name, reading = file.name, file.reading
    try:
        values = list(_values(file.text, name))
        top = values[0] if len(values) == 1 and isinstance(values[0], list | dict) else values
        if isinstance(top, dict):
            return _of_object(top, name, reading)
        if reading.table is not None:
            raise InputError(f"There is no list {brief(reading.table)} in {name}, which is itself one list.")
        return Records(_of_list(top, name), name)
    except RecursionError:
        raise too_deep(name) from None


def _values(text: str, name: str) -> Iterator[Any]:
    """The values of a file, one after another, so that JSON and JSON Lines are read alike."""

    def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs) and (lost := [key for key, value in pairs if found[key] != value]):
            raise json.JSONDecodeError(f"An object from here on has the key {brief(lost[0])} twice", text, end)
        return found

    decoder = json.JSONDecoder(object_pairs_hook=unique_keys, parse_float=_number, parse_int=_number, strict=False)
    end = 0
    while start := _NEXT_VALUE.search(text, end):
        end = start.start()
        try:
            value, end = decoder.raw_decode(text, end)
        except json.JSONDecodeError as error:
            cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
            near = text[max(error.pos - 10, 0) : error.pos + 20]
            raise InputError(f"Line {error.lineno:,} of {name} is not valid JSON: {cause}, near {near!r}.") from None
        yield value


def _number(typed: str) -> Any:
    """A number, unless that would change its digits, as it would those of the id 2101.10000."""
    number = int(typed) if len(typed) < 19 and typed.lstrip("-").isdigit() else float(typed)
    return number if repr(number) == typed else typed


def _of_list(values: list[Any], name: str) -> pa.Table:
    return table_of_rows((each if isinstance(each, dict) else {"text": each} for each in values), name)


def _of_object(top: dict[str, Any], name: str, reading: Reading) -> Records:
    lists = dict(_lists_in(top))
    if reading.table is not None:
        return Records(_of_list(lists[names.find(reading.table, list(lists), name, "list")], name), name)
    held, kinds = list(top.values()), set(map(type, top.values()))
    is_record = any(names.plain(key) in names.KNOWN for key in top)
    is_split = kinds == {list} and {"columns", "data"} <= top.keys()  # pandas' orient="split"
    if is_split and all(isinstance(row, list) and len(row) == len(top["columns"]) for row in top["data"]):
        header = names.distinct(top["columns"])
        return Records(table_of_rows((dict(zip(header, row, strict=True)) for row in top["data"]), name), name)
    if kinds == {list} and len(set(map(len, held))) == 1 and not any(dict in map(type, each) for each in held):
        return Records(table_of_columns(top), name)
    if kinds == {dict} and all(each.keys() == held[0].keys() for each in held) and _are_columns(top, is_record):
        return Records(table_of_columns({key: [top[key][row] for row in held[0]] for key in top}), name)

    of_objects = {key: values for key, values in lists.items() if values and isinstance(values[0], dict)}
    is_document = any(names.plain(key) in ("text", "body", *names.ABSTRACTS) for key in top)
    is_by_id = kinds == {dict} and len(top) > 1 and bool(held[0].keys() & held[1].keys())
    if not (is_document or is_by_id) and (candidates := of_objects or ({} if is_record else lists)):
        chosen = max(candidates, key=lambda key: (key == "data", len(candidates[key])))
        note = f"Read the list {chosen!r}" + ("; --table chooses another." if len(candidates) > 1 else ".")
        return Records(_of_list(lists[chosen], name), name, (note,))
    if is_record or kinds not in ({dict}, {str}):
        return Records(table_of_rows([top], name), name)
    table = _of_list(held, name)  # An object that maps ids to documents.
    key = names.distinct([*table.column_names, "id"])[-1]
    return Records(table.append_column(key, pa.array(list(top))), name)


def _are_columns(top: dict[str, Any], has_known_names: bool) -> bool:
    """Whether this is {column: {row: value}}, as pandas writes by default, and not {row: {column: value}}."""
    inner = next(iter(top.values()))
    if any(names.plain(key) in names.KNOWN for key in inner):
        return False
    return bool(inner) and (has_known_names or all(map(str.isdigit, inner)))


def _lists_in(top: dict[str, Any], path: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, value in top.items():
        if isinstance(value, list):
            yield path + key, value
        elif isinstance(value, dict):
            yield from _lists_in(value, f"{path}{key}.")


register(
    Format(
        "json",
        read_json,
        suffixes=(".json", ".jsonl", ".ndjson"),
        content_test=lambda file: bool(_OPENING.match(file.text)),
        options=("encoding", "table"),
    )
)
