"""One file, or a stream: telling its format, and handing it to the reader of that format."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from graphclust.model.errors import InputError
from graphclust.readers import bibtex
from graphclust.readers.bpmn import read_models
from graphclust.readers.decoding import decode
from graphclust.readers.delimited import find_layout, read_delimited
from graphclust.readers.frames import plain_table
from graphclust.readers.json_records import read_json
from graphclust.readers.limits import LARGEST_UNPACKED, refuse_large_archive
from graphclust.readers.literature import TAGGED, read_tagged
from graphclust.readers.records import Reading, Records
from graphclust.readers.spreadsheets import read_workbook

_SUFFIXES = {
    "csv": ".csv .tsv .tab",
    "excel": ".xlsx .xlsm .xlsb .xls .ods",
    "json": ".json .jsonl .ndjson",
    "parquet": ".parquet .pq",
    "ris": ".ris",
    "bibtex": ".bib .bibtex",
    "medline": ".nbib .medline",
    "wos": ".ciw .isi",
    "bpmn": ".bpmn .bpmn2 .bpmn20.xml .bpmn.xml",
    "text": ".md .markdown",
    "lines": "",
}
FORMATS = tuple(_SUFFIXES)
FORMAT_OF = {suffix: format for format, listed in _SUFFIXES.items() for suffix in listed.split()}
PLAIN_SUFFIXES = (".txt", ".text")  # These, like no suffix at all, leave the format to the content.

_SIGNATURES = {b"PAR1\x15": "parquet", b"PK\x03\x04": "excel", b"\xd0\xcf\x11\xe0": "excel"}
_OPENINGS = {format: style.opening for format, style in TAGGED.items()} | {"bibtex": bibtex.OPENING}
_JSON_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*["{\]])')
BPMN_MARK = b"omg.org/spec/BPMN/"
HEAD = 4096  # An export shows what it is within so many characters.


def format_by_name(name: str) -> str | None:
    name = name.lower().removesuffix(".gz")
    return next((format for suffix, format in FORMAT_OF.items() if name.endswith(suffix)), None)


def export_format(text: str) -> str | None:
    """The kind of literature export that a text is, if it is one."""
    found = {
        format: match.start() for format, opening in _OPENINGS.items() if (match := re.search(opening, text[:HEAD]))
    }
    if re.match(r'\s*"?PT"?\t.*\t"?TI"?\t', text):
        return "csv"
    return min(found, key=found.__getitem__, default=None)


@contextmanager
def failures_named(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, UnicodeError, zlib.error, pa.ArrowException) as error:
        cause = (getattr(error, "strerror", None) or str(error)).partition("\n")[0].rstrip(".")
        raise InputError(f"{name} cannot be read: {cause}.") from None


def read_file(path: Path, name: str, reading: Reading) -> Records:
    with failures_named(name):
        if path.suffix.lower() == ".parquet" and not reading.input_format and path.is_file():
            records = _read_parquet(pa.PythonFile(path.open("rb")), name)
        else:
            records = read_bytes(path.read_bytes(), name, reading)
    return replace(records, files=(path.absolute(),))


def read_bytes(data: bytes, name: str, reading: Reading) -> Records:
    with failures_named(name):
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=pa.BufferReader(data)).read(LARGEST_UNPACKED + 1)
            refuse_large_archive(len(data), name)
        signed = next((format for signature, format in _SIGNATURES.items() if data.startswith(signature)), None)
        format = reading.input_format or signed or format_by_name(name)
        if format == "parquet":
            return _read_parquet(pa.BufferReader(data), name)
        if format == "excel" and (signed or not name.lower().endswith(".xls")):  # Many an .xls is tabbed text.
            return read_workbook(data, name, reading)
        if format == "bpmn" or (not format and BPMN_MARK in data[:HEAD] and data.rstrip().endswith(b">")):
            return read_models({name: data}, name, reading)
        text, notes = decode(data, name, reading.encoding)
        if format in (None, "excel"):
            format = _format_by_content(text, name, reading)
        elif format in TAGGED and not reading.input_format:  # Databases mix these three suffixes up.
            format = export_format(text) or format
        records = _TEXT_READERS[format](text, name, reading)
        return replace(records, notes=(*notes, *records.notes))


def _format_by_content(text: str, name: str, reading: Reading) -> str:
    if format := export_format(text):
        return format
    if _JSON_OPENING.match(text):
        return "json"
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    is_plain = suffix in PLAIN_SUFFIXES or not suffix[1:].isalpha()
    is_binary = "\0" in text[: 4 if suffix in PLAIN_SUFFIXES else HEAD]
    if not is_binary and not (text.lstrip().startswith(("<", "%PDF")) and not is_plain):
        if find_layout(text, reading).is_convincing:
            return "csv"
        if is_plain:
            return "lines"
    raise InputError(f"{name} is not of a kind that can be read; the formats are {', '.join(FORMATS)}.")


def _read_parquet(file: pa.NativeFile, name: str) -> Records:
    from pyarrow.parquet import ParquetFile

    with file:
        table = ParquetFile(file).read()
    own = [column for column in table.column_names if not column.startswith("__index_level_")]  # pandas' unnamed index
    return Records(plain_table(table if len(own) == table.num_columns else table.select(own)), name)


def _read_lines(text: str, name: str, reading: Reading) -> Records:
    lines = pa.array([line.rstrip() for line in text.split("\n") if line.strip()], pa.large_string())
    return Records(pa.table({"text": lines}), name, ("Each line is a document.",))


def _read_whole(text: str, name: str, reading: Reading) -> Records:
    return Records(pa.table({"id": [name], "text": [text]}), name)


_TEXT_READERS: dict[str, Callable[[str, str, Reading], Records]] = {
    "csv": read_delimited,
    "json": read_json,
    "bibtex": bibtex.read_bibtex,
    "lines": _read_lines,
    "text": _read_whole,
    **{format: partial(read_tagged, style=style) for format, style in TAGGED.items()},
}
