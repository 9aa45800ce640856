"""The input formats. Each file here declares one with `register`; suffixes and detection follow from that."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from graphclust.model.errors import InputError
from graphclust.readers.records import HEAD, File, Reading, Records
from graphclust.runtime.registry import Registry

Kind = Literal["table", "text", "model", "graph"]


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    read: Callable[[File], Records]
    # How a file is recognised, in order of precedence.
    signatures: tuple[bytes, ...] = ()  # magic numbers
    suffixes: tuple[str, ...] = ()
    actual_format: "Callable[[File], Format | None]" = lambda file: None  # overrules a suffix that is often wrong
    xml_namespace: bytes | None = None
    opening: str | None = None  # a pattern for the first record of an export; the earliest match wins
    content_test: Callable[[File], bool] = lambda file: False
    priority: int = 0  # of the content test; the highest is tried first

    options: tuple[str, ...] = ("encoding",)  # those of `encoding` and `table` that apply
    kind: Kind = "table"  # A folder is read for its commonest kind.
    # Where each file is one document: from contents by path, and the folder's name, to a row each with the path as id.
    read_many: Callable[[Mapping[str, bytes], str, Reading], Records] | None = None


FORMATS = Registry[Format](__name__, "input format")


def register(format: Format) -> None:
    FORMATS.add(format.name, format)


def all_suffixes() -> tuple[str, ...]:
    return tuple(suffix for format in FORMATS.values() for suffix in format.suffixes)


def detect_format(file: File) -> Format:
    head = file.read(HEAD)
    if signed := next((format for format in FORMATS.values() if head.startswith(format.signatures)), None):
        return signed
    if named := format_by_name(file.name):
        return named.actual_format(file) or named
    if (xml := format_by_namespace(head)) and file.read().rstrip().endswith(b">"):
        return xml
    return format_by_content(file)


def format_by_name(name: str) -> Format | None:
    name = name.lower().removesuffix(".gz")
    return next((format for format in FORMATS.values() if name.endswith(format.suffixes)), None)


def format_by_namespace(head: bytes) -> Format | None:
    return next((format for format in FORMATS.values() if format.xml_namespace and format.xml_namespace in head), None)


def format_by_opening(text: str) -> Format | None:
    starts = {
        format: match.start()
        for format in FORMATS.values()
        if format.opening and (match := re.search(format.opening, text[:HEAD]))
    }
    return min(starts, key=starts.__getitem__, default=None)


def format_by_content(file: File) -> Format:
    ranked = sorted(FORMATS.values(), key=lambda format: -format.priority)
    if found := format_by_opening(file.text) or next((format for format in ranked if format.content_test(file)), None):
        return found
    raise InputError(f"{file.name} is not of a kind that can be read; the formats are {', '.join(FORMATS)}.")
