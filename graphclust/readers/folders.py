"""Folders, and lists of paths: files that are a document each, or files that each hold many."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from graphclust.model.errors import InputError, brief
from graphclust.readers import files, names
from graphclust.readers.cells import without_surrogates
from graphclust.readers.formats import FORMATS, Format, Kind, format_by_name, format_by_namespace, format_by_opening
from graphclust.readers.limits import refuse_long_document
from graphclust.readers.records import HEAD, PLAIN_SUFFIXES, Reading, Records, is_plain_suffix

_KINDS: tuple[Kind, ...] = ("model", "table", "text")  # in order of preference


def read_paths(paths: Sequence[Path], reading: Reading) -> list[Records]:
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder {brief(str(path), 200)}; to cluster texts, pass a list.")
    paths = list({os.path.realpath(path): path for path in paths}.values())
    if len(paths) == 1 and not paths[0].is_dir():
        return [files.read_path(paths[0], without_surrogates(paths[0].name), reading)]

    root = Path(os.path.commonpath([os.path.abspath(path if path.is_dir() else path.parent) for path in paths]))
    tables: dict[str, Path] = {}
    documents: dict[Format, dict[str, Path]] = {}
    left_out = []
    for path in paths:
        found = {_name(file, root): file for file in (_files_in(path) if path.is_dir() else [path])}
        formats = {name: _likely_format(file, reading) for name, file in found.items()}
        # A folder is read for what it mostly holds, so that a README beside the data is not a document.
        main = max(_KINDS, key=[format.kind for format in formats.values() if format].count)
        for name, format in formats.items():
            if path.is_dir() and not (format and format.kind == main):
                left_out.append(name)
            else:
                (documents.setdefault(format, {}) if format and format.read_many else tables)[name] = found[name]

    name = without_surrogates(root.name) or str(root)
    parts = [files.read_path(file, own_name, reading) for own_name, file in tables.items()]
    parts = [replace(part, notes=tuple(f"{part.name}: {note}" for note in part.notes)) for part in parts]
    parts += [_read_many(format, named, name, reading) for format, named in documents.items()]
    if not parts:
        raise InputError(f"There are no documents in {name}: it has no text, Markdown, BPMN or table files.")
    notes = (f"Left out, as files of another kind: {names.listing(left_out, 3)}.",) if left_out else ()
    return [replace(parts[0], notes=parts[0].notes + notes), *parts[1:]]


def _files_in(folder: Path) -> list[Path]:
    """In order of name, without hidden files and the lock and marker files of Office and Spark."""

    def fail(error: OSError) -> None:
        with files.failures_named(str(error.filename)):
            raise error

    found, seen = [], set()
    for parent, folders, entries in os.walk(folder, onerror=fail, followlinks=True):
        seen.add(os.path.realpath(parent))
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith((".", "__MACOSX")) and os.path.realpath(os.path.join(parent, name)) not in seen
        ]
        found += [Path(parent, name) for name in entries if not name.startswith((".", "~$", "_SUCCESS"))]
    return sorted(found, key=Path.as_posix)


def _name(file: Path, root: Path) -> str:
    return without_surrogates(os.path.relpath(file, root).replace(os.sep, "/"))


def _likely_format(file: Path, reading: Reading) -> Format | None:
    """From the name and the first bytes alone. Among several files, plain text is a document unless it is an export."""
    format = FORMATS[reading.input_format] if reading.input_format else format_by_name(file.name)
    suffix = file.suffix.lower()
    if format or not (file.is_file() and (suffix == ".xml" or is_plain_suffix(suffix))):
        return format
    with files.failures_named(file.name), file.open("rb") as stream:
        head = stream.read(HEAD)
    if suffix == ".xml":
        return format_by_namespace(head)
    # Tags are ASCII, so the zero bytes of UTF-16 and a byte-order mark can simply go.
    export = format_by_opening(head.replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n"))
    return export or (FORMATS["text"] if suffix in PLAIN_SUFFIXES or b"\0" not in head else None)


def _contents(named: Mapping[str, Path]) -> dict[str, bytes]:
    contents = {}
    for name, file in named.items():
        with files.failures_named(name):
            refuse_long_document(file.stat().st_size, name)
            contents[name] = file.read_bytes()
    return contents


def _read_many(format: Format, named: Mapping[str, Path], name: str, reading: Reading) -> Records:
    """A document for each file. The subfolder that a file lies in is its reference class."""
    assert format.read_many
    records = replace(
        format.read_many(_contents(named), name, reading),
        files=tuple(file.absolute() for file in named.values()),
        options=("input_format", *format.options),
    )
    folders = [id.partition("/")[0] if "/" in id else None for id in records.table["id"].to_pylist()]
    if not any(folders):
        return records
    return replace(records, table=records.table.append_column("folder", pa.array(folders)), label="folder")
