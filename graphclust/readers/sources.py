"""Telling apart the things that a user can pass as the documents."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

from graphclust.model.errors import InputError, brief
from graphclust.readers import files
from graphclust.readers.folders import read_paths
from graphclust.readers.formats import FORMATS, all_suffixes
from graphclust.readers.frames import read_frame
from graphclust.readers.records import PLAIN_SUFFIXES, File, Reading, Records

# A path, "-" for standard input, or an open file; a list of Paths or open files; a list or Series of texts;
# a pandas, Polars or Arrow table; or Documents.
Source = Any

STANDARD_INPUT = "-"


def inputs_of(source: Source) -> list[Any] | None:
    """The files that a source names, or None if it is data in memory. A string in a list is always a text."""
    if isinstance(source, str):
        return [Path(source)] if source.strip() else None
    if _is_input(source):
        return [source]
    return list(source) if isinstance(source, list | tuple) and source and all(map(_is_input, source)) else None


def read_records(source: Source, reading: Reading) -> list[Records]:
    if reading.input_format:
        FORMATS.named(reading.input_format)
    source = (
        list(source)
        if isinstance(source, Iterator) and not hasattr(source, "read") and not hasattr(source, "schema")
        else source
    )
    inputs = inputs_of(source)
    if inputs is None:
        return [read_frame(source)]
    parts = []
    for are_paths, group in groupby(inputs, lambda each: isinstance(each, os.PathLike) and str(each) != STANDARD_INPUT):
        if are_paths:
            parts += read_paths([Path(os.path.expanduser(path)) for path in group], reading)
        else:
            parts += [_read_stream(each, reading) for each in group]
    return parts


def refuse_file_names(texts: Sequence[str]) -> None:
    """Refuse a list of strings that all look like file names.

    Opening them would let whoever supplies the texts read any file, and clustering the names helps nobody.
    """
    suffixes = (*all_suffixes(), *PLAIN_SUFFIXES)
    if all(len(text) < 260 and "\n" not in text and text.lower().endswith(suffixes) for text in texts):
        raise InputError(
            f"{brief(texts[0])} looks like the name of a file; to read several, pass a list of Path objects."
        )


def _is_input(each: Any) -> bool:
    return isinstance(each, os.PathLike | Records) or hasattr(type(each), "read")


def _read_stream(stream: Any, reading: Reading) -> Records:
    if isinstance(stream, Records):  # from a DuckDB file, whose table the caller has chosen
        return replace(stream, options=("table",))
    if isinstance(stream, os.PathLike):
        stream, name = getattr(sys.stdin, "buffer", sys.stdin), "standard input"
    else:
        name = os.path.basename(str(getattr(stream, "name", "the stream")))
    with files.failures_named(name):
        data = stream.getvalue() if hasattr(stream, "getvalue") else stream.read()  # An upload may be read twice.
        if isinstance(data, str) and reading.encoding:
            raise InputError(f"The option encoding does not apply to {name}, which is open as text already.")
        return files.read_file(File(name, BytesIO(data.encode() if isinstance(data, str) else data), reading))
