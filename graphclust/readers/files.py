"""One file, or a stream: handing it to the reader of its format."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pyarrow as pa

from graphclust.model.errors import InputError
from graphclust.readers.formats import FORMATS, detect_format, format_by_name as format_by_name
from graphclust.readers.limits import MAX_UNPACKED_BYTES, refuse_large_archive
from graphclust.readers.records import File, Reading, Records


@contextmanager
def failures_named(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, UnicodeError, zlib.error, pa.ArrowException) as error:
        cause = (getattr(error, "strerror", None) or str(error)).partition("\n")[0].rstrip(".")
        raise InputError(f"{name} cannot be read: {cause}.") from None


def read_path(path: Path, name: str, reading: Reading) -> Records:
    with failures_named(name), path.open("rb") as stream:
        records = read_file(File(name, stream if path.is_file() else BytesIO(stream.read()), reading))  # or a pipe
    return replace(records, files=(path.absolute(),))


def read_file(file: File) -> Records:
    if file.read(2) == b"\x1f\x8b":
        data = gzip.GzipFile(fileobj=file.stream).read(MAX_UNPACKED_BYTES + 1)
        refuse_large_archive(len(data), file.name)
        file = replace(file, stream=BytesIO(data))
    format = FORMATS[file.reading.input_format] if file.reading.input_format else detect_format(file)
    records = format.read(file)
    return replace(records, notes=(*file.notes, *records.notes), options=("input_format", *format.options))
